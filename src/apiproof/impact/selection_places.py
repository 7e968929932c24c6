"""The folders that have manifests or lock files, and what those ask for."""

from __future__ import annotations

import os
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cache, cached_property

import yaml

from apiproof.packages import scan
from apiproof.packages.environments import environments_of
from apiproof.packages.node import locks as node_locks
from apiproof.packages.node import node_modules, ranges
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.node.manifests import declared_in as declared_in_package_json
from apiproof.packages.package import Package, canonical
from apiproof.packages.protocol import Environment
from apiproof.packages.python import dependencies
from apiproof.packages.python import locks as python_locks
from apiproof.packages.python.discovery import python_version
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.project.project import Project
from apiproof.source.code import NPM, PYPI
from apiproof.support import files
from apiproof.support.documents import at, string, table

_MANIFEST = {
    PYPI: re.compile(
        r"(^|/)(pyproject\.toml|setup\.(py|cfg)|Pipfile(\.lock)?|(uv|poetry|pdm)\.lock|pylock\.([^/]+\.)?toml"
        r"|(requirements/[^/]*|[^/]*(?i:requirements)[^/]*)\.(txt|in|lock))$"
    ),
    NPM: re.compile(
        r"(^|/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?)$"
    ),
}
_COMPILED = re.compile(r"(?m)#\s+via\b")  # as pip-compile, uv and PDM mark what they write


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


class PythonPlace(Place):
    ecosystem = PYPI
    environment: PythonEnvironment

    @cached_property
    def needs(self) -> dict[str, set[str]]:
        if not self.environment.installed:
            return {}
        needs = {}
        for name, requirements in dependencies.required_by(self.environment.installed, self._python).items():
            needs[name] = {canonical(requirement.name) for requirement in requirements}
        return needs

    def is_own(self, name: str) -> bool:
        installed = self.environment.installed
        return installed is not None and bool(installed.source_of(name))

    def shares_packages_with(self, other: Place) -> bool:
        return isinstance(other, PythonPlace) and other.environment.prefix == self.environment.prefix

    def wanted_in(self, top: str) -> dict[str, Wanted]:
        home, *above = self._folders_in(top)
        wanted = self._declared_in(home)
        has_lock = self._add_pins(home, wanted)
        if not has_lock and (lock_home := _uv_workspace_among(above)):
            self._add_pins(lock_home, wanted)
        return wanted

    def admits(self, version_range: str, version: str) -> bool:
        return dependencies.admits(version_range, version)

    def exact(self, name: str, version: str) -> str:
        return f"{name}=={version}"

    def newest_in(self, name: str, version_range: str) -> str:
        return name + (dependencies.for_pip(version_range) or ">=0")

    @cached_property
    def _python(self) -> str:
        return python_version(self.environment.prefix) if self.environment.prefix else ""

    def _declared_in(self, home: str) -> dict[str, Wanted]:
        wanted: dict[str, Wanted] = {}
        is_compiled = cache(_is_compiled)
        for dependency in dependencies.declared_in(home, self._python):
            entry = wanted.setdefault(dependency.name, Wanted())
            if dependency.source:
                entry.sources.add(dependency.source)
            if is_compiled(dependency.file):
                entry.is_locked = True
            else:
                entry.is_direct = True
            if pin := re.fullmatch(r"==([\w.!+-]+)", dependencies.for_pip(dependency.range)):
                entry.versions.add(pin[1])
                if not is_compiled(dependency.file):
                    entry.pinned = entry.pinned or pin[1]
            elif dependency.range not in ("", "*", entry.range):
                entry.range = f"{entry.range},{dependency.range}".lstrip(",")
        return wanted

    def _add_pins(self, home: str, wanted: dict[str, Wanted]) -> bool:
        """Returns whether there is a lock file."""
        has_lock = any(is_lock_file(name) and is_manifest(name, PYPI) for name in files.names_in(home))
        for pin in python_locks.all_pins(home) if has_lock else []:
            if pin.version and any(dependencies.applies(marker, self._python) for marker in pin.markers or [""]):
                entry = wanted.setdefault(canonical(pin.name), Wanted())
                entry.versions.add(pin.version)
                entry.is_locked = True
                if pin.source:
                    entry.sources.add(pin.source)
        return has_lock


