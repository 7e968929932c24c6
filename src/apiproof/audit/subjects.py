"""Which packages a record is about, in the terms that an index can be asked in."""

from __future__ import annotations

import os
import re

from apiproof.packages.environments import environments_of
from apiproof.packages.node import specifiers
from apiproof.packages.package import Package, canonical, same_version
from apiproof.packages.python import stdlib
from apiproof.project.project import Project
from apiproof.registry.record import Covered, Record
from apiproof.registry.state import folder_of
from apiproof.source.code import NPM, PYPI
from apiproof.support import files
from apiproof.support.struct import Struct

_NAMES = {PYPI: r"[A-Za-z0-9][\w.-]*", NPM: r"(@\w[\w.-]*/)?[A-Za-z0-9][\w.-]*"}


class Subject(Struct):
    package: Package  # as the project has it, if it does
    folder: str  # whose pip or npm settings apply
    proven: str | None

    @property
    def baseline(self) -> str | None:
        """A record with no version was proven on nothing newer than the project has."""
        return self.proven or self.package.version

    @property
    def obstacle(self) -> str | None:
        """Why no index is asked."""
        if self.package.ecosystem not in _NAMES:
            return "the record does not say whether it is from PyPI or npm, and the project does not have it"
        if not re.fullmatch(_NAMES[self.package.ecosystem], self.package.distribution, re.ASCII):
            return "that is not a package's name"
        return None if self.baseline else "neither the record nor the project gives a version"


def subjects_of(record: Record, project: Project) -> list[Subject]:
    if record.is_about_no_package:
        return []
    folder = folder_of(record, project)
    if "\0" in folder or not files.is_within(folder, project.root) or not os.path.isdir(folder):
        folder = project.root
    return [subject for covered in record.covers for subject in _subjects(covered, project, folder)]


def _subjects(covered: Covered, project: Project, folder: str) -> list[Subject]:
    ecosystems = [covered.ecosystem] if covered.ecosystem else [PYPI, NPM]
    found = [it for ecosystem in ecosystems if ecosystem in _NAMES for it in _had(covered, ecosystem, project, folder)]
    if found:
        # Of namesakes in two ecosystems, or copies in two folders, a version can be only one's.
        at_version = (it for it in found if same_version(it.package.version or "", covered.version or ""))
        return [next(at_version, found[0])] if covered.version else found
    declared = environments_of(project).dependencies.get(canonical(covered.name))
    if declared and covered.is_about(declared) and not covered.guessed:
        return [Subject(declared, folder, covered.version)]
    if covered.guessed or _is_standard(covered.name, covered.ecosystem or PYPI):
        return []
    ecosystem = covered.ecosystem or _likely_ecosystem(covered.name, folder)
    return [Subject(Package(ecosystem, covered.name, covered.name), folder, covered.version)]


def _had(covered: Covered, ecosystem: str, project: Project, folder: str) -> list[Subject]:
    if covered.guessed and _is_standard(covered.name, ecosystem):
        return []
    located = next(
        filter(
            None, (environments_of(project).locate(name, ecosystem, folder) for name in covered.spellings(ecosystem))
        ),
        [],
    )
    return [
        Subject(package, place, covered.version)
        for package, place in located
        if not (
            covered.guessed
            and any(map(project.is_own_code, environments_of(project).at(ecosystem, place).sources(package)))
        )
    ]


def _is_standard(name: str, ecosystem: str) -> bool:
    return specifiers.is_built_in(name) if ecosystem == NPM else name.partition(".")[0] in stdlib.ALWAYS


def _likely_ecosystem(name: str, folder: str) -> str:
    """little-loops names Python distributions. Beside a package.json, PyPI's package may be a mere namesake."""
    if name.startswith("@"):
        return NPM
    return "" if os.path.exists(f"{folder}/package.json") else PYPI
