"""Names that TypeScript code imports from a package, and that are neither types nor values of it."""

from __future__ import annotations

import re

from apiproof.calls.problem import Problem
from apiproof.calls.tsc.checked_file import CheckedFile
from apiproof.calls.tsc.compiler import files_of
from apiproof.calls.tsc.shapes import ALIAS
from apiproof.calls.tsc.tree import Kind, Node
from apiproof.calls.verdict import Fault, FaultKind, spelling_advice
from apiproof.support import files

_TYPESCRIPT_SUFFIXES = (".ts", ".mts", ".cts", ".tsx")


def review(name_node: Node, file: CheckedFile) -> list[Problem]:
    """Plain JavaScript imports only values, which reading the package's entry judges better."""
    source = _source_of(name_node)
    if source is None or not file.path.endswith(_TYPESCRIPT_SUFFIXES):
        return []
    module = file.program.ask("getSymbolAtLocation", location=source.location)
    if module and module["flags"] & ALIAS:
        module = file.program.ask("getAliasedSymbol", symbol=module["reference"])
    paths = files_of(module or {})
    runtime = file.runtime_for(paths[0]) if paths else None
    if runtime is None:
        return []
    name = name_node.text
    exports = file.program.ask_list("getExportsOfModule", symbol=module["reference"])
    veto = file.veto(file.shapes.of_module(module, exports))
    if not exports or veto.is_augmented(name) or _has_unresolved_star(paths[0], file):
        return []
    if not _is_only_a_type(name_node) and veto.may_export(name):
        return []
    label = source.text.strip("'\"")
    advice = spelling_advice(name, [export["name"] for export in exports])
    about = label if source.kind == Kind.STRING else ""
    fault = Fault(FaultKind.NO_ATTRIBUTE, f"{label}.{name}", f"{label} exports no {name}", advice, about)
    return file.problem(name_node, runtime, fault)


def _source_of(name: Node) -> Node | None:
    """The `'kit'` of `import {name} from 'kit'`, or the `kit` of the type `kit.name`."""
    if name.parent.kind == Kind.QUALIFIED_NAME:
        return name.parent.children[0]
    for statement in name.ancestors():
        if statement.kind in (Kind.IMPORT, Kind.EXPORT):
            return next((child for child in statement.children if child.kind == Kind.STRING), None)
    return None


def _is_only_a_type(name: Node) -> bool:
    if name.parent.kind == Kind.QUALIFIED_NAME or name.parent.text.startswith("type "):
        return True
    return any(re.match(r"(?:im|ex)port\s+type\b", node.text) for node in name.ancestors() if node != name.tree.root)


def _has_unresolved_star(path: str, file: CheckedFile) -> bool:
    """After `export * from` a package that is not installed, or has no typings, any name may be there."""
    text = files.peek(path)
    for match in re.finditer(r"""(?m)^export (?:type )?\* from ['"]""", text):
        position = len(text[: match.end()].encode("utf-16-le", "replace")) // 2
        if not file.program.ask("getSymbolAtPosition", file=path, position=position):
            return True
    return False
