"""A node_modules as a real upgrade would leave it, which stands in for all of the project's.

node_modules/   a link for each package that the project's code can import
new/            the wanted releases, and the dependencies that had to be downloaded for them
copies/         each package that depends on one of those. Node resolves from a package's real place, so a link
                to the original would get the old release
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence

from apiproof.packages.node import ranges
from apiproof.packages.node.node_modules import read_manifest, synced_modules, uses_plug_and_play, version_of
from apiproof.packages.node.sources.choice import sources_for
from apiproof.packages.node.sources.specs import as_declared
from apiproof.packages.node.specifiers import package_name
from apiproof.packages.node.staging import Staging
from apiproof.packages.node.tree import Dependency, Tree
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.documents import string, table
from apiproof.support.errors import Undecided

_GENERATED = (".prisma",)  # no package, though one imports it


def make(overlay: str, specs: Sequence[str], project: Project, folder: str, declared: dict[str, str]) -> dict[str, str]:
    """Returns the versions that differ from the project's. `declared` holds its dependencies, with their ranges."""
    if uses_plug_and_play(project, folder) and not synced_modules(project, folder):
        raise Undecided("Yarn's Plug'n'Play leaves no node_modules to build on. Run: apiproof sync")
    tree = Tree(project, folder)
    declared = tree.declared_by_own_packages() | declared
    builder = _Builder(overlay, tree, declared)
    specs = [as_declared(spec, declared, builder.own_names()) for spec in specs]
    wanted = [package_name(spec) or spec for spec in specs]
    staging = Staging(f"{overlay}/new", sources_for(project, folder), builder.reusable(wanted))
    os.makedirs(staging.modules)
    if specs:
        staging.install(specs, builder.absent_peers(wanted))
    versions = builder.assemble(staging, wanted)
    staging.run_scripts()
    return versions


