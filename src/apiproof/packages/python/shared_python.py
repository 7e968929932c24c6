"""The Python that `python3` starts in a folder. A version manager's shim is followed by reading its files."""

from __future__ import annotations

import os
import re

from apiproof.packages.python.installed import prefix_of
from apiproof.support import files

_PROGRAMS = ("python3", "python")
_IN_TOOL_VERSIONS = r"(?m)^python[ \t]+(\S+)"
_IN_MISE = r"""(?m)^python *= *(?:\[ *|\{ *version *= *)?["']([^"']+)"""
_VERSION_FILES = {"mise.toml": _IN_MISE, ".mise.toml": _IN_MISE, ".tool-versions": _IN_TOOL_VERSIONS}


def find(folder: str) -> tuple[str, str] | None:
    """Its prefix, and why it is that one."""
    if _local_pyenv_versions(folder) and (prefix := of_pyenv(folder)):
        return prefix, "pyenv selects it for the project"
    for entry in filter(os.path.isabs, os.get_exec_path()):
        programs = [f"{entry}/{name}" for name in _PROGRAMS if os.path.isfile(f"{entry}/{name}")]
        if not programs:
            continue
        root, name = os.path.split(entry.rstrip("/"))
        if name != "shims":
            prefix = prefix_of(programs[0])
        elif os.path.isdir(f"{root}/versions"):
            prefix = of_pyenv(folder, root)
        else:
            prefix = _of_asdf_or_mise(folder, root)
        if prefix:
            return prefix, "it is the Python on PATH"
        if name != "shims":  # a shim with no version of its own hands on to the system's Python
            break
    conda_base = os.environ.get("CONDA_PREFIX", "")
    if os.path.isabs(conda_base) and os.path.isdir(conda_base):
        return conda_base, "CONDA_PREFIX names it"
    return None


def of_pyenv(folder: str, root: str = "") -> str | None:
    root = root or os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv")
    versions = (
        os.environ.get("PYENV_VERSION", "").replace(":", " ").split()
        or _local_pyenv_versions(folder)
        or _versions_in(f"{root}/version")
    )
    for version in versions:
        if version == "system":
            break
        if prefix := _installed(f"{root}/versions", version):
            return prefix
    return None


def _local_pyenv_versions(folder: str) -> list[str]:
    for place in files.upward(folder):
        if versions := _versions_in(f"{place}/.python-version"):
            return versions
    return []


def _versions_in(path: str) -> list[str]:
    return re.findall(r"(?m)^[ \t]*([^\s#]\S*)", files.peek(path))


def _of_asdf_or_mise(folder: str, root: str) -> str | None:
    home = os.path.expanduser("~")
    candidates = []
    for place in [*files.upward(folder), home]:
        candidates += [(f"{place}/{name}", pattern) for name, pattern in _VERSION_FILES.items()]
    for path, pattern in [*candidates, (f"{home}/.config/mise/config.toml", _IN_MISE)]:
        if version := re.search(pattern, files.peek(path)):
            return _installed(f"{root}/installs/python", version[1])
    return None


def _installed(store: str, version: str) -> str | None:
    """`3.12` stands for the newest 3.12 that is installed."""
    if ".." in version or "\0" in version:
        return None
    if not os.path.isdir(f"{store}/{version}"):
        releases = [name for name in files.names_in(store) if re.fullmatch(rf"{re.escape(version)}(\.\d+)+", name)]
        version = max(releases, key=_numbers_in, default=version)
    return prefix_of(f"{store}/{version}/bin/python")


def _numbers_in(name: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", name)]