class NodePlace(Place):
    ecosystem = NPM
    environment: NodeEnvironment

    @cached_property
    def needs(self) -> dict[str, set[str]]:
        needs = {}
        for name, folder in node_modules.importable(self.environment.module_folders).items():
            needs[name] = set(table(node_modules.read_manifest(folder).get("dependencies")))
        return needs

    def is_own(self, name: str) -> bool:
        if self.installed(name):
            return super().is_own(name)
        return name in self.environment.layout.own_packages

    def wanted_in(self, top: str) -> dict[str, Wanted]:
        folders = self._folders_in(top)
        locked_in = self.project.part(_NodeLocks).versions
        declared = declared_in_package_json(folders[0])
        is_by_range = os.path.isfile(f"{folders[0]}/yarn.lock")
        indirect = [name for dependent, name in locked_in(folders[0]) if is_by_range or dependent == node_locks.TOP]
        wanted = {}
        for name in dict.fromkeys([*declared, *indirect]):
            spec = declared.get(name, "")
            wanted[name] = _wanted_by_spec(_from_catalog(name, spec, folders)) if name in declared else Wanted()
            if version := node_locks.version_of(name, spec, folders, locked_in):
                wanted[name].versions.add(version)
                wanted[name].is_locked = True
        return wanted

    def admits(self, version_range: str, version: str) -> bool:
        return ranges.admits(version_range, version)

    def exact(self, name: str, version: str) -> str:
        return f"{name}@{version}"

    def newest_in(self, name: str, version_range: str) -> str:
        return f"{name}@{version_range.strip() or '*'}"


class _NodeLocks:
    """A workspace's members share one lock file, which is read once."""

    def __init__(self, project: Project) -> None:
        self.versions = cache(node_locks.versions)


def places_of(project: Project) -> list[Place]:
    """The root is one in each ecosystem, whatever it holds. A folder comes before those below it."""
    return project.part(_find_places)


def is_manifest(path: str, ecosystem: str) -> bool:
    """Lock files count too."""
    return _MANIFEST[ecosystem].search(path) is not None


def is_lock_file(path: str) -> bool:
    return "lock" in os.path.basename(path) or path.endswith("shrinkwrap.json")


def _find_places(project: Project) -> list[Place]:
    paths = list(scan.files_in(project.root))
    for folder in project.folders_above(project.root)[1:]:
        paths += [f"{folder}/{name}" for name in files.names_in(folder)]
    places: list[Place] = []
    for kind in (PythonPlace, NodePlace):
        folders = {project.root}
        for path in paths:
            if is_manifest(path, kind.ecosystem) and project.is_own_code(path):
                folders.add(_home_of(path))
        places += [kind(project, folder) for folder in sorted(folders)]
    return places


def _home_of(path: str) -> str:
    folder = os.path.dirname(path)
    if os.path.basename(folder) == "requirements" and path.endswith((".txt", ".in")):
        return os.path.dirname(folder)
    return folder


def _is_compiled(path: str) -> bool:
    return path.endswith(".txt") and _COMPILED.search(files.peek(path)) is not None


def _uv_workspace_among(folders: list[str]) -> str | None:
    for folder in folders:
        if os.path.isfile(f"{folder}/uv.lock") and "[tool.uv.workspace]" in files.peek(f"{folder}/pyproject.toml"):
            return folder
    return None


def _wanted_by_spec(spec: str) -> Wanted:
    if ":" in spec or "/" in spec:
        return Wanted(is_direct=True, sources={spec})
    if pin := re.fullmatch(r"[=v]?(\d+\.\d+\.\d[\w.+-]*)", spec):
        return Wanted(is_direct=True, versions={pin[1]}, pinned=pin[1])
    return Wanted(spec, is_direct=True)


def _from_catalog(name: str, spec: str, folders: list[str]) -> str:
    """The range that pnpm's `catalog:` stands for. Any other spec is returned as it is."""
    if not spec.startswith("catalog:"):
        return spec
    catalog = spec.removeprefix("catalog:") or "default"
    for folder in folders:
        try:
            workspace = yaml.load(files.peek(f"{folder}/pnpm-workspace.yaml"), yaml.BaseLoader)
        except yaml.YAMLError:
            continue
        if version_range := string(at(workspace, "catalogs", catalog, name) or at(workspace, "catalog", name)):
            return version_range
    return spec
