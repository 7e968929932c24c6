"""The files that a moved package's values can reach through imports. Reading and the checkers need see no other."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cache

from apiproof.impact.sides import Sides
from apiproof.impact.sources import SourceFile
from apiproof.packages.environments import environments_of
from apiproof.packages.package import FIRST_PARTY, Package, canonical
from apiproof.packages.python.dependencies import required_by
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.packages.python.installed import Installed, python_version

_ANY = "*"


def files_in_reach(sources: list[SourceFile], sides: Sides) -> list[SourceFile]:
    """The project's own modules are matched by their last names alone, which can only take in too many."""
    reached = set()
    own_imports: dict[SourceFile, set[str]] = {}
    for source in sources:
        own_imports[source] = set()
        for origin in environments_of(sides.old.project).origins(source.path, source.code):
            statement = origin.statement
            if origin.package and _is_affected(origin.package, source, sides):
                reached.add(source)
            elif origin.kind == FIRST_PARTY:
                own_imports[source].update(_words_of(statement.module, source), statement.members)
    names: set[str] = set()
    newly_reached = set(reached)
    while newly_reached:
        names.update([_ANY], map(_module_name, newly_reached))
        newly_reached = {source for source in sources if source not in reached and names & own_imports[source]}
        reached |= newly_reached
    return [source for source in sources if source in reached]


def _words_of(module: str, source: SourceFile) -> list[str]:
    """An alias or a workspace's name may lead anywhere, and so may `..`."""
    words = re.findall(r"[^./]+", module)
    if not words or (not isinstance(source.installed, PythonEnvironment) and not module.startswith(".")):
        return [_ANY]
    return [_ANY] if "index" in words else words


def _module_name(source: SourceFile) -> str:
    stem = os.path.basename(source.path).partition(".")[0]
    return os.path.basename(source.folder) if stem in ("__init__", "index") else stem


def _is_affected(package: Package, source: SourceFile, sides: Sides) -> bool:
    """Whether it moves, or depends on something that does."""
    if sides.is_moved(package):
        return True
    old, new = (side.at(package.ecosystem, source.installed.scope) for side in (sides.old, sides.new))
    if isinstance(new, PythonEnvironment):
        return not needed_by([package.distribution], new).isdisjoint(move.name for move in sides.moves)
    typings = f"@types/{package.name.removeprefix('@').replace('/', '__')}"
    return old.sources(package) != new.sources(package) or any(move.name == typings for move in sides.moves)


def needed_by(roots: Iterable[str], environment: PythonEnvironment) -> set[str]:
    """The canonical names of these distributions and of all that they require."""
    requirements = _requirements_in(environment.installed, environment.prefix)
    needed = set()
    pending = list(map(canonical, roots))
    while pending:
        name = pending.pop()
        if name not in needed:
            needed.add(name)
            pending += requirements.get(name, [])
    return needed


@cache
def _requirements_in(installed: Installed | None, prefix: str | None) -> dict[str, list[str]]:
    if not installed or not prefix:
        return {}
    names = {}
    for name, requirements in required_by(installed, python_version(prefix)).items():
        names[name] = [canonical(requirement.name) for requirement in requirements]
    return names
