"""Finds what `apiproof sync` has installed for a folder or a script, and whether it is still what that asks for.

$APIPROOF_HOME/synced/<digest of the subject>/
    state.json    names the finished build, and the files that it came from. Replacing it is what ends a sync
    <build>/      a virtualenv, or a node_modules at the place of each package.json
"""

from __future__ import annotations

import os
import re
from contextlib import suppress

from apiproof.support import files, home
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import at, read_json, read_toml, string, table
from apiproof.support.struct import Struct
from apiproof.support.text import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.project.project import Project

STATE = "state.json"
_SCRIPT_HEADER = r"(?m)^# /// script\n((?:#(?: .*)?\n)*?)# ///$"
_PACKAGE_JSON_KEYS = (
    "dependencies devDependencies optionalDependencies peerDependencies workspaces overrides resolutions"
)
_PYPROJECT_KEYS = (
    "project.dependencies project.optional-dependencies project.requires-python dependency-groups tool.uv "
    "tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group"
)


class Synced(Struct):
    folder: str  # of the build. In Python, it is the virtualenv's prefix
    subject: str  # the script, or the folder that has the lock file or the manifest
    changed: str  # a file that has changed since. If there is one, the build must not be used


def store() -> str:
    return home.path("synced")


def slot_of(ecosystem: str, subject: str) -> str:
    return f"{store()}/{digest(f'{ecosystem}:{subject}')}"


def for_folder(project: Project, ecosystem: str, folder: str) -> Synced | None:
    """That of the nearest folder, at or above this one, that has been synced."""
    for place in project.folders_above(folder):
        if synced := for_subject(project, ecosystem, place):
            return synced
    return None


def for_subject(project: Project, ecosystem: str, subject: str) -> Synced | None:
    """That of this very script or folder. A worktree gets the main checkout's, if it has none of its own."""
    for checkout in project.checkouts:
        slot = slot_of(ecosystem, checkout + subject.removeprefix(project.top))
        if files.is_within(subject, project.top) and (synced := read(slot, subject)):
            return synced
    return None


def read(slot: str, subject: str) -> Synced | None:
    if not os.path.isfile(f"{slot}/{STATE}"):
        return None
    build, changed = cached("synced", f"{slot}:{subject}", lambda inputs: _compare(inputs, slot, subject))
    if not build or not os.path.isdir(f"{slot}/{build}"):
        return None
    with suppress(OSError):
        os.utime(slot)  # what is in use is not swept
    return Synced(f"{slot}/{build}", subject, changed)


def _compare(inputs: Inputs, slot: str, subject: str) -> tuple[str, str]:
    state = read_json(inputs, f"{slot}/{STATE}")
    changed = ""
    for relative, old_fingerprint in table(state.get("inputs")).items():
        path = os.path.normpath(f"{subject}/{relative}")
        if not changed and fingerprint(inputs, path) != old_fingerprint:
            changed = path
    return string(state.get("build")), changed


def fingerprint(inputs: Inputs, path: str) -> str:
    """Of the part that says what to install, so that an edit to any other part asks for no new sync."""
    name = os.path.basename(path)
    if os.path.isdir(path):
        lists = [entry for entry in inputs.names(path) if entry.endswith(".txt")]
        return digest(repr([entry for entry in lists if name == "requirements" or "requirements" in entry.lower()]))
    if name == "package.json":
        return _digest_of_keys(read_json(inputs, path), _PACKAGE_JSON_KEYS)
    if name == "pyproject.toml":
        return _digest_of_keys(read_toml(inputs, path), _PYPROJECT_KEYS)
    text = files.plain(inputs.text(path))
    if name in ("Dockerfile", "Containerfile"):
        return digest(repr(re.findall(r"(?i)python(?::|_VERSION=)\W?(3\.\d+)", text)))
    return digest(script_header(text) or text)


def script_header(text: str) -> str:
    """The TOML in a script's `# /// script` block."""
    block = re.search(_SCRIPT_HEADER, text)
    return re.sub(r"(?m)^# ?", "", block[1]) if block else ""


def _digest_of_keys(document: object, keys: str) -> str:
    return digest(repr([at(document, *key.split(".")) for key in keys.split()]))
