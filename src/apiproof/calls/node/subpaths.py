"""Whether a subpath of an installed npm package, such as `uuid/v4`, can be loaded by the project's runtime."""

from __future__ import annotations

import os
import re

from apiproof.calls.node.entries import all_targets, export_for, subpath_table
from apiproof.calls.node.module import Module
from apiproof.calls.verdict import PRESENT, UNKNOWN, FaultKind, Verdict, spelling_advice
from apiproof.source.reference import IMPORT, REQUIRE
from apiproof.support import files
from apiproof.support.documents import string, table

_MOST_EXPORTS_LISTED = 8
_MOST_TYPINGS = 20
_LARGEST_TYPINGS = 4 * files.MB
_UNCHECKABLE_SUBPATH_PATTERNS = (
    r"[*#\0]",  # a glob, a fragment, or a bundler's mark for a virtual module
    r"\.\.",  # a way out of the package
    r"(?:^|/)\.",  # a hidden folder, where tools write
    r"generated",
    r"virtual",
)


class Subpath:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._name = module.package
        self._folder = module.folder
        self._subpath = module.subpath
        self._runtime = module.lookup.runtime
        self._manifest = module.lookup.entries.manifest(module.folder)
        self._exports = self._manifest.get("exports")
        self._export = export_for(self._exports, self._subpath)
        self._mapped_paths = all_targets(self._export)

    def verdict(self) -> Verdict:
        if not self._manifest:
            return UNKNOWN
        has_file = any(map(self._has_file, [self._subpath, *self._mapped_paths]))
        if self._subpath and self._may_exist_without_a_file(self._subpath):
            return PRESENT if has_file else UNKNOWN
        if not has_file:
            if self._mapped_paths and f"./{self._subpath}" in table(self._exports):
                return UNKNOWN  # it may be built later
            return self._missing(f"it neither exports nor has {self._module.specifier}", self._advice())
        if self._exports is not None and self._export is None:
            if self._may_bypass_exports():
                return UNKNOWN
            return self._missing(f"it does not export {self._module.specifier}", self._advice())
        return self._verdict_of_node() if self._runtime.is_plain_node else PRESENT

    def _may_bypass_exports(self) -> bool:
        """Some tools ignore `exports`, for styles above all, and an import of types alone is never run."""
        if self._runtime.is_plain_node:
            return False
        is_script = os.path.splitext(self._subpath)[1] in ("", ".js", ".mjs", ".cjs")
        if self._runtime.may_ignore_exports or not is_script:
            return True
        if not self._runtime.has_types or self._module.loader != IMPORT:
            return False
        from apiproof.calls.node.typings import Typings

        return bool(Typings(self._module.lookup).files_for(self._module.specifier, self._module.environment.folder))

    def _verdict_of_node(self) -> Verdict:
        """Node adds no extension and opens no folder, except in a `require` of a package that has no `exports`."""
        specifier, loader = self._module.specifier, self._module.loader
        if self._exports is None and loader == REQUIRE:
            return PRESENT
        targets = [self._subpath]
        if self._exports is not None:
            targets = self._module.lookup.entries.targets(self._export, loader)
        if not targets:
            only_for_import = self._module.lookup.entries.targets(self._export, IMPORT)
            verb, advice = ("require", "Use import.") if loader == REQUIRE else ("import", "")
            return self._missing(
                f"it does not export {specifier} for {verb} in Node", advice if only_for_import else ""
            )
        if any(os.path.isfile(f"{self._folder}/{target}") for target in targets):
            return PRESENT
        return self._missing(f"Node finds no file for {specifier}, as it adds no extension or index", self._full_name())

    def _full_name(self) -> str:
        for path in self._module.files():
            if self._exports is None:
                return f"Import {self._name}/{os.path.relpath(path, self._folder)}."
            for ending in (".js", "/index.js"):
                if path.endswith(os.path.basename(self._subpath) + ending):
                    return f"Import {self._module.specifier}{ending}."
        return ""

    def _missing(self, description: str, advice: str) -> Verdict:
        return Verdict.missing(FaultKind.NO_SUBPATH, self._subpath, description, advice)

    def _has_file(self, path: str) -> bool:
        """Bundlers add and swap extensions, and Sass adds an underscore, so any file with the same stem will do."""
        folder, wanted = os.path.split(os.path.normpath(f"{self._folder}/{path}"))
        stem = re.sub(r"\.[cm]?[jt]sx?$", "", wanted)
        for name in files.names_in(folder):
            if name == wanted or name.lstrip("_").startswith(f"{stem}."):
                return True
        return os.path.exists(f"{folder}/{wanted}")

    def _may_exist_without_a_file(self, subpath: str) -> bool:
        from apiproof.calls import quirks

        first_part = subpath.partition("/")[0]
        if self._is_remapped(first_part) or self._is_declared_in_typings(first_part):
            return True
        patterns = _UNCHECKABLE_SUBPATH_PATTERNS + quirks.BUNDLER_SUBPATH_PATTERNS
        return any(re.search(pattern, subpath) for pattern in patterns)

    def _is_remapped(self, first_part: str) -> bool:
        """These two fields of the manifest swap one path for another."""
        remapped_paths = [*table(self._manifest.get("browser")), *table(self._manifest.get("react-native"))]
        return any(first_part in path for path in remapped_paths)

    def _is_declared_in_typings(self, first_part: str) -> bool:
        """A build plugin's virtual module has no file, but its types say `declare module`."""
        typings = [name for name in files.names_in(self._folder) if name.endswith(".d.ts")]
        for name in [string(self._manifest.get("types")), *typings[:_MOST_TYPINGS]]:
            text = files.peek(f"{self._folder}/{name}", _LARGEST_TYPINGS)
            if f"module '{self._name}/{first_part}" in text or f'module "{self._name}/{first_part}' in text:
                return True
        return False

    def _advice(self) -> str:
        by_subpath = subpath_table(self._exports)
        exported = [key[2:] for key, target in by_subpath.items() if target and key not in (".", "./package.json")]
        if self._exports and not self._mapped_paths:
            advice = spelling_advice(self._subpath, exported)
        else:
            stems = self._stems_beside([self._subpath, *self._mapped_paths])
            advice = spelling_advice(os.path.basename(self._subpath), stems)
        if advice or not self._exports:
            return advice
        importable = [self._name] if by_subpath.get(".") else []
        importable += [f"{self._name}/{path}" for path in exported]
        if len(exported) <= _MOST_EXPORTS_LISTED:
            return f"It exports only {', '.join(importable)}."
        return f"It exports {', '.join(importable[:_MOST_EXPORTS_LISTED])} and more."

    def _stems_beside(self, paths: list[str]) -> set[str]:
        stems = set()
        for path in paths:
            for name in files.names_in(f"{self._folder}/{os.path.dirname(path)}"):
                stems.add(name.partition(".")[0])
        return stems
