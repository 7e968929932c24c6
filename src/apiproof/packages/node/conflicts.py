"""The declared ranges that a Node environment's versions are outside of.

Of an installed package's ranges only those for peers count: for any other, it gets a copy of its own.
"""

from __future__ import annotations

from collections.abc import Collection

from apiproof.packages.conflicts import Conflict
from apiproof.packages.node import node_modules, ranges
from apiproof.packages.node.node_modules import read_manifest
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.documents import string, table

_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")


def find(project: Project, folder: str, module_folders: list[str], names: Collection[str]) -> list[Conflict]:
    """Those that are for one of these packages, or that one of them declares."""
    installed = node_modules.importable(module_folders)
    own = {}
    for name, package in node_modules.importable(node_modules.folders_for(project, folder)).items():
        if project.is_own_code(package):
            own[name] = package
    conflicts = []
    for home in dict.fromkeys([*project.folders_above(folder), *own.values()]):
        conflicts += _in_manifest(project, home, installed, names)
    for dependent, package in installed.items():
        for name, version_range in table(read_manifest(package).get("peerDependencies")).items():
            is_relevant = dependent not in own and (name in names or dependent in names)
            if is_relevant and (version := _excluded_version(installed.get(name), string(version_range))):
                conflicts.append(Conflict(name, version, version_range, dependent))
    return list(dict.fromkeys(conflicts))


def _in_manifest(project: Project, home: str, installed: dict[str, str], names: Collection[str]) -> list[Conflict]:
    manifest = read_manifest(home)
    path = f"{home}/package.json"
    conflicts = []
    for section in _SECTIONS:
        for name, version_range in table(manifest.get(section)).items():
            if name in names and (version := _excluded_version(installed.get(name), string(version_range))):
                line = _line_of(section, name, path)
                conflicts.append(Conflict(name, version, version_range, file=project.relative(path), line=line))
    return conflicts


def _excluded_version(package: str | None, version_range: str) -> str | None:
    if version_range.startswith("npm:"):
        version_range = version_range.removeprefix("npm:").removeprefix("@").partition("@")[2]
    if package is None or ":" in version_range or "/" in version_range:  # a folder, a repository or a catalog
        return None
    version = node_modules.version_of(package)
    if version and not ranges.admits(version_range, version):
        return version
    return None


def _line_of(section: str, name: str, path: str) -> int:
    text = files.peek(path)
    position = text.find(f'"{name}"', text.find(f'"{section}"'))
    return text.count("\n", 0, position) + 1
