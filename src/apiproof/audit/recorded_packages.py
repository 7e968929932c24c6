"""Which packages a record is about, in the terms that an index can be asked in."""

from __future__ import annotations

import os
from dataclasses import dataclass

from apiproof.packages.environments import ECOSYSTEMS, environments_of
from apiproof.packages.package import Package, canonical, same_version
from apiproof.project.project import Project
from apiproof.registry.record import Covered, Record
from apiproof.registry.state import folder_of
from apiproof.source.code import NPM, PYPI
from apiproof.support import files

_UNKNOWN_ECOSYSTEM = ""


@dataclass(frozen=True)
class RecordedPackage:
    package: Package  # as the project has it, if it does
    folder: str  # whose pip or npm settings apply
    proven_version: str | None

    @property
    def baseline(self) -> str | None:
        """What releases are compared with. A record with no version was proven on nothing newer than the project's."""
        return self.proven_version or self.package.version


def packages_of(record: Record, project: Project) -> list[RecordedPackage]:
    if record.is_about_no_package:
        return []
    folder = folder_of(record, project)
    if "\0" in folder or not files.is_within(folder, project.root) or not os.path.isdir(folder):
        folder = project.root
    packages = []
    for covered in record.covers:
        packages += _identify(covered, project, folder)
    return packages


def _identify(covered: Covered, project: Project, folder: str) -> list[RecordedPackage]:
    """What the project has under that name, or else what it declares, or else the record's word for it."""
    if copies := _copies_in_project(covered, project, folder):
        if covered.version:
            return [_copy_at_version(copies, covered.version)]
        return copies
    if covered.guessed:
        return []
    declared = environments_of(project).dependencies.get(canonical(covered.name))
    if declared and covered.is_about(declared):
        return [RecordedPackage(declared, folder, covered.version)]
    if _is_standard(covered, project, folder):
        return []
    ecosystem = covered.ecosystem or _likely_ecosystem(covered.name, folder)
    return [RecordedPackage(Package(ecosystem, covered.name, covered.name), folder, covered.version)]


def _copy_at_version(copies: list[RecordedPackage], version: str) -> RecordedPackage:
    """Of namesakes in two ecosystems, or copies in two folders, a version can be only one's."""
    for copy in copies:
        if same_version(copy.package.version or "", version):
            return copy
    return copies[0]


def _copies_in_project(covered: Covered, project: Project, folder: str) -> list[RecordedPackage]:
    """A name that was guessed from a target counts neither for a standard module nor for the project's own code."""
    copies = []
    for ecosystem in ECOSYSTEMS:
        if covered.ecosystem and covered.ecosystem != ecosystem:
            continue
        if covered.guessed and environments_of(project).at(ecosystem, folder).is_standard(covered.name):
            continue
        for package, package_folder in _locate(covered, ecosystem, project, folder):
            if covered.guessed and _is_own_package(package, project, package_folder):
                continue
            copies.append(RecordedPackage(package, package_folder, covered.version))
    return copies


def _locate(covered: Covered, ecosystem: str, project: Project, folder: str) -> list[tuple[Package, str]]:
    for name in covered.spellings(ecosystem):
        if located := environments_of(project).locate(name, ecosystem, folder):
            return located
    return []


def _is_own_package(package: Package, project: Project, folder: str) -> bool:
    sources = environments_of(project).at(package.ecosystem, folder).sources(package)
    return any(project.is_own_code(source) for source in sources)


def _is_standard(covered: Covered, project: Project, folder: str) -> bool:
    ecosystem = covered.ecosystem if covered.ecosystem in ECOSYSTEMS else PYPI
    return environments_of(project).at(ecosystem, folder).is_standard(covered.name)


def _likely_ecosystem(name: str, folder: str) -> str:
    """little-loops names Python distributions. Beside a package.json, PyPI's package may be a mere namesake."""
    if name.startswith("@"):
        return NPM
    if os.path.exists(f"{folder}/package.json"):
        return _UNKNOWN_ECOSYSTEM
    return PYPI
