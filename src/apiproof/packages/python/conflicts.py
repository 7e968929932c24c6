"""The declared ranges that a Python environment's versions are outside of."""

from __future__ import annotations

from collections.abc import Collection

from apiproof.packages.conflicts import Conflict
from apiproof.packages.package import canonical
from apiproof.packages.python.dependencies import admits, declared_in, required_by
from apiproof.packages.python.installed import Installed, python_version
from apiproof.project.project import Project


def find(project: Project, folder: str, prefix: str, installed: Installed, names: Collection[str]) -> list[Conflict]:
    """Those that are for one of these packages, or that one of them declares."""
    finder = _Finder(project, installed, names, python_version(prefix))
    homes = [*project.folders_above(folder), *filter(project.is_own_code, installed.sources())]
    for home in dict.fromkeys(homes):
        finder.read_manifests(home)
    finder.read_installed()
    return list(dict.fromkeys(finder.conflicts))


class _Finder:
    def __init__(self, project: Project, installed: Installed, names: Collection[str], python: str) -> None:
        self.conflicts: list[Conflict] = []
        self._project = project
        self._installed = installed
        self._names = names
        self._python = python

    def read_manifests(self, home: str) -> None:
        for dependency in declared_in(home, self._python):
            name = dependency.name
            if name in self._names and (version := self._excluded_version(name, dependency.range)):
                file = self._project.relative(dependency.file)
                self.conflicts.append(Conflict(name, version, dependency.range, file=file, line=dependency.line))

    def read_installed(self) -> None:
        """The metadata of the project's own install is read only where no manifest says the same: for a setup.py."""
        declared_by_project = {conflict.package for conflict in self.conflicts}
        for dependent, requirements in required_by(self._installed, self._python).items():
            source = self._installed.source_of(dependent)
            is_own = bool(source) and self._project.is_own_code(source)
            for requirement in requirements:
                name = canonical(requirement.name)
                is_relevant = dependent in self._names or name in self._names
                if is_relevant and not (is_own and name in declared_by_project):
                    self._check_installed(name, str(requirement.specifier), dependent)

    def _check_installed(self, name: str, version_range: str, dependent: str) -> None:
        if version := self._excluded_version(name, version_range):
            self.conflicts.append(Conflict(name, version, version_range, dependent))

    def _excluded_version(self, name: str, version_range: str) -> str | None:
        distribution = self._installed.distribution(name)
        if distribution and distribution.version and not admits(version_range, distribution.version):
            return distribution.version
        return None
