"""Where a JavaScript import comes from, as seen from one folder."""

from __future__ import annotations

import os
from functools import cached_property

from apiproof.packages.node import node_modules, specifiers
from apiproof.packages.package import (
    FIRST_PARTY,
    STDLIB,
    THIRD_PARTY,
    InstallCommands,
    Origin,
    Package,
    install_command,
)
from apiproof.packages.subprojects import folders_holding
from apiproof.source.code import NPM
from apiproof.source.imports import Import
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import read_json, string
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from apiproof.project.project import Project

_CODE = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".vue", ".svelte")
_EXTENSIONS = (*_CODE, ".json")
_BY_LOCK = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "deno.lock": "deno",
    "package-lock.json": "npm",
}
_LOCAL = ("workspace:", "link:", "portal:", "file:", "./", "../")


class Layout(Struct):
    declared: dict[str, str]  # dependencies, with their ranges
    own: set[str]  # the names of the project's packages
    paths: list[tuple[str, list[str]]]  # TypeScript's patterns and their targets
    aliases: list[str]  # bundlers'
    import_map: dict[str, str]  # Deno's


class NodeEcosystem:
    def __init__(self, project: Project) -> None:
        self._project = project

    def environment(self, folder: str) -> NodeEnvironment:
        return NodeEnvironment(self._project, folder)

    def manifest_folders(self) -> list[str]:
        return [self._project.root, *folders_holding(self._project.root, {"package.json"})]


class NodeEnvironment:
    ecosystem = NPM

    def __init__(self, project: Project, folder: str, overlay: str | None = None) -> None:
        self._project, self.folder, self.overlay = project, folder, overlay

    @property
    def identity(self) -> tuple[str, ...]:
        return tuple(self.module_folders)

    @cached_property
    def module_folders(self) -> list[str]:
        """Each node_modules that Node would look in, the nearest first."""
        folders = node_modules.folders_for(self._project, self.folder)
        return [f"{self.overlay}/node_modules", *folders] if self.overlay else folders

    def import_names(self, package: Package) -> list[str]:
        return [package.name] if package.installed else []

    def is_standard(self, name: str) -> bool:
        return specifiers.is_built_in(name)

    def declared(self) -> list[Package]:
        layout = self.layout()
        return [self.package(name) for name in layout.declared if name not in layout.own]

    def install_commands(self) -> InstallCommands:
        project = self._project
        homes = [place for place in project.folders_above(self.folder) if os.path.isfile(f"{place}/package.json")]
        locked = ((tool, home) for home in homes for lock, tool in _BY_LOCK.items() if os.path.isfile(f"{home}/{lock}"))
        tool, home = next(locked, ("npm", homes[0] if homes else project.root))
        command = install_command(f"{tool} install", project.relative(home))
        return InstallCommands(
            dict.fromkeys(map(str.lower, self.layout().declared), command), command if homes else None
        )

    def spec(self, package: Package, version: str) -> str:
        if package.name != package.distribution:
            raise Undecided(f"{package.name} is an alias of {package.distribution}, which an overlay cannot replace")
        return f"{package.distribution}@{version}"

    def build_overlay(self, specs: Sequence[str], folder: str) -> dict[str, str]:
        from apiproof.packages.node import overlay

        return overlay.make(folder, specs, self._project, self.folder)

    def with_overlay(self, folder: str) -> NodeEnvironment:
        return NodeEnvironment(self._project, self.folder, folder)

    def origins(self, statement: Import, path: str) -> list[Origin]:
        kind, package = self._resolve(statement.module, path)
        if package and not package.installed and package.name not in self.layout().declared:
            types = "@types/" + package.name.removeprefix("@").replace("/", "__")
            if types in self.layout().declared or self.installed_at(types):  # there is nothing else to import
                statement = statement.replace(type_only=True)
        return [Origin(statement, kind, package)]

    def package(self, name: str) -> Package:
        is_a_name = specifiers.package_name(name) == name  # a record may hold anything, `../x` too
        return self._project.remember(self._package, name) if is_a_name else Package(NPM, name, name)

    def installed_at(self, name: str) -> str | None:
        """The package's real folder in the nearest node_modules that has it."""
        return node_modules.find(name, self.module_folders)

    def sources(self, package: Package) -> list[str]:
        return list(filter(None, [self.installed_at(package.name)]))

    def has_alias_for(self, specifier: str, *, only_to_own_files: bool = False) -> bool:
        layout = self.layout()
        for pattern, targets in layout.paths:
            counts = not only_to_own_files or not all("/node_modules/" in target for target in targets)
            if counts and pattern not in ("*", "@*") and _matched(pattern, specifier) is not None:
                return True
        return any(_starts_with(specifier, alias) for alias in layout.aliases)

    def _resolve(self, written: str, path: str) -> tuple[str, Package | None]:
        if written.startswith("."):
            return FIRST_PARTY, None
        if specifiers.is_built_in(specifiers.bare(written)):
            return STDLIB, None
        specifier = self._mapped(specifiers.bare(written))
        if specifiers.is_built_in(specifier):
            return STDLIB, None
        if specifiers.is_url(specifier):
            return THIRD_PARTY, None
        name = specifiers.package_name(specifier)
        if name is None or self._is_local(name) or self._is_own_file(specifier, path):
            return FIRST_PARTY, None
        package = self.package(name)
        if specifier.startswith(("npm:", "jsr:")):
            return THIRD_PARTY, package.replace(version=specifiers.version_in(specifier) or package.version)
        if package.installed:
            return THIRD_PARTY, package
        layout = self.layout()
        if name in layout.own and not self._is_namesake(name):
            return FIRST_PARTY, None
        if name not in layout.declared:
            if specifiers.is_virtual(name):
                return STDLIB, None
            if self._is_aliased(specifier, path):
                return FIRST_PARTY, None
        return THIRD_PARTY, package

    def _mapped(self, specifier: str) -> str:
        import_map = self.layout().import_map
        keys = [key for key in import_map if _starts_with(specifier, key.rstrip("/"))]
        key = max(keys, key=len, default=None)
        return specifier if key is None else import_map[key] + specifier[len(key) :]

    def _is_local(self, name: str) -> bool:
        spec = self.layout().declared.get(name, "")
        if spec.startswith(_LOCAL) and not spec.endswith((".tgz", ".tar.gz")):
            return True
        folder = self._project.remember(self.installed_at, name)
        return folder is not None and self._project.is_own_code(folder)

    def _is_namesake(self, name: str) -> bool:
        """An example or a wrapper that is named after the package that it depends on."""
        manifests = (_manifest(folder) for folder in self._project.folders_above(self.folder))
        return name in self.layout().declared and next(filter(None, manifests), {}).get("name") == name

    def _is_own_file(self, specifier: str, path: str) -> bool:
        """Whether a TypeScript pattern leads to a file of the project's. If none does, node_modules is next."""
        for pattern, targets in self.layout().paths:
            wildcard = _matched(pattern, specifier)
            for target in targets if wildcard is not None else ():
                found = _file_for(os.path.normpath(target.replace("*", wildcard or "")))
                if found and found != path and not found.endswith(".d.ts") and "/node_modules/" not in found:
                    # A tool's cypress.json does not hide the tool.
                    return not (found.endswith(f"/{specifier}.json") and specifier in self.layout().declared)
        return False

    def _is_aliased(self, specifier: str, path: str) -> bool:
        """For a name that is neither installed nor declared. Its file may not be written yet."""
        layout = self.layout()
        if self.has_alias_for(specifier, only_to_own_files=True):
            return True
        first, _, rest = specifier.partition("/")
        bases = [target[:-2] for pattern, targets in layout.paths if pattern == "*" for target in targets]
        if rest and any(_may_hold_code(f"{base}/{first}") for base in bases if "/node_modules" not in base):
            return True
        roots = (f"{folder}{source}" for folder in self._project.folders_above(self.folder) for source in ("", "/src"))
        return bool(rest) and any(_file_for(f"{root}/{specifier}") not in (None, path) for root in roots)

    def _package(self, name: str) -> Package:
        if folder := self._project.remember(self.installed_at, name):
            manifest = _manifest(folder)
            return Package(
                NPM, name, string(manifest.get("name")) or name, string(manifest.get("version")) or None, True
            )
        spec = self.layout().declared.get(name, "")
        distribution = specifiers.package_name(spec) if spec.startswith("npm:") else None
        return Package(NPM, name, distribution or name, self._locked(name, spec))

    def _locked(self, name: str, spec: str) -> str | None:
        from apiproof.packages.node import locks

        above = self._project.folders_above(self.folder)
        for height, home in enumerate(above):
            if locked := self._project.remember(locks.versions, home):
                keys = [spec.removeprefix("npm:"), *(os.path.relpath(folder, home) for folder in above[: height + 1])]
                return next((locked[key, name] for key in keys if (key, name) in locked), None)
        return None

    def layout(self) -> Layout:
        return self._project.remember(_layout, self._project, self.folder)


