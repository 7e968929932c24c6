"""Whether an installed npm package exports or has a subpath, such as `uuid/v4`. Named exports are not checked."""

from __future__ import annotations

import os
import re

from apiproof.calls.verdict import PRESENT, UNKNOWN, FaultKind, Verdict, spelling_advice
from apiproof.packages.node import specifiers
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.documents import read_json, string, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.packages.package import Package
    from apiproof.packages.protocol import Environment
    from apiproof.source.reference import Reference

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


class NodeReader:
    def __init__(self) -> None:
        self._verdicts: dict[tuple[str, str], Verdict] = {}

    def verdict(self, use: Reference, package: Package, environment: Environment) -> Verdict:
        assert isinstance(environment, NodeEnvironment)
        specifier = specifiers.bare(use.module)
        if not specifier.startswith(f"{package.name}/") or environment.has_alias_for(specifier):
            return UNKNOWN
        folder = environment.installed_at(package.name)
        if not folder:
            return UNKNOWN
        if (folder, specifier) not in self._verdicts:
            subpath = specifier.removeprefix(f"{package.name}/").rstrip("/")
            self._verdicts[folder, specifier] = InstalledPackage(package.name, folder).verdict(subpath)
        return self._verdicts[folder, specifier]


class InstalledPackage:
    def __init__(self, name: str, folder: str) -> None:
        self._name = name
        self._folder = folder
        self._manifest = read_json(Inputs(), f"{folder}/package.json")
        exports = table(self._manifest.get("exports"))
        self._exports = {key: target for key, target in exports.items() if key.startswith("./")}

    def verdict(self, subpath: str) -> Verdict:
        """Bundlers ignore `exports` as they like, so a file counts even if it is not exported."""
        if self._exports.get(f"./{subpath}") is not None:
            return PRESENT
        mapped_paths = self._paths_by_pattern(subpath)
        if any(self._has_file(path) for path in [subpath, *mapped_paths]):
            return PRESENT
        if not self._manifest or self._may_exist_without_a_file(subpath):
            return UNKNOWN
        description = f"it neither exports nor has {self._name}/{subpath}"
        return Verdict.missing(FaultKind.NO_SUBPATH, subpath, description, self._advice(subpath, mapped_paths))

    def _paths_by_pattern(self, subpath: str) -> list[str]:
        """Where the patterns in `exports` send it: `"./*": "./dist/*.js"`, or the older `"./": "./dist/"`."""
        paths = []
        for pattern, export in self._exports.items():
            wildcard = _wildcard_in(f"./{subpath}", pattern)
            if wildcard is not None:
                paths += [_fill_in(target, wildcard) for target in _targets(export)]
        return paths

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

    def _advice(self, subpath: str, mapped_paths: list[str]) -> str:
        exported = [key.removeprefix("./") for key, target in self._exports.items() if target]
        if "package.json" in exported:
            exported.remove("package.json")
        if self._exports and not any(mapped_paths):
            advice = spelling_advice(subpath, exported)
        else:
            advice = spelling_advice(os.path.basename(subpath), self._stems_beside([subpath, *mapped_paths]))
        if not advice and self._manifest.get("exports") and len(exported) <= _MOST_EXPORTS_LISTED:
            importable = [f"{self._name}/{path}" for path in exported]
            return f"It exports only {', '.join([self._name, *importable])}."
        return advice

    def _stems_beside(self, paths: list[str]) -> set[str]:
        stems = set()
        for path in paths:
            for name in files.names_in(f"{self._folder}/{os.path.dirname(path)}"):
                stems.add(name.partition(".")[0])
        return stems


def _wildcard_in(path: str, pattern: str) -> str | None:
    """What the pattern's `*` stands for in the path. None if it does not match, or is no pattern."""
    if pattern.endswith("/"):
        pattern += "*"
    before, star, after = pattern.partition("*")
    rest = path.removeprefix(before)
    if star and path.startswith(before) and rest.endswith(after):
        return rest.removesuffix(after)
    return None


def _fill_in(target: str, wildcard: str) -> str:
    if "*" in target:
        return target.replace("*", wildcard)
    if target.endswith("/"):
        return target + wildcard
    return target


def _targets(export: object) -> list[str]:
    """Every path in a value of `exports`, under whichever condition or fallback."""
    if isinstance(export, str):
        return [export]
    if isinstance(export, dict):
        export = list(export.values())
    targets = []
    if isinstance(export, list):
        for alternative in export:
            targets += _targets(alternative)
    return targets
