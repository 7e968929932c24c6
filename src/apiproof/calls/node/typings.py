"""Whether a package's typings may declare a name. If so, it may be a type, a macro, or added at run time."""

from __future__ import annotations

import os
import re

from apiproof.calls.node.entries import all_targets, export_for, find_package
from apiproof.calls.node.lookup import Lookup, OutOfTime
from apiproof.packages.node import specifiers
from apiproof.source.javascript.lexer import COMMENT, STRING
from apiproof.source.reference import IMPORT
from apiproof.support.cache import Inputs, cached
from apiproof.support.documents import string, strings, table
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.node.shape import Row

_SUFFIXES = (".d.ts", ".d.mts", ".d.cts", ".ts", ".mts", ".tsx")
_MOST_FILES = 5000
_DECLARED = r"\b(?:interface|type|class|function|const|let|var|enum|namespace|module|import|\*\s*as)\s+(?=([\w$]+))"
_LISTED = r"\bexport\s*(?:type\s*)?\{([^{}]*)\}|\bexport\s+(?:declare\s+)?(?:const|let|var)\b([^;\n]*,[^;\n]*)"
_STAR = r"""\bexport\s*(?:type\s*)?\*\s*from\s*['"]([^'"\n]+)"""
_IMPORTED = r"""\b(?:from|import|require)[\s(]*['"]([^'"\n]+)"""
_LOOSE = r"""\bexport\s*=|\bdeclare\s+module\s*['"]"""


class Declarations(Struct):
    exported: set[str]  # at least those
    words: set[str]
    stars: list[str]
    imports: list[str]
    is_loose: bool  # by `export =` or `declare module`, any of its words may be an export


class Typings:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._declarations: dict[str, Declarations] = {}

    def files_for(self, specifier: str, folder: str) -> list[str]:
        """The package's own, and those in @types, as seen from the folder."""
        name = specifiers.package_name(specifier)
        if not name:
            return []
        paths = []
        for holder in (name, "@types/" + name.removeprefix("@").replace("/", "__")):
            if package := find_package(holder, folder):
                paths += self._files_in(package, specifier[len(name) + 1 :])
        return list(dict.fromkeys(paths))

    def _files_in(self, package: str, subpath: str) -> list[str]:
        entries = self._lookup.entries
        manifest = entries.manifest(package)
        targets = [*all_targets(export_for(manifest.get("exports"), subpath)), subpath or "index"]
        own_manifest = entries.manifest(f"{package}/{subpath}") if subpath else manifest
        for field in ("types", "typings"):
            if target := string(own_manifest.get(field)):
                targets.append(os.path.join(subpath, target))
        for paths in table(manifest.get("typesVersions")).values():
            patterns = {f"./{pattern}": strings(places) for pattern, places in table(paths).items()}
            for target in list(targets[-3:]):
                targets += all_targets(export_for(patterns, os.path.normpath(target)))
        found = []
        for path in [*(f"{package}/{target}" for target in targets), *entries.of_package(package, subpath, IMPORT)]:
            found += _typings_at(path)
        return found

    def may_declare(self, paths: list[str], name: str, *, as_member: bool) -> bool:
        pending = [(path, as_member) for path in paths]
        seen = set(pending)
        while pending:
            path, is_loose = pending.pop()
            declarations = self._read(path)
            if name in declarations.exported and (name != "default" or path in paths):
                return True
            is_loose = (is_loose or declarations.is_loose) and name != "default"
            if (is_loose and name in declarations.words) or len(seen) > _MOST_FILES:
                return True
            for specifier in declarations.imports if is_loose else declarations.stars:
                targets = self._imported(path, specifier)
                if not targets and specifier in declarations.stars:
                    return name != "default"
                new = {(target, is_loose and specifier.startswith(".")) for target in targets} - seen
                seen.update(new)
                pending += sorted(new, key=lambda place: name in place[0])
        return False

    def _imported(self, importer: str, specifier: str) -> list[str]:
        if specifier.startswith("."):
            return _typings_at(f"{os.path.dirname(importer)}/{specifier}")
        return self.files_for(specifier, os.path.dirname(importer))

    def _read(self, path: str) -> Declarations:
        if path not in self._declarations:
            if not self._lookup.budget.allows(0):
                raise OutOfTime
            self._declarations[path] = Declarations(*cached("node-typings", path, lambda inputs: _read(path, inputs)))
        return self._declarations[path]


def _typings_at(path: str) -> list[str]:
    path = os.path.normpath(path)
    if path.endswith(_SUFFIXES) and os.path.isfile(path):
        return [path]
    stem, suffix = os.path.splitext(path)
    for start in (stem if suffix in (".js", ".mjs", ".cjs", ".jsx", ".ts") else path, f"{path}/index"):
        if paths := [start + ending for ending in _SUFFIXES if os.path.isfile(start + ending)]:
            return paths
    return []


def _read(path: str, inputs: Inputs) -> Row:
    text = inputs.text(path)
    references = [f"./{target}" for target in re.findall(r"""<reference\s+path=['"]([^'"\n]+)""", text)]
    code = re.sub(rf"({STRING})|{COMMENT}", lambda match: match[1] or " ", text)
    exported = set(re.findall(_DECLARED, code))
    for listed, variables in re.findall(_LISTED, code):
        exported.update(re.findall(r"([\w$]+)\s*(?:,|\Z)", listed), re.findall(r"[\w$]+", variables))
    if re.search(r"\bexport\s*(?:default\b|=)", code):
        exported.add("default")
    is_loose = bool(references or re.search(_LOOSE, code))
    imports = list(dict.fromkeys(re.findall(_IMPORTED, code) + references))
    return Declarations(exported, set(re.findall(r"[\w$]+", code)), re.findall(_STAR, code), imports, is_loose).values()