class _Builder:
    def __init__(self, overlay: str, tree: Tree, declared: dict[str, str]) -> None:
        self._overlay = overlay
        self._modules = f"{overlay}/node_modules"
        self._tree = tree
        self._declared = declared
        self._replacements: dict[str, str] = {}  # by name, the new packages that take the place of the project's
        self._copies: dict[str, str] = {}

    def own_names(self) -> set[str]:
        return {name for name, package in self._tree.importable.items() if self._tree.is_own(package)}

    def reusable(self, wanted: list[str]) -> dict[str, str]:
        """Of the packages with one name: the one that the old release used, or else the one that is importable."""
        packages: dict[str, str] = {}
        for package in self._tree.reachable_from(self._installed(wanted)):
            for dependency in self._tree.dependencies[package]:
                if dependency.package:
                    packages.setdefault(dependency.name, dependency.package)
        packages = self._tree.importable | packages
        return {name: package for name, package in packages.items() if name not in wanted}

    def absent_peers(self, wanted: list[str]) -> set[str]:
        names = set()
        for package in self._installed(wanted):
            for dependency in self._tree.dependencies[package]:
                if dependency.is_peer and not dependency.package:
                    names.add(dependency.name)
        return names

    def assemble(self, staging: Staging, wanted: list[str]) -> dict[str, str]:
        new = staging.new_packages()
        kept = {name: staging.existing[name] for name in staging.kept_names()}
        remaining = self._remaining(wanted, kept, new)
        is_hoisted = staging.sources.tool != "pnpm"
        for name, package in new.items():
            is_importable = is_hoisted or name in self._tree.importable
            if name in wanted or (is_importable and self._can_replace(name, package, remaining, staging.sources.tool)):
                self._replacements[name] = package
        self._copy_dependents(remaining)

        for name, package in kept.items():
            files.remove(f"{staging.modules}/{name}")
            link_package(self._copies.get(package, package), staging.modules, name)
        for name, package in self._tree.importable.items():
            if package in remaining and name not in self._replacements:
                link_package(self._copies.get(package, package), self._modules, name)
        for name, package in self._replacements.items():
            link_package(package, self._modules, name)
        self._link_generated()
        return self._differences(new)

    def _installed(self, names: Sequence[str]) -> list[str]:
        return [self._tree.importable[name] for name in names if name in self._tree.importable]

    def _remaining(self, wanted: list[str], kept: dict[str, str], new: dict[str, str]) -> set[str]:
        """The project's packages that are still there afterwards. What only an old release needed is not."""
        old = self._installed(wanted)
        needed_by_old = set(self._tree.reachable_from(old))
        roots = list(kept.values())
        for name, package in self._tree.importable.items():
            if name in self._declared or package not in needed_by_old or self._tree.is_own(package):
                roots.append(package)
        remaining = set(self._tree.reachable_from(roots, avoiding=old))
        still_needed = self._installed([name for name in self._declared if name not in wanted])  # an alias of one
        for package in remaining:
            for dependency in self._tree.dependencies[package]:
                if dependency.package in old:
                    successor = new.get(dependency.name) if dependency.name in wanted else None
                    if not successor or not self._follows(package, dependency, successor):
                        still_needed.append(dependency.package)
        return remaining.union(self._tree.reachable_from(still_needed))

    def _can_replace(self, name: str, new: str, remaining: set[str], tool: str) -> bool:
        """For a wanted release's dependency. npm moves it for all if all admit it; the others keep what is locked."""
        old = self._tree.importable.get(name)
        if old not in remaining:
            return True
        limits = [self._declared.get(name, "")]
        for package in remaining:
            limits += [dependency.range for dependency in self._tree.dependencies[package] if dependency.package == old]
        is_from_registry = not any(":" in limit or "/" in limit for limit in limits)
        return tool == "npm" and is_from_registry and all(ranges.admits(limit, version_of(new)) for limit in limits)

    def _follows(self, dependent: str, dependency: Dependency, new: str) -> bool:
        """Whether it gets the new release. One that has a copy of its own, or whose range forbids it, does not."""
        shared = self._tree.importable.get(dependency.name)
        if shared and dependency.package not in (shared, None):
            return False
        return dependency.is_peer or self._tree.is_own(dependent) or ranges.admits(dependency.range, version_of(new))

    def _target(self, dependent: str, dependency: Dependency) -> str | None:
        new = self._replacements.get(dependency.name)
        if new and self._follows(dependent, dependency, new):
            return new
        return dependency.package

    def _copy_dependents(self, remaining: set[str]) -> None:
        for number, package in enumerate(self._dependents(remaining)):
            self._copies[package] = f"{self._overlay}/copies/{number}"
            if not self._tree.is_own(package):  # tools tell an installed package by its path
                self._copies[package] += f"/node_modules/{package.rpartition('/node_modules/')[2].lstrip('/')}"
        for package, copy in self._copies.items():
            _copy_package(package, copy)
            for dependency in self._tree.dependencies[package]:
                if target := self._target(package, dependency):
                    _link(self._copies.get(target, target), f"{copy}/node_modules/{dependency.name}")

    def _dependents(self, remaining: set[str]) -> list[str]:
        """The packages that depend on a new release, directly or through others."""
        users: dict[str | None, list[str]] = {}
        for package in remaining:
            for dependency in self._tree.dependencies[package]:
                users.setdefault(self._target(package, dependency), []).append(package)
        dependents = set()
        pending = list(self._replacements.values())
        while pending:
            for user in users.pop(pending.pop(), []):
                dependents.add(user)
                pending.append(user)
        return sorted(dependents)

    def _link_generated(self) -> None:
        os.makedirs(self._modules, exist_ok=True)
        for modules in self._tree.module_folders:
            for name in _GENERATED:
                if os.path.isdir(f"{modules}/{name}"):
                    _link(f"{modules}/{name}", f"{self._modules}/{name}")

    def _differences(self, new: dict[str, str]) -> dict[str, str]:
        """A package that the project's code still gets at the old version is left out."""
        versions = {}
        for name, package in new.items():
            if name in self._replacements or name not in self._tree.importable:
                versions[name] = version_of(package)
        return versions


def _copy_package(package: str, copy: str) -> None:
    def ignored(folder: str, names: list[str]) -> list[str]:
        return ["node_modules", ".git"] if folder == package else []

    shutil.copytree(package, copy, symlinks=True, ignore=ignored, copy_function=shutil.copy)


def link_package(package: str, modules: str, name: str) -> None:
    """With its programs."""
    _link(package, f"{modules}/{name}")
    programs = read_manifest(package).get("bin")
    if isinstance(programs, str):
        programs = {name: programs}
    for program, path in table(programs).items():
        _link(f"{modules}/{name}/{string(path)}", f"{modules}/.bin/{os.path.basename(program)}")


def _link(source: str, link: str) -> None:
    if not os.path.lexists(link):
        os.makedirs(os.path.dirname(link), exist_ok=True)
        os.symlink(source, link)
