"""The declared ranges that a Python environment's versions are outside of."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import Any

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion

from apiproof.packages.conflicts import Conflict
from apiproof.packages.node import ranges
from apiproof.packages.package import canonical
from apiproof.packages.python import requirements_file
from apiproof.packages.python.declared import poetry_dependencies
from apiproof.packages.python.discovery import python_version
from apiproof.packages.python.installed import Installed
from apiproof.packages.python.requirements_file import parse_requirement
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import at, read_toml, string, strings, table

_REQUIRES = re.compile(r"(?m)^Requires-Dist: *(([\w.-]+).*)")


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
        self._markers = {"extra": ""}
        if python:
            self._markers |= {"python_full_version": python, "python_version": ".".join(python.split(".")[:2])}

    def read_manifests(self, home: str) -> None:
        for content in requirements_file.read_all(home):
            for line in content.lines:
                if self._applies(line.requirement):
                    self._check_own(line.requirement.name, str(line.requirement.specifier), line.file, line.number)
        path = f"{home}/pyproject.toml"
        manifest = read_toml(Inputs(), path)
        for text in standard_requirements(manifest):
            requirement = parse_requirement(text)
            if requirement and self._applies(requirement):
                self._check_own(requirement.name, str(requirement.specifier), path, _line_of(re.escape(text), path))
        for dependencies in poetry_dependencies(manifest):
            self._read_table(dependencies, path)
        pipfile = read_toml(Inputs(), f"{home}/Pipfile")
        for section in ("packages", "dev-packages"):
            self._read_table(table(pipfile.get(section)), f"{home}/Pipfile")

    def read_installed(self) -> None:
        """The metadata of the project's own install is read only where no manifest says the same: for a setup.py."""
        declared_by_project = {conflict.package for conflict in self.conflicts}
        for dependent, info in self._installed.metadata_folders().items():
            source = self._installed.source_of(dependent)
            is_own = bool(source) and self._project.is_own_code(source)
            for text, name in _REQUIRES.findall(files.peek(f"{info}/METADATA").partition("\n\n")[0]):
                is_relevant = dependent in self._names or canonical(name) in self._names
                if is_relevant and not (is_own and canonical(name) in declared_by_project):
                    self._check_installed(text, dependent)

    def _read_table(self, dependencies: dict[str, Any], path: str) -> None:
        for name, entry in dependencies.items():
            version_range = string(entry) or string(at(entry, "version"))
            self._check_own(name, version_range, path, _line_of(rf"""^["']?{re.escape(name)}["']? *=""", path))

    def _check_own(self, name: str, version_range: str, path: str, line: int | None) -> None:
        if canonical(name) in self._names and (version := self._excluded_version(name, version_range)):
            file = self._project.relative(path)
            self.conflicts.append(Conflict(canonical(name), version, version_range, file=file, line=line))

    def _check_installed(self, text: str, dependent: str) -> None:
        requirement = parse_requirement(text)
        if requirement is None or not self._applies(requirement):
            return
        version_range = str(requirement.specifier)
        if version := self._excluded_version(requirement.name, version_range):
            self.conflicts.append(Conflict(canonical(requirement.name), version, version_range, dependent))

    def _excluded_version(self, name: str, version_range: str) -> str | None:
        distribution = self._installed.distribution(name)
        if distribution and distribution.version and not admits(version_range, distribution.version):
            return distribution.version
        return None

    def _applies(self, requirement: Requirement) -> bool:
        try:
            return requirement.marker is None or requirement.marker.evaluate(self._markers)
        except (UndefinedComparison, UndefinedEnvironmentName, InvalidVersion):
            return False


def standard_requirements(manifest: dict[str, Any]) -> Iterator[str]:
    """A pyproject.toml's dependencies, with those of each extra and group."""
    yield from strings(at(manifest, "project", "dependencies"))
    yield from strings(at(manifest, "tool", "uv", "dev-dependencies"))
    for groups in (at(manifest, "project", "optional-dependencies"), manifest.get("dependency-groups")):
        for requirements in table(groups).values():
            yield from strings(requirements)


def admits(version_range: str, version: str) -> bool:
    """Poetry's ranges are read too. What is not understood admits every version."""
    for alternative in version_range.split("||"):
        if all(_meets(limit.strip(), version) for limit in alternative.split(",")):
            return True
    return False


def _meets(limit: str, version: str) -> bool:
    if re.match(r"\^|~(?!=)", limit):  # Poetry took these from npm
        return ranges.admits(limit, version)
    if limit[:1].isdigit():
        limit = f"=={limit}"
    try:
        return SpecifierSet(limit).contains(version, prereleases=True)
    except (InvalidSpecifier, InvalidVersion):
        return True


def _line_of(pattern: str, path: str) -> int | None:
    for number, line in enumerate(files.peek(path).splitlines(), start=1):
        if re.search(pattern, line):
            return number
    return None
