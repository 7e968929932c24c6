"""Which package a JavaScript import or a name means, as seen from one folder."""

from __future__ import annotations

from functools import cached_property

from apiproof.packages.node import frameworks, node_modules, specifiers
from apiproof.packages.node.layout import Layout, Layouts, file_for
from apiproof.packages.package import FIRST_PARTY, STDLIB, THIRD_PARTY, Origin, Package
from apiproof.source.code import NPM
from apiproof.support.documents import string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from apiproof.packages.node.locks import Locked
    from apiproof.source.imports import Import

_PLAIN_JAVASCRIPT = (".js", ".mjs", ".cjs", ".jsx")  # no compiler drops an import from these


class Resolver:
    """In each method, `path` is the file that holds the import."""

    def __init__(self, layouts: Layouts, folder: str, overlay: str | None, locked_in: Callable[[str], Locked]) -> None:
        self._layouts = layouts
        self._project = layouts.project
        self._folder = folder
        self._overlay = overlay
        self._locked_in = locked_in
        self._package_folders: dict[str, str | None] = {}
        self._packages: dict[str, Package] = {}

    @cached_property
    def layout(self) -> Layout:
        return self._layouts.at(self._folder)

    @cached_property
    def module_folders(self) -> list[str]:
        if self._overlay:  # alone, or a file that only the old release has would show through
            return [f"{self._overlay}/node_modules"]
        return node_modules.folders_for(self._project, self._folder)

    def installed_at(self, name: str) -> str | None:
        if name not in self._package_folders:
            self._package_folders[name] = node_modules.find(name, self.module_folders)
        return self._package_folders[name]

    def package(self, name: str) -> Package:
        if not specifiers.is_package_name(name):  # a record may hold anything, `../x` too
            return Package(NPM, name, name)
        if name not in self._packages:
            self._packages[name] = self._installed_package(name) or self._locked_package(name)
        return self._packages[name]

    def origin(self, statement: Import, path: str) -> Origin:
        """The first rule that applies decides."""
        if statement.module.startswith("."):
            return Origin(statement, FIRST_PARTY)
        specifier = specifiers.bare(statement.module)
        if specifier.startswith("#"):
            specifier = self.layout.through_subpath_imports(specifier)
        if not specifiers.is_built_in(specifier):
            specifier = self.layout.through_import_map(specifier)
        if specifiers.is_built_in(specifier):
            return Origin(statement, STDLIB)
        if specifiers.is_url(specifier):
            return Origin(statement, THIRD_PARTY)
        name = specifiers.package_name(specifier)
        if name is None or self._is_linked(name) or self.layout.own_file_for(specifier, path):
            return Origin(statement, FIRST_PARTY)
        package = self.package(name)
        if specifiers.names_a_registry(specifier):
            version = specifiers.exact_version(specifier) or package.version
            return self._third_party(statement, package.replace(version=version))
        if package.installed:
            return self._third_party(statement, package)
        return self._origin_if_not_installed(statement, specifier, package, path)

    def _origin_if_not_installed(self, statement: Import, specifier: str, package: Package, path: str) -> Origin:
        if package.name in self.layout.own_packages and not self._is_named_after_dependency(package.name):
            return Origin(statement, FIRST_PARTY)
        if package.name in self.layout.declared:
            return self._third_party(statement, package)
        if frameworks.is_virtual(package.name):
            return Origin(statement, STDLIB)
        if self._may_be_own_module(specifier, path):
            return Origin(statement, FIRST_PARTY)
        if self._has_only_types(package) and not path.lower().endswith(_PLAIN_JAVASCRIPT):
            statement = statement.replace(type_only=True)
        return self._third_party(statement, package)

    def _third_party(self, statement: Import, package: Package) -> Origin:
        is_asset = specifiers.is_asset(statement.module) or frameworks.holds_only_assets(statement.module)
        return Origin(statement, THIRD_PARTY, package, is_asset)

    def _has_only_types(self, package: Package) -> bool:
        """The project has @types/geojson and no geojson, so there is nothing else to import."""
        types = "@types/" + package.name.removeprefix("@").replace("/", "__")
        return types in self.layout.declared or self.installed_at(types) is not None

    def _is_linked(self, name: str) -> bool:
        """Whether a manifest, or a link in node_modules, gives a folder of the project's under this name."""
        if self.layout.depends_on_folder(name):
            return True
        folder = self.installed_at(name)
        if self._overlay:  # it may hold a copy, which is outside the project
            folder = node_modules.find(name, node_modules.folders_for(self._project, self._folder))
        return folder is not None and self._project.is_own_code(folder)

    def _is_named_after_dependency(self, name: str) -> bool:
        """An example or a wrapper may be named after the package that it depends on."""
        if name not in self.layout.declared:
            return False
        for folder in self._project.folders_above(self._folder):
            if manifest := node_modules.read_manifest(folder):
                return manifest.get("name") == name
        return False

    def _may_be_own_module(self, specifier: str, path: str) -> bool:
        """For a name that is neither installed nor declared. Its file may not be written yet."""
        if self.layout.has_alias_for(specifier, only_to_own_files=True):
            return True
        first, _, rest = specifier.partition("/")
        if not rest:
            return False
        if self.layout.has_source_folder(first):
            return True
        for folder in self._project.folders_above(self._folder):
            for root in (folder, f"{folder}/src"):
                if file_for(f"{root}/{specifier}") not in (None, path):
                    return True
        return False

    def _installed_package(self, name: str) -> Package | None:
        folder = self.installed_at(name)
        if not folder:
            return None
        manifest = node_modules.read_manifest(folder)
        distribution = string(manifest.get("name")) or name
        return Package(NPM, name, distribution, string(manifest.get("version")) or None, installed=True)

    def _locked_package(self, name: str) -> Package:
        from apiproof.packages.node import locks

        spec = self.layout.declared.get(name, "")
        distribution = name
        if spec.startswith("npm:"):  # an alias, such as "new-yaml": "npm:js-yaml@4"
            distribution = specifiers.package_name(spec) or name
        version = locks.version_of(name, spec, self._project.folders_above(self._folder), self._locked_in)
        return Package(NPM, name, distribution, version)
