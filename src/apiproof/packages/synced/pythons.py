"""Chooses one of this machine's Pythons by the version that a project names. A path that it names is never run."""

from __future__ import annotations

import glob
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from apiproof.packages.python.dependencies import admits
from apiproof.project.project import Project
from apiproof.support import files, process
from apiproof.support.errors import Undecided

# Each file that may name the version, with the pattern that finds it.
VERSION_FILES = {
    ".python-version": r"\A(?:#.*\n)*\s*(?:c?python[-@]?)?(3\.\d+)",
    ".tool-versions": r"(?m)^python +(3\.\d+)",
    "Dockerfile": r"(?mi)^\s*(?:FROM .*python:?|ARG +PYTHON_VERSION=\W?)(3\.\d+)",
    "Containerfile": r"(?mi)^\s*FROM .*python:?(3\.\d+)",
    "runtime.txt": r"python-(3\.\d+)",
    "Pipfile": r"""(?m)^python(?:_full)?_version *= *["'](3\.\d+)""",
}
_OLDEST, _NEWEST = 8, 20  # minor versions; the bundled pip runs on none before 3.8
_TIMEOUT = 20


@dataclass(frozen=True)
class Python:
    path: str
    version: str


def named_release(places: list[str]) -> tuple[str, str]:
    """Such as ("3.12", "Dockerfile"), from the nearest of these folders that names one."""
    for place in places:
        for name, pattern in VERSION_FILES.items():
            if match := re.search(pattern, files.plain(files.peek(f"{place}/{name}"))):
                return match[1], name
    return "", ""


def choose(project: Project, release: str, required: str, folder: str) -> Python:
    """The named release, or else the usual Python, or else the newest, as far as the `required` range admits them."""
    minors = range(_NEWEST, _OLDEST - 1, -1)
    for wanted in [*filter(None, [release]), "3", *(f"3.{minor}" for minor in minors)]:
        for path in _paths_for(wanted):
            if any(files.is_within(os.path.realpath(os.path.dirname(path)), top) for top in project.checkouts):
                continue
            version = _version_of(path, folder)
            if version.startswith(f"{wanted}.") and int(version.split(".")[1]) >= _OLDEST and admits(required, version):
                return Python(path, version)
    raise Undecided(f"it needs Python {required or '3.8 or later'}, and none was found on PATH, in pyenv or in uv")


def _paths_for(release: str) -> Iterator[str]:
    if on_path := process.find(f"python{release}"):
        yield on_path
    if f"3.{sys.version_info.minor}." in f"{release}." or release == "3":
        yield os.path.realpath(sys.executable)
    if release == "3":
        return
    user_data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    pyenv = os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv")
    uv = os.environ.get("UV_PYTHON_INSTALL_DIR") or f"{user_data}/uv/python"
    for store in (f"{pyenv}/versions", uv):
        yield from sorted(glob.glob(f"{glob.escape(store)}/*/bin/python{release}"), reverse=True)


def _version_of(python: str, folder: str) -> str:
    """Empty for one that does not run, such as a shim for a version that is not active."""
    command = [python, "-I", "-S", "-c", "import sys; print('%d.%d.%d' % sys.version_info[:3])"]
    done = process.run(command, cwd=folder, timeout=_TIMEOUT, errors=False)
    return done.text.strip().rpartition("\n")[2] if done.code == 0 else ""
