"""Which package a Python import or a name means, as seen from one folder."""

from __future__ import annotations

from functools import cached_property

from apiproof.packages.package import FIRST_PARTY, STDLIB, THIRD_PARTY, Origin, Package, canonical
from apiproof.packages.python import stdlib, well_known
from apiproof.packages.python.installed import Distribution, Installed
from apiproof.packages.python.own_modules import OwnModules, SourceTree
from apiproof.source.code import PYPI

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from apiproof.packages.python.scripts import Script
    from apiproof.source.imports import Import

_LONGEST_NAME = 200


class Resolver:
    """The environment and the lock files are passed as functions, since many imports are settled without them."""

    def __init__(
        self,
        tree: SourceTree,
        folder: str,
        find_installed: Callable[[], Installed | None],
        locked_in: Callable[[str], dict[str, str | None]],
        script: Script | None = None,
    ) -> None:
        self._script = script
        self._tree = tree
        self._project = tree.project
        self._folder = folder
        self._find_installed = find_installed
        self._locked_in = locked_in
        self._imported_packages: dict[tuple[str, ...], Package] = {}

    def origins(self, statement: Import, path: str) -> list[Origin]:
        """Usually one; `from google.cloud import storage, bigquery` has two."""
        module = statement.module[:_LONGEST_NAME]
        if module.startswith("."):
            return [Origin(statement, FIRST_PARTY)]
        if stdlib.is_always_standard(module):
            return [Origin(statement, STDLIB)]
        submodules = [f"{module}.{member}" for member in dict.fromkeys(statement.members)]
        distinct: dict[str, Origin] = {}
        for name in submodules or [module]:
            origin = self._origin(statement, name, path)
            distinct.setdefault(origin.package.key if origin.package else origin.kind, origin)
        return list(distinct.values())

    def package(self, name: str) -> Package:
        """The name is taken for an installed distribution's if there is one, and else for a module's."""
        installed = self._find_installed()
        if installed and installed.distribution(name):
            return self._describe(name, [name])
        providers = self._installed_providers(name) or well_known.look_up(name)
        import_name, distributions = providers or (name, [name])
        return self._describe(import_name, distributions)

    def _origin(self, statement: Import, module: str, path: str) -> Origin:
        """The first rule that applies decides."""
        if self._own_modules.is_on_path(module, path):
            return Origin(statement, FIRST_PARTY)
        providers = self._installed_providers(module)
        if self._own_modules.is_sibling(module, path, is_installed=providers is not None):
            return Origin(statement, FIRST_PARTY)
        if module.partition(".")[0] in stdlib.SOMETIMES:
            return Origin(statement, STDLIB)
        if providers is None:
            return self._origin_if_not_installed(statement, module, path)
        import_name, distributions = providers
        if any(self._is_installed_from_project(name) for name in distributions):
            return Origin(statement, FIRST_PARTY)
        installed = self._find_installed()
        if installed and installed.is_shared and self._own_modules.is_in_workspace(module, path):
            return Origin(statement, FIRST_PARTY)
        return Origin(statement, THIRD_PARTY, self._imported_package(import_name, distributions))

    def _origin_if_not_installed(self, statement: Import, module: str, path: str) -> Origin:
        if self._own_modules.is_in_workspace(module, path):
            return Origin(statement, FIRST_PARTY)
        if providers := well_known.look_up(module):
            return Origin(statement, THIRD_PARTY, self._imported_package(*providers))
        top = module.partition(".")[0]
        package = self._imported_package(top, [top])
        if package.version:  # it is locked, or a distribution of that name is installed
            return Origin(statement, THIRD_PARTY, package)
        if self._script and canonical(top) in self._script.dependencies:
            return Origin(statement, THIRD_PARTY, package)
        if self._own_modules.is_nearby(top, path):
            return Origin(statement, FIRST_PARTY)
        if top in stdlib.PYTHON_2:
            return Origin(statement, STDLIB)
        return Origin(statement, THIRD_PARTY, package)

    @cached_property
    def _own_modules(self) -> OwnModules:
        return OwnModules(self._tree, self._folder)

    def _installed_providers(self, module: str) -> tuple[str, list[str]] | None:
        installed = self._find_installed()
        if not installed:
            return None
        return installed.providers(module)

    def _is_installed_from_project(self, distribution: str) -> bool:
        installed = self._find_installed()
        if not installed:
            return False
        source = installed.source_of(distribution)
        return bool(source) and self._project.is_own_code(source)

    def _imported_package(self, import_name: str, candidates: list[str]) -> Package:
        """Kept, since the files of a folder import the same few packages again and again."""
        key = (import_name, *candidates)
        if key not in self._imported_packages:
            self._imported_packages[key] = self._describe(import_name, candidates)
        return self._imported_packages[key]

    def _describe(self, import_name: str, candidates: list[str]) -> Package:
        """The package that the first installed or locked of these distributions gives, or else the first of them."""
        installed = self._find_installed()
        for name in candidates:
            if installed and (distribution := installed.distribution(name)):
                return _package(import_name, distribution, candidates, is_installed=True)
        for name in candidates:
            if (installed is None or installed.is_shared) and (distribution := self._locked(name)):
                return _package(import_name, distribution, candidates, is_installed=False)
        return _package(import_name, Distribution(candidates[0], None), candidates, is_installed=False)

    def _locked(self, name: str) -> Distribution | None:
        for versions in self._lock_files():
            if canonical(name) in versions:
                return Distribution(name, versions[canonical(name)])
        return None

    def _lock_files(self) -> Iterable[dict[str, str | None]]:
        if self._script:
            return [self._script.locked]
        return map(self._locked_in, self._project.folders_above(self._folder))


def _package(import_name: str, distribution: Distribution, candidates: list[str], *, is_installed: bool) -> Package:
    aliases = dict.fromkeys([*candidates, *well_known.other_names(distribution.name)])
    return Package(PYPI, import_name, distribution.name, distribution.version, is_installed, tuple(aliases))
