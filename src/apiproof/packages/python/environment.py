"""Python's side of the `Ecosystem` and `Environment` protocols."""

from __future__ import annotations

import os
from functools import cache, cached_property

from apiproof.packages.python import stdlib
from apiproof.packages.python.discovery import Choice, Discovery
from apiproof.packages.python.installed import Installed, release_of_interpreter, site_folders
from apiproof.packages.python.own_modules import SourceTree
from apiproof.packages.python.resolver import Resolver
from apiproof.source.code import PYPI, SCRIPT_MARK
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.folders import PYTHON_SITES, has_container_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from apiproof.packages.conflicts import Conflict
    from apiproof.packages.package import InstallCommands, Origin, Package
    from apiproof.packages.python.scripts import Script
    from apiproof.packages.python.sources.model import Sources
    from apiproof.project.project import Project
    from apiproof.source.imports import Import


class PythonEcosystem:
    """One project's Python environments. What they share is read once, and kept here."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.discovery = Discovery(project)
        self.tree = SourceTree(project)
        self.installed_in = cache(Installed)
        self.locked_in = cache(_locked_versions)
        self._environments: dict[str, PythonEnvironment] = {}
        self._of_scripts: dict[tuple[str, str], PythonEnvironment] = {}

    def environment(self, scope: str) -> PythonEnvironment:
        if scope not in self._environments:
            if os.path.isfile(scope):
                self._environments[scope] = self.of_file(scope, files.peek(scope))
            else:
                self._environments[scope] = PythonEnvironment(self, scope)
        return self._environments[scope]

    def of_file(self, path: str, text: str) -> PythonEnvironment:
        """That of its folder, unless the text has a header with dependencies of its own."""
        if SCRIPT_MARK in text:
            from apiproof.packages.python.scripts import script_in

            if script := script_in(path, text):
                environment = PythonEnvironment(self, os.path.dirname(path), script=script)
                return self._of_scripts.setdefault((path, script.header), environment)
        return self.environment(os.path.dirname(path))

    def scope_of(self, path: str, text: str) -> str:
        """The text may not be saved yet, so the scope is made to lead to its environment from now on."""
        environment = self.of_file(path, text)
        self._environments[environment.scope] = environment
        return environment.scope

    def manifest_folders(self) -> list[str]:
        return [self.project.root]  # its workspace takes in the projects below it


class PythonEnvironment:
    ecosystem = PYPI

    def __init__(
        self, shared: PythonEcosystem, folder: str, overlay: str | None = None, script: Script | None = None
    ) -> None:
        self.folder = folder
        self.script = script
        self.scope = script.path if script else folder
        self.overlay = overlay
        self._shared = shared
        self._resolver = Resolver(shared.tree, folder, lambda: self.installed, shared.locked_in, script)

    @cached_property
    def choice(self) -> Choice:
        """The environment that an overlay would be built from, and why it is that one."""
        if self.script:
            return self._shared.discovery.choose_for_script(self.script)
        return self._shared.discovery.choose(self.folder)

    @cached_property
    def prefix(self) -> str | None:
        """The folder of the virtualenv or conda environment, or the interpreter of a shared Python."""
        return self.overlay or self.choice.prefix

    @cached_property
    def installed(self) -> Installed | None:
        if not self.prefix:
            return None
        return self._shared.installed_in(self.prefix)

    @property
    def project_root(self) -> str:
        return self._shared.project.root

    @property
    def identity(self) -> str:
        return self.interpreter()

    def interpreter(self) -> str:
        """The environment's own Python; with no environment, the one on PATH. No hook may run it."""
        prefix = self.prefix
        if not prefix:
            return _python_on_path()
        if release_of_interpreter(prefix):
            return prefix
        if os.path.basename(prefix) in PYTHON_SITES:  # the config may name <prefix>/lib/python3.12/site-packages
            prefix = os.path.normpath(f"{prefix}/../../..")
        python = f"{prefix}/bin/python"
        if not os.path.isfile(python):
            raise Undecided(f"{self._shared.project.relative(prefix)} has no working Python: make it again")
        return python

    def origins(self, statement: Import, path: str) -> list[Origin]:
        return self._resolver.origins(statement, path)

    def package(self, name: str) -> Package:
        return self._resolver.package(name)

    def import_names(self, package: Package) -> list[str]:
        if not self.installed:
            return []
        return self.installed.modules_of(package.distribution)

    def sources(self, package: Package) -> list[str]:
        if not self.installed:
            return []
        return self.installed.paths_of(package.distribution)

    def paths_to_watch(self) -> list[str]:
        if not self.prefix:
            return []
        return site_folders(self.prefix)

    def is_standard(self, name: str) -> bool:
        return stdlib.is_always_standard(name)

    def declared(self) -> list[Package]:
        if self.script:
            return [self.package(name) for name in self.script.dependencies]
        names = self._shared.tree.workspace.declared - {"python"}  # Poetry lists Python among the dependencies
        return [self.package(name) for name in sorted(names)]

    def install_commands(self) -> InstallCommands:
        return self._install_commands

    def spec(self, package: Package, version: str) -> str:
        return f"{package.distribution}=={version}"

    def conflicts(self, names: Collection[str]) -> list[Conflict]:
        from apiproof.packages.python import conflicts

        if not self.prefix or not self.installed:
            return []
        return conflicts.find(self._shared.project, self.folder, self.prefix, self.installed, names)

    def package_sources(self) -> Sources:
        """Where the project's own tool would get packages from."""
        from apiproof.packages.python.sources.choice import sources_for, sources_for_script

        if self.script:
            return sources_for_script(self._shared.project, self.script.path, self.prefix)
        return sources_for(self._shared.project, self.folder, self.prefix, self.installed)

    def build_overlay(self, specs: Sequence[str], folder: str) -> dict[str, str]:
        from apiproof.packages.python import overlay

        places = self._shared.project.folders_above(self.folder)
        return overlay.make(folder, specs, self.interpreter(), places, self.package_sources())

    def with_overlay(self, folder: str) -> PythonEnvironment:
        return PythonEnvironment(self._shared, self.folder, folder, self.script)

    def without_overlay(self) -> PythonEnvironment:
        return self._shared.environment(self.scope)

    @cached_property
    def _install_commands(self) -> InstallCommands:
        from apiproof.packages.python.declared import install_commands

        project = self._shared.project
        if self.script:
            return self.script.install_commands(project)
        commands = install_commands(project, self.folder)
        if self.choice.synced:
            return commands.by_syncing(project.relative(self.choice.synced))
        if self.prefix and not self.choice.yields_to_sync:
            return commands
        return commands.replace(may_be_elsewhere=has_container_file(project.folders_above(self.folder)))


def _locked_versions(folder: str) -> dict[str, str | None]:
    from apiproof.packages.python import locks

    return locks.versions(folder)


def _python_on_path() -> str:
    from apiproof.support import process

    python = process.find("python3") or process.find("python")
    if not python or not os.path.isfile(python):
        raise Undecided("no Python found")
    return python
