"""Where a Python import comes from, as seen from one folder."""

from __future__ import annotations

import os
from functools import cached_property

from apiproof.packages.package import FIRST_PARTY, STDLIB, THIRD_PARTY, InstallCommands, Origin, Package, canonical
from apiproof.packages.python import discovery, stdlib, well_known
from apiproof.packages.python.installed import Distribution, Installed
from apiproof.packages.python.own_modules import OwnModules
from apiproof.source.code import PYPI
from apiproof.source.imports import Import
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from apiproof.project.project import Project

_LONGEST_NAME = 200


class PythonEcosystem:
    def __init__(self, project: Project) -> None:
        self._project = project

    def environment(self, folder: str) -> PythonEnvironment:
        return PythonEnvironment(self._project, folder)

    def manifest_folders(self) -> list[str]:
        return [self._project.root]  # its workspace takes in the projects below it


class PythonEnvironment:
    ecosystem = PYPI

    def __init__(self, project: Project, folder: str, overlay: str | None = None) -> None:
        self._project, self.folder, self.overlay = project, folder, overlay

    @cached_property
    def prefix(self) -> str | None:
        """The folder of the virtualenv or conda environment, if one is on disk."""
        return self.overlay or discovery.find(self._project, self.folder)

    @property
    def identity(self) -> str:
        return self.interpreter()

    def interpreter(self) -> str:
        """The environment's own Python; with no environment, the one on PATH. No hook may run it."""
        from apiproof.support import process

        prefix = self.prefix
        if prefix and os.path.basename(prefix).endswith("-packages"):
            prefix = os.path.normpath(f"{prefix}/../../..")
        python = f"{prefix}/bin/python" if prefix else process.find("python3") or process.find("python")
        if not python or not os.path.isfile(python):
            raise Undecided(
                f"{self._project.relative(prefix)} has no working Python: make it again"
                if prefix
                else "no Python found"
            )
        return python

    def import_names(self, package: Package) -> list[str]:
        return self.installed.modules_of(package.distribution) if self.installed else []

    def is_standard(self, name: str) -> bool:
        return name.partition(".")[0] in stdlib.ALWAYS

    def declared(self) -> list[Package]:
        declared = self._project.remember(OwnModules, self._project, self.folder).workspace().declared
        return [self.package(name) for name in sorted(declared - {"python"})]

    def install_commands(self) -> InstallCommands:
        from apiproof.packages.python.declared import install_commands

        return self._project.remember(install_commands, self._project, self.folder)

    def spec(self, package: Package, version: str) -> str:
        return f"{package.distribution}=={version}"

    def build_overlay(self, specs: Sequence[str], folder: str) -> dict[str, str]:
        from apiproof.packages.python import overlay

        return overlay.make(folder, specs, self.interpreter(), self.folder)

    def with_overlay(self, folder: str) -> PythonEnvironment:
        return PythonEnvironment(self._project, self.folder, folder)

    def origins(self, statement: Import, path: str) -> list[Origin]:
        """Usually one; `from google.cloud import storage, bigquery` has two."""
        module = statement.module[:_LONGEST_NAME]
        if module.startswith("."):
            return [Origin(statement, FIRST_PARTY)]
        if module.partition(".")[0] in stdlib.ALWAYS:
            return [Origin(statement, STDLIB)]
        found: dict[object, Origin] = {}
        for name in [f"{module}.{member}" for member in dict.fromkeys(statement.members)] or [module]:
            kind, package = self._resolve(name, path)
            found.setdefault(package.key if package else kind, Origin(statement, kind, package))
        return list(found.values())

    def package(self, name: str) -> Package:
        installed = self.installed
        if installed and installed.distribution(name):
            return self._package(name, (name,))
        name, distributions = (installed and installed.providers(name)) or well_known.look_up(name) or (name, [name])
        return self._package(name, tuple(distributions))

    def sources(self, package: Package) -> list[str]:
        """Where its modules are on disk."""
        installed = self.installed
        found = installed and installed.distribution(package.distribution)
        if not installed or not found:
            return []
        stems = (f"{found.site}/{module.replace('.', '/')}" for module in installed.modules_of(found.name))
        paths = [path for stem in stems for path in (stem, f"{stem}.py") if os.path.exists(path)]
        return sorted(paths, key=lambda path: "/_" in path.removeprefix(found.site)) or [found.source or found.site]

    def _resolve(self, module: str, path: str) -> tuple[str, Package | None]:
        top = module.partition(".")[0]
        own = self._project.remember(OwnModules, self._project, self.folder)
        if own.is_on_path(module, path):
            return FIRST_PARTY, None
        installed = self.installed
        found = installed.providers(module) if installed else None
        if own.is_sibling(module, path, bool(found)):
            return FIRST_PARTY, None
        if top in stdlib.SOMETIMES:
            return STDLIB, None
        if installed and found:
            sources = (each.source for each in map(installed.distribution, found[1]) if each and each.source)
            if any(map(self._project.is_own_code, sources)):
                return FIRST_PARTY, None
            return THIRD_PARTY, self._project.remember(self._package, found[0], tuple(found[1]))
        if own.is_in_workspace(module, path):
            return FIRST_PARTY, None
        known = well_known.look_up(module)
        name, distributions = known or (top, [top])
        package = self._project.remember(self._package, name, tuple(distributions))
        if not (known or package.version):
            if own.is_nearby(top, path):
                return FIRST_PARTY, None
            if top in stdlib.PYTHON_2:
                return STDLIB, None
        return THIRD_PARTY, package

    def _package(self, name: str, distributions: tuple[str, ...]) -> Package:
        found = next(filter(None, map(self._distribution, distributions)), None)
        distribution = found.name if found else distributions[0]
        aliases = dict.fromkeys([*distributions, *well_known.other_names(distribution)])
        is_installed = bool(found and self.installed)
        return Package(PYPI, name, distribution, found.version if found else None, is_installed, tuple(aliases))

    def _distribution(self, name: str) -> Distribution | None:
        if installed := self.installed:
            return installed.distribution(name)
        from apiproof.packages.python import locks

        for folder in self._project.folders_above(self.folder):
            locked = self._project.remember(locks.versions, folder)
            if canonical(name) in locked:
                return Distribution(name, locked[canonical(name)], "", "")
        return None

    @cached_property
    def installed(self) -> Installed | None:
        prefix = self.prefix
        return self._project.remember(Installed, prefix) if prefix else None

    def without_overlay(self) -> PythonEnvironment:
        return PythonEnvironment(self._project, self.folder)
