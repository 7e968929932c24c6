"""The code that may extend or patch a package's class: its own package, those built on it, and the project."""

from __future__ import annotations

import re
from functools import cached_property

from apiproof.calls import quirks
from apiproof.calls.ty.codebase import Codebase
from apiproof.calls.ty.family import Family
from apiproof.packages import scan
from apiproof.packages.package import Package, canonical
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.packages.python.installed import site_folders
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.budget import Budget
from apiproof.support.cache import Inputs, cached

_REQUIREMENT = r"(?m)^Requires-Dist: *([\w.-]+)(?!.*\bextra *==)"
_METADATA_SIZE = 100_000  # bytes that hold the headers; a long description follows them


class Surroundings:
    def __init__(
        self, environment: PythonEnvironment, project: Project, budget: Budget, unsaved: dict[str, str]
    ) -> None:
        self._environment = environment
        self._project = project
        self._budget = budget
        self._unsaved = unsaved
        self._codebases: dict[str, Codebase] = {}
        self._families: dict[tuple[Codebase, ...], Family] = {}

    @cached_property
    def project(self) -> Codebase:
        paths = scan.source_files(self._project, [self._project.root])
        return Codebase([path for path in paths if path.endswith(".py")], self._budget, self._unsaved)

    def of_package(self, package: Package) -> Codebase:
        if package.key not in self._codebases:
            self._codebases[package.key] = Codebase(self._environment.sources(package), self._budget)
        return self._codebases[package.key]

    def extensions_of(self, package: Package, imported: list[Package]) -> list[Codebase]:
        """The packages that require it or are named after it, and those that the file in question imports."""
        name = canonical(package.distribution)
        distributions = list(quirks.PACKAGES_THAT_PATCH_OTHERS)
        for distribution, required in self._requirements.items():
            if name in required or name in distribution.split("-"):
                distributions.append(distribution)
        others = [*imported, *(self._environment.package(distribution) for distribution in distributions)]
        by_key = {other.key: other for other in others if other.installed and other.key != package.key}
        return [self.of_package(other) for other in by_key.values()]

    def family(self, codebases: list[Codebase]) -> Family:
        key = tuple(codebases)
        if key not in self._families:
            self._families[key] = Family(codebases)
        return self._families[key]

    @cached_property
    def _requirements(self) -> dict[str, list[str]]:
        requirements: dict[str, list[str]] = {}
        for site in site_folders(self._environment.prefix or ""):
            requirements |= cached("requirements", site, lambda inputs: _requirements_in(site, inputs))  # noqa: B023
        return requirements


def _requirements_in(site: str, inputs: Inputs) -> dict[str, list[str]]:
    """What each installed distribution needs, not counting its extras."""
    requirements = {}
    for name in inputs.names(site):
        if name.endswith(".dist-info"):
            metadata = files.head(f"{site}/{name}/METADATA", _METADATA_SIZE)
            requirements[canonical(name.partition("-")[0])] = list(map(canonical, re.findall(_REQUIREMENT, metadata)))
    return requirements
