"""A folder that has manifests or lock files, and what those ask for."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property

from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package, canonical
from apiproof.packages.protocol import Environment
from apiproof.project.project import Project
from apiproof.source.code import NPM, PYPI
from apiproof.support import files

_MANIFEST = {
    PYPI: re.compile(
        r"(^|/)(pyproject\.toml|setup\.(py|cfg)|Pipfile(\.lock)?|(uv|poetry|pdm)\.lock|pylock\.([^/]+\.)?toml"
        r"|(requirements/[^/]*|[^/]*(?i:requirements)[^/]*)\.(txt|in|lock))$"
    ),
    NPM: re.compile(
        r"(^|/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?)$"
    ),
}


@dataclass
class Wanted:
    """What one folder's files say of one package."""

    range: str = ""  # without the versions
    versions: set[str] = field(default_factory=set)  # that are locked or pinned
    pinned: str | None = None  # the one of them that a manifest itself asks for
    is_direct: bool = False
    is_locked: bool = False  # a tool wrote it down, in a list of all that is needed
    sources: set[str] = field(default_factory=set)  # repositories, addresses, folders and aliases

    @property
    def is_from_index(self) -> bool:
        return not self.sources


class Place(ABC):
    """A folder with manifests, in one ecosystem."""

    ecosystem: str

    def __init__(self, project: Project, folder: str) -> None:
        self.project = project
        self.folder = folder
        self.environment: Environment = environments_of(project).at(self.ecosystem, folder)

    @cached_property
    def wanted(self) -> dict[str, Wanted]:
        """By canonical name."""
        return self.wanted_in(self.project.top)

    def installed(self, name: str) -> Package | None:
        """None also for an import name: a `yaml` in a manifest is not PyYAML."""
        package = self.environment.package(name)
        is_namesake = self.ecosystem == PYPI and canonical(package.distribution) != name
        if package.installed and not is_namesake:
            return package
        return None

    def is_own(self, name: str) -> bool:
        package = self.installed(name)
        return package is not None and any(map(self.project.is_own_code, self.environment.sources(package)))

    def shares_packages_with(self, other: Place) -> bool:
        """Whether installing for that folder changes what code in this one gets."""
        return files.is_within(self.folder, other.folder)

    def _folders_in(self, top: str) -> list[str]:
        """This folder and those above it, in a copy of the checkout."""
        return [top + folder.removeprefix(self.project.top) for folder in self.project.folders_above(self.folder)]

    @cached_property
    @abstractmethod
    def needs(self) -> dict[str, set[str]]:
        """What each installed package needs."""

    @abstractmethod
    def wanted_in(self, top: str) -> dict[str, Wanted]:
        """What the folder asks for in the checkout, or in a copy of its manifests."""

    @abstractmethod
    def admits(self, version_range: str, version: str) -> bool: ...

    @abstractmethod
    def exact(self, name: str, version: str) -> str:
        """The spec for one release."""

    @abstractmethod
    def newest_in(self, name: str, version_range: str) -> str:
        """The spec for what an installer would choose."""


def is_manifest(path: str, ecosystem: str) -> bool:
    """Lock files count too."""
    return _MANIFEST[ecosystem].search(path) is not None
