"""What the manifests and configs above a folder say about the imports in it."""

from __future__ import annotations

import os

from apiproof.packages.node import frameworks
from apiproof.support import files
from apiproof.support.cache import Inputs, cached
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from apiproof.project.project import Project

_CODE_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".vue", ".svelte")
_MODULE_SUFFIXES = (*_CODE_SUFFIXES, ".json")
_CONFIG_SUFFIXES = (".json", ".jsonc", ".yaml", "rc", *frameworks.MARKER_FILES)
_FOLDER_SPECS = ("workspace:", "link:", "portal:", "file:", "./", "../")
_CATCH_ALL_PATTERNS = ("*", "@*")  # they match real packages too


class Layout(Struct):
    declared: dict[str, str]  # dependencies, with their ranges
    own_packages: set[str]  # the names of the project's packages
    paths: list[tuple[str, list[str]]]  # TypeScript's patterns and their targets; a source root has the pattern `*`
    aliases: list[str]  # bundlers'
    import_map: dict[str, str]  # Deno's
    subpath_imports: dict[str, str]  # of the nearest manifest's `imports`, each with its target if that is a package
    tool_hints: set[str]  # the names of the files beside each manifest, its fields, and the words of its scripts
    is_module: bool  # the nearest manifest says "type": "module"

    def through_import_map(self, specifier: str) -> str:
        keys = [key for key in self.import_map if _is_at_or_under(specifier, key.rstrip("/"))]
        if not keys:
            return specifier
        longest = max(keys, key=len)
        return self.import_map[longest] + specifier[len(longest) :]

    def through_subpath_imports(self, specifier: str) -> str:
        """`#dep` is `lodash`, if the manifest says so. An exact key wins, and then the longest start of a pattern."""
        keys = [key for key in self.subpath_imports if _wildcard_match(key, specifier) is not None]
        if not keys:
            return specifier
        best = max(keys, key=lambda key: (key == specifier, key.find("*"), len(key)))
        return self.subpath_imports[best].replace("*", _wildcard_match(best, specifier) or "") or specifier

    def depends_on_folder(self, name: str) -> bool:
        spec = self.declared.get(name, "")
        return spec.startswith(_FOLDER_SPECS) and not spec.endswith((".tgz", ".tar.gz"))

    def has_alias_for(self, specifier: str, *, only_to_own_files: bool = False) -> bool:
        for pattern, targets in self.paths:
            if pattern in _CATCH_ALL_PATTERNS or _wildcard_match(pattern, specifier) is None:
                continue
            if not only_to_own_files or any("/node_modules/" not in target for target in targets):
                return True
        return any(_is_at_or_under(specifier, alias) for alias in self.aliases)

    def own_file_for(self, specifier: str, importer: str) -> str | None:
        """The file of the project's that a TypeScript pattern leads to. If there is none, node_modules is next."""
        for target in self._targets_of(specifier):
            file = file_for(target)
            if file and file != importer and not file.endswith(".d.ts") and "/node_modules/" not in file:
                # A tool's cypress.json does not hide the tool.
                is_config_of_dependency = file.endswith(f"/{specifier}.json") and specifier in self.declared
                return None if is_config_of_dependency else file
        return None

    def has_source_folder(self, name: str) -> bool:
        """Whether a source root, such as a baseUrl, has a folder of this name that may hold code."""
        for pattern, targets in self.paths:
            if pattern != "*":
                continue
            for target in targets:
                root = target[: -len("/*")]
                if "/node_modules" not in root and _may_hold_code(f"{root}/{name}"):
                    return True
        return False

    def _targets_of(self, specifier: str) -> Iterator[str]:
        for pattern, targets in self.paths:
            wildcard = _wildcard_match(pattern, specifier)
            if wildcard is not None:
                for target in targets:
                    yield os.path.normpath(target.replace("*", wildcard))


class Layouts:
    """Most folders hold only source, so those that have the same configs above them share one layout."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._has_config: dict[str, bool] = {}
        self._by_config_folders: dict[tuple[str, ...], Layout] = {}

    def at(self, folder: str) -> Layout:
        config_folders = self._config_folders(folder)
        if config_folders not in self._by_config_folders:
            self._by_config_folders[config_folders] = _cached_layout(config_folders)
        return self._by_config_folders[config_folders]

    def _config_folders(self, folder: str) -> tuple[str, ...]:
        above = self.project.folders_above(folder)
        for place in above:
            if place not in self._has_config:
                self._has_config[place] = any(_may_be_config(name) for name in files.names_in(place))
        return tuple(place for place in above if self._has_config[place])


def file_for(path: str) -> str | None:
    """The file that an import of this path gives. TypeScript lets `x.js` stand for `x.ts`."""
    if os.path.isfile(path):
        return path
    for stem in (path.removesuffix(".js"), f"{path}/index"):
        for suffix in _MODULE_SUFFIXES:
            if os.path.isfile(stem + suffix):
                return stem + suffix
    return None


def _cached_layout(folders: tuple[str, ...]) -> Layout:
    def read(inputs: Inputs) -> dict[str, Any]:
        from apiproof.packages.node.manifests import read_layout

        return read_layout(inputs, folders)

    return Layout(**cached("node-layout", repr(folders), read))


def _may_be_config(name: str) -> bool:
    return name.endswith(_CONFIG_SUFFIXES) or ".conf" in name or "webpack" in name


def _is_at_or_under(specifier: str, prefix: str) -> bool:
    return specifier == prefix or specifier.startswith(f"{prefix}/")


def _wildcard_match(pattern: str, specifier: str) -> str | None:
    """What the pattern's `*` stands for, or None if it does not match."""
    before, star, after = pattern.partition("*")
    if not star:
        return "" if pattern == specifier else None
    rest = specifier.removeprefix(before)
    if specifier.startswith(before) and rest.endswith(after):
        return rest.removesuffix(after)
    return None


def _may_hold_code(folder: str) -> bool:
    """It is empty, or has a subfolder or a module. A firebase/ with only rules in it does not."""
    names = files.names_in(folder)
    if not names:
        return os.path.isdir(folder)
    return any("." not in name or name.endswith(_CODE_SUFFIXES) for name in names)
