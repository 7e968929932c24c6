"""The files that a specifier may load: by `exports` and its conditions, or by `main` and the fields like it."""

from __future__ import annotations

import os

from apiproof.calls.node.runtime import Runtime
from apiproof.packages.node import node_modules, specifiers
from apiproof.source.reference import REQUIRE
from apiproof.support import files
from apiproof.support.documents import string, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NODE_SUFFIXES = (".js", ".json", ".node")
_TOOL_SUFFIXES = (".js", ".mjs", ".cjs", ".jsx", ".json", ".node", ".native.js", ".web.js", ".ios.js", ".android.js")
_TOOL_FIELDS = ("main", "module", "browser", "react-native", "jsnext:main", "es2015", "svelte")
_DEEPEST_CONDITION = 10


class Entries:
    """An empty list of files means that it is not known what would be loaded."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._manifests: dict[str, dict[str, Any]] = {}

    def manifest(self, folder: str) -> dict[str, Any]:
        if folder not in self._manifests:
            self._manifests[folder] = node_modules.read_manifest(folder)
        return self._manifests[folder]

    def of_package(self, folder: str, subpath: str, loader: str) -> list[str]:
        """The subpath is empty for the package itself."""
        exports = self.manifest(folder).get("exports")
        paths = []
        if exports is not None:
            for target in self.targets(export_for(exports, subpath), loader):
                paths += self._files_at(os.path.normpath(f"{folder}/{target}"))
        if exports is None or self._runtime.may_ignore_exports:
            paths += self._files_at(f"{folder}/{subpath}") if subpath else self._files_of_folder(folder)
        return self._with_replacements(paths, folder)

    def imported_by(self, importer: str, specifier: str, loader: str) -> list[str]:
        """For an import in a package's own file."""
        folder = os.path.dirname(importer)
        if specifier.startswith(("./", "../")) or specifier in (".", ".."):
            paths = self._files_at(os.path.normpath(f"{folder}/{specifier}"))
            return self._with_replacements(paths, package_folder_of(importer))
        name = specifiers.package_name(specifier)
        if not name or specifiers.is_built_in(specifier):
            return []
        package = find_package(name, folder)
        return self.of_package(package, specifier[len(name) + 1 :], loader) if package else []

    def targets(self, export: object, loader: str, depth: int = 0) -> list[str]:
        """The paths in a value of `exports` under each condition that may hold, up to the first that surely does."""
        if isinstance(export, str):
            return [export]
        if depth > _DEEPEST_CONDITION:
            return []
        targets = []
        if isinstance(export, list):
            for alternative in export:
                targets += self.targets(alternative, loader, depth + 1)
        for condition, value in table(export).items():
            is_sure = self._surely_holds(condition, loader)
            if is_sure or self._may_hold(condition, loader):
                inner_targets = self.targets(value, loader, depth + 1)
                targets += inner_targets
                if is_sure and (inner_targets or value is None):
                    break
        return targets

    def _surely_holds(self, condition: str, loader: str) -> bool:
        if self._runtime.is_plain_node:
            return condition in ("default", "node", "require" if loader == REQUIRE else "import")
        return condition == "default" or (condition == "import" and self._only_imports(loader))

    def _may_hold(self, condition: str, loader: str) -> bool:
        if self._runtime.is_plain_node:
            return condition in ("module-sync", "node-addons")
        if condition == "require":
            return not self._only_imports(loader)
        return not (condition.startswith(("types", "typings", "@")) or "source" in condition)

    def _only_imports(self, loader: str) -> bool:
        return loader != REQUIRE and not self._runtime.may_require

    def _files_at(self, path: str) -> list[str]:
        if os.path.isfile(path):
            return [path]
        return self._with_suffixes(path) or self._files_of_folder(path)

    def _with_suffixes(self, path: str) -> list[str]:
        if self._runtime.is_plain_node:
            return [path + suffix for suffix in _NODE_SUFFIXES if os.path.isfile(path + suffix)][:1]
        return [path + suffix for suffix in _TOOL_SUFFIXES if os.path.isfile(path + suffix)]

    def _files_of_folder(self, folder: str) -> list[str]:
        manifest = self.manifest(folder)
        paths = []
        for field in ("main",) if self._runtime.is_plain_node else _TOOL_FIELDS:
            if target := string(manifest.get(field)):
                path = os.path.normpath(f"{folder}/{target}")
                if os.path.isfile(path):
                    paths.append(path)
                else:
                    paths += self._with_suffixes(path) or self._with_suffixes(f"{path}/index")
        if not paths or not manifest.get("main"):
            paths += self._with_suffixes(f"{folder}/index")
        return paths

    def _with_replacements(self, paths: list[str], folder: str) -> list[str]:
        """The fields `browser` and `react-native` may swap one file for another."""
        replacements = []
        for field in () if self._runtime.is_plain_node else ("browser", "react-native"):
            for old, new in table(self.manifest(folder).get(field)).items():
                old_path = os.path.normpath(f"{folder}/{old}")
                if isinstance(new, str) and (old_path in paths or f"{old_path}.js" in paths):
                    replacements += self._files_at(os.path.normpath(f"{folder}/{new}"))
        return list(dict.fromkeys(paths + replacements))


def subpath_table(exports: object) -> dict[str, Any]:
    """`exports` may leave out the key "." when that is the only one."""
    if any(key.startswith(".") for key in table(exports)):
        return table(exports)
    return {".": exports}


def export_for(exports: object, subpath: str) -> object:
    """The value of `exports` for the subpath, with any `*` filled in. None if it is not exported."""
    by_subpath = subpath_table(exports)
    key = f"./{subpath}" if subpath else "."
    if key in by_subpath:
        return by_subpath[key]
    patterns = [pattern for pattern in by_subpath if wildcard_in(key, pattern)]
    if not patterns:
        return None
    best = max(patterns, key=lambda pattern: (len(pattern.partition("*")[0]), len(pattern)))
    return _filled_in(by_subpath[best], wildcard_in(key, best) or "")


def wildcard_in(path: str, pattern: str) -> str | None:
    """What the pattern's `*` stands for in the path. None if it does not match, or is no pattern."""
    if pattern.endswith("/"):
        pattern += "*"
    before, star, after = pattern.partition("*")
    rest = path.removeprefix(before)
    if star and path.startswith(before) and rest.endswith(after):
        return rest.removesuffix(after)
    return None


def _filled_in(export: object, wildcard: str, depth: int = 0) -> object:
    if isinstance(export, str):
        return export + wildcard if export.endswith("/") else export.replace("*", wildcard)
    if depth > _DEEPEST_CONDITION:
        return None
    if isinstance(export, list):
        return [_filled_in(alternative, wildcard, depth + 1) for alternative in export]
    if isinstance(export, dict):
        return {condition: _filled_in(value, wildcard, depth + 1) for condition, value in export.items()}
    return None


def all_targets(export: object) -> list[str]:
    """Every path in a value of `exports`, under whichever condition or fallback."""
    targets = []
    pending = [export]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            targets.append(value)
        elif isinstance(value, (dict, list)):
            pending += value.values() if isinstance(value, dict) else value
    return targets


def find_package(name: str, folder: str) -> str | None:
    return node_modules.find(name, [f"{place}/node_modules" for place in files.upward(folder)])


def package_folder_of(path: str) -> str:
    above, marker, inside = path.rpartition("/node_modules/")
    if not marker:
        return os.path.dirname(path)
    return above + marker + "/".join(inside.split("/")[: 2 if inside.startswith("@") else 1])