def _layout(project: Project, folder: str) -> Layout:
    # Most folders hold only source, so those that share their configs share one answer.
    folders = [place for place in project.folders_above(folder) if project.remember(_has_config, place)]
    return project.remember(_survey, *folders)


def _has_config(folder: str) -> bool:
    return any(
        name.endswith((".json", ".jsonc", ".yaml", "rc", "Gemfile")) or ".conf" in name or "webpack" in name
        for name in files.names_in(folder)
    )


def _survey(*folders: str) -> Layout:
    def survey(inputs: Inputs) -> dict[str, Any]:
        from apiproof.packages.node import layout

        return layout.survey(inputs, list(folders))

    return Layout(**cached("node-layout", repr(folders), survey))


def _manifest(folder: str) -> dict[str, Any]:
    return read_json(Inputs(), f"{folder}/package.json")


def _starts_with(specifier: str, prefix: str) -> bool:
    return specifier == prefix or specifier.startswith(f"{prefix}/")


def _matched(pattern: str, specifier: str) -> str | None:
    """What the pattern's `*` stands for, or None if it does not match."""
    before, star, after = pattern.partition("*")
    if not star:
        return "" if pattern == specifier else None
    matches = specifier.startswith(before) and specifier[len(before) :].endswith(after)
    return specifier[len(before) : len(specifier) - len(after)] if matches else None


def _may_hold_code(folder: str) -> bool:
    """It is empty, or has a subfolder or a module. A firebase/ with only rules in it does not."""
    names = files.names_in(folder)
    return any("." not in it or it.endswith(_CODE) for it in names) or (not names and os.path.isdir(folder))


def _file_for(path: str) -> str | None:
    """TypeScript lets `x.js` stand for `x.ts`."""
    stems = (path.removesuffix(".js"), f"{path}/index")
    return next(
        filter(os.path.isfile, (path, *(stem + extension for stem in stems for extension in _EXTENSIONS))), None
    )
