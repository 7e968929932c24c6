"""When a write needs tsc, and how it is started."""

from __future__ import annotations

import os
import re

from apiproof.packages.node import specifiers
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.node.layout import file_for
from apiproof.source.code import only_declares_types
from apiproof.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable

    from apiproof.calls.problem import Job, Session
    from apiproof.packages.protocol import Environment
    from apiproof.project.project import Project
    from apiproof.support.budget import Budget

NAME = "tsc"
_LONGEST_FILE = 500_000  # characters; a longer one is generated
_MOST_FILES_FOLLOWED = 12
_COMMENT_STARTS = ("//", "/*", "* ", "*/")
_HARMLESS = r"""'[^'\n]*'(?!:)|"[^"\n]*"(?!:)|//.*|\b(?:console|Math|JSON|Object|process\.env)\.\w+\(?"""
# A member, a key, a call, names between braces, or a line that is one name in a list.
_MAY_BE_A_USE = r"""\.[A-Za-z_$]|[\w$'"]:|[\w$>]\(|\{\s*[\w$]|^[\w$ ]+,?$"""
_SPECIFIER = r"""(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)"""


def is_needed(job: Job, environment: Environment) -> bool:
    assert isinstance(environment, NodeEnvironment)
    text = job.code.text
    if not environment.module_folders or only_declares_types(job.path) or len(text) > _LONGEST_FILE:
        return False
    return _reaches_typings(job, environment) and _may_use_a_value(text, job.lines)


def session_key(environment: Environment) -> Hashable:
    """One process serves them all, since each file finds its own node_modules."""
    return NAME


def open_session(environment: Environment, project: Project, budget: Budget) -> Session:
    from apiproof.calls.tsc.session import TscSession

    return TscSession(project, budget)


def _may_use_a_value(text: str, numbers: frozenset[int] | None) -> bool:
    if numbers is None:
        return True
    for number, line in enumerate(text.split("\n"), 1):
        if number not in numbers or line.lstrip().startswith(_COMMENT_STARTS):
            continue
        if re.search(_MAY_BE_A_USE, re.sub(_HARMLESS, "''", line).strip()):
            return True
    return False


def _reaches_typings(job: Job, environment: NodeEnvironment) -> bool:
    """Through the file's own imports, or those of the project's modules that it imports. In doubt, it does."""
    waiting = [(job.path, statement.module) for statement in job.code.imports()]
    followed = {job.path}
    while waiting:
        importer, specifier = waiting.pop(0)
        if specifiers.is_built_in(specifier) or specifiers.is_asset(specifier):
            continue
        if specifier.startswith("."):
            path = file_for(os.path.normpath(os.path.join(os.path.dirname(importer), specifier)))
        else:
            path = environment.layout.own_file_for(specifier, importer)
            if path is None and _may_have_typings(specifier, environment):
                return True
        if path is None or path in followed:
            continue
        if len(followed) > _MOST_FILES_FOLLOWED:
            return True
        followed.add(path)
        waiting += [(path, found) for found in re.findall(_SPECIFIER, files.peek(path, _LONGEST_FILE))]
    return False


def _may_have_typings(specifier: str, environment: NodeEnvironment) -> bool:
    name = specifiers.package_name(specifier)
    folder = name and environment.installed_at(name)
    if not name or not folder:
        return specifier.startswith("#")  # the manifest's `imports` may lead anywhere
    if "/node_modules/" not in folder:
        return True  # one of the project's own packages
    if environment.installed_at(f"@types/{name.removeprefix('@').replace('/', '__')}"):
        return True
    manifest = files.peek(f"{folder}/package.json")
    if '"types' in manifest or '"typings"' in manifest:
        return True
    for subfolder in ("", "dist", "lib", "build"):
        if any(map(only_declares_types, files.names_in(f"{folder}/{subfolder}"))):
            return True
    return False
