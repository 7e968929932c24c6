"""Node's side of the `Ecosystem` and `Environment` protocols."""

from __future__ import annotations

import os
from functools import cache

from apiproof.packages.node import node_modules, specifiers
from apiproof.packages.node.layout import Layout, Layouts
from apiproof.packages.node.resolver import Resolver
from apiproof.packages.package import InstallCommands, Origin, Package, install_command
from apiproof.source.code import NPM
from apiproof.support.folders import has_container_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from apiproof.packages.conflicts import Conflict
    from apiproof.packages.node.locks import Locked
    from apiproof.project.project import Project
    from apiproof.source.imports import Import


class NodeEcosystem:
    """One project's Node environments. What they share is read once, and kept here."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.layouts = Layouts(project)
        self.locked_in = cache(_locked_versions)
        self._environments: dict[str, NodeEnvironment] = {}

    def environment(self, folder: str) -> NodeEnvironment:
        if folder not in self._environments and os.path.isfile(folder):  # a Python script, or one of Node's own files
            return self.environment(os.path.dirname(folder))
        if folder not in self._environments:
            self._environments[folder] = NodeEnvironment(self, folder)
        return self._environments[folder]

    def manifest_folders(self) -> list[str]:
        from apiproof.packages.subprojects import folders_holding

        return [self.project.root, *folders_holding(self.project.root, {"package.json"})]


class NodeEnvironment:
    ecosystem = NPM

    def __init__(self, shared: NodeEcosystem, folder: str, overlay: str | None = None) -> None:
        self.folder = self.scope = folder
        self.overlay = overlay
        self._shared = shared
        self._project = shared.project
        self._resolver = Resolver(shared.layouts, folder, overlay, shared.locked_in)

    @property
    def module_folders(self) -> list[str]:
        """Each node_modules that Node would look in, the nearest first."""
        return self._resolver.module_folders

    @property
    def identity(self) -> tuple[str, ...]:
        return tuple(self.module_folders)

    @property
    def layout(self) -> Layout:
        return self._resolver.layout

    @property
    def project_root(self) -> str:
        return self._project.root

    def installed_at(self, name: str) -> str | None:
        """The package's real folder in the nearest node_modules that has it."""
        return self._resolver.installed_at(name)

    def has_alias_for(self, specifier: str, *, only_to_own_files: bool = False) -> bool:
        return self._resolver.layout.has_alias_for(specifier, only_to_own_files=only_to_own_files)

    def origins(self, statement: Import, path: str) -> list[Origin]:
        return [self._resolver.origin(statement, path)]

    def package(self, name: str) -> Package:
        return self._resolver.package(name)

    def import_names(self, package: Package) -> list[str]:
        return [package.name] if package.installed else []

    def sources(self, package: Package) -> list[str]:
        folder = self.installed_at(package.name)
        return [folder] if folder else []

    def paths_to_watch(self) -> list[str]:
        paths = []
        for modules in self.module_folders:
            paths += [modules, f"{modules}/.package-lock.json"]
        for folder in self._project.folders_above(self.folder):
            paths += [f"{folder}/{name}" for name in ("package.json", "tsconfig.json", "jsconfig.json")]
        return paths

    def is_standard(self, name: str) -> bool:
        return specifiers.is_built_in(name)

    def declared(self) -> list[Package]:
        layout = self._resolver.layout
        return [self.package(name) for name in layout.declared if name not in layout.own_packages]

    def install_commands(self) -> InstallCommands:
        above = self._project.folders_above(self.folder)
        homes = [place for place in above if os.path.isfile(f"{place}/package.json")]
        command = self._install_command(homes)
        by_name = {name.lower(): command for name in self._resolver.layout.declared}
        commands = InstallCommands(by_name, for_locked=command if homes else None)
        if synced := node_modules.synced_for(self._project, self.folder):
            return commands.by_syncing(self._project.relative(synced.subject))
        if any(node_modules.installed_in(self._project, home) for home in homes):
            return commands
        if homes and node_modules.uses_plug_and_play(self._project, self.folder):
            return commands.by_syncing(self._project.relative(homes[0])).replace(is_unreadable=True)
        return commands.replace(may_be_elsewhere=has_container_file(above))

    def changed_since_sync(self) -> str | None:
        """The file that keeps the synced packages from being used."""
        synced = node_modules.synced_for(self._project, self.folder)
        return self._project.relative(synced.changed) if synced and synced.changed else None

    def spec(self, package: Package, version: str) -> str:
        if package.name != package.distribution:
            return f"{package.name}@npm:{package.distribution}@{version}"
        return f"{package.distribution}@{version}"

    def conflicts(self, names: Collection[str]) -> list[Conflict]:
        from apiproof.packages.node import conflicts

        return conflicts.find(self._project, self.folder, self.module_folders, names)

    def build_overlay(self, specs: Sequence[str], folder: str) -> dict[str, str]:
        from apiproof.packages.node import overlay

        return overlay.make(folder, specs, self._project, self.folder, self.layout.declared)

    def with_overlay(self, folder: str) -> NodeEnvironment:
        return NodeEnvironment(self._shared, self.folder, folder)

    def _install_command(self, homes: list[str]) -> str:
        """The installer of the nearest lock file, or else npm beside the nearest package.json."""
        from apiproof.packages.node.installers import installer_in

        for home in homes:
            if installer := installer_in(home):
                return install_command(f"{installer} install", self._project.relative(home))
        home = homes[0] if homes else self._project.root
        return install_command("npm install", self._project.relative(home))


def _locked_versions(folder: str) -> Locked:
    from apiproof.packages.node import locks

    return locks.versions(folder)
