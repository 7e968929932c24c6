"""Which installed package depends on which. A package is its real folder, since one name may have several."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from apiproof.packages.node import node_modules
from apiproof.packages.node.node_modules import read_manifest
from apiproof.packages.node.specifiers import is_package_name
from apiproof.project.project import Project
from apiproof.support.documents import string, table

_SECTIONS = ("dependencies", "optionalDependencies", "peerDependencies")


@dataclass(frozen=True)
class Dependency:
    name: str
    range: str
    is_peer: bool
    package: str | None  # None if it is not installed


class Tree:
    """The packages that code in one folder can import, and all that they depend on."""

    def __init__(self, project: Project, folder: str) -> None:
        self._project = project
        self.module_folders = node_modules.folders_for(project, folder)
        self.importable = node_modules.importable(self.module_folders)
        self.dependencies: dict[str, list[Dependency]] = {}
        pending = deque(self.importable.values())
        while pending:
            package = pending.popleft()
            if package not in self.dependencies:
                self.dependencies[package] = self._read(package)
                pending += self._installed_dependencies(package)

    def is_own(self, package: str) -> bool:
        return self._project.is_own_code(package)

    def declared_by_own_packages(self) -> dict[str, str]:
        """The ranges that the workspace's members give the importable packages."""
        declared = {}
        for package in filter(self.is_own, self.importable.values()):
            for dependency in self.dependencies[package]:
                if dependency.package and dependency.package == self.importable.get(dependency.name):
                    declared[dependency.name] = dependency.range
        return declared

    def reachable_from(self, packages: Iterable[str], *, avoiding: Iterable[str] = ()) -> list[str]:
        """These and all that they depend on, the nearest first."""
        avoided = set(avoiding)
        reached: dict[str, None] = {}
        pending = deque(packages)
        while pending:
            package = pending.popleft()
            if package not in reached and package not in avoided:
                reached[package] = None
                pending += self._installed_dependencies(package)
        return list(reached)

    def _installed_dependencies(self, package: str) -> list[str]:
        return [dependency.package for dependency in self.dependencies[package] if dependency.package]

    def _read(self, package: str) -> list[Dependency]:
        manifest = read_manifest(package)
        ranges = {}
        for section in ("devDependencies", *_SECTIONS) if self.is_own(package) else _SECTIONS:
            ranges.update(table(manifest.get(section)))
        if not ranges:
            return []
        peers = table(manifest.get("peerDependencies"))
        module_folders = node_modules.folders_for(self._project, package)
        dependencies = []
        for name in filter(is_package_name, ranges):
            installed = node_modules.find(name, module_folders)
            dependencies.append(Dependency(name, string(ranges[name]), name in peers, installed))
        return dependencies
