"""The imports in Python code, by `ast`."""

from __future__ import annotations

import _ast as ast  # the `ast` module adds only helpers, and a millisecond
import sys
import warnings
from bisect import bisect_left, bisect_right

from apiproof.source.imports import Import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

LOADERS = ("import_module", "__import__")
# Parsing costs about a second and 200 MB per megabyte. Python 3.10 also crashes on a very long chain of operators.
_PARSED_UP_TO = 256 * 1024 if sys.version_info >= (3, 11) else 64 * 1024
_MOST_BRACES = 10_000  # before 3.12, parsing one f-string takes time that grows with the square of its fields
_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_kept: list[tuple[str, Any]] = []


def scan(text: str) -> list[Import]:
    if "import" not in text:
        return []
    tree = parse(text)
    if tree is None:
        from apiproof.source.python import tolerant as python_tolerant

        return python_tolerant.scan(text)
    found = list(_statements(tree))
    if any(loader in text for loader in LOADERS):
        found += list(_loads(tree, text, found))
    return sorted(found, key=lambda item: item.line)


def plain_import(name: str, alias: str | None, line: int, type_only: bool) -> Import:
    return Import(name, line, (alias or name.partition(".")[0],), type_only)


def from_import(module: str, names: list[tuple[str, str | None]], line: int, type_only: bool) -> Import:
    names = [pair for pair in names if pair[0] != "*"]
    return Import(module, line, tuple(alias or name for name, alias in names), type_only, tuple(n for n, _ in names))


def is_module_name(text: str) -> bool:
    """`import_module` also takes names such as app.migrations.0001_initial."""
    first, *rest = text.lstrip(".").split(".")
    return first.isidentifier() and all(part and f"_{part}".isidentifier() for part in rest)


def parse(text: str) -> Any:
    """None if it does not parse, or would take too long. The last two trees are kept: a file before and after."""
    global _kept
    found = next((pair for pair in _kept if pair[0] == text), None) or (text, _parse(text))
    _kept = [found, *(pair for pair in _kept if pair is not found)][:2]
    return found[1]


def _parse(text: str) -> Any:
    if len(text) > _PARSED_UP_TO or text.count("{") > _MOST_BRACES:
        return None
    warnings.filterwarnings("ignore", module="<source>")
    try:
        return compile(text, "<source>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _statements(tree: Any) -> Iterator[Import]:
    """Imports are statements, so expressions, which are most of the tree, are not visited."""
    blocks = [(tree.body, False)]
    while blocks:
        block, type_only = blocks.pop()
        for node in block:
            kind = type(node)
            if kind is ast.Import:
                yield from (plain_import(name.name, name.asname, node.lineno, type_only) for name in node.names)
            elif kind is ast.ImportFrom:
                names = [(name.name, name.asname) for name in node.names]
                yield from_import("." * node.level + (node.module or ""), names, node.lineno, type_only)
            elif kind is ast.If:
                negated = type(node.test) is ast.UnaryOp and type(node.test.op) is ast.Not
                blocks.append((node.body, type_only or needs_type_checking(node.test)))
                blocks.append((node.orelse, type_only or (negated and needs_type_checking(node.test.operand))))
            elif hasattr(node, "body") or hasattr(node, "cases"):
                blocks += [(getattr(node, field), type_only) for field in _BLOCKS if hasattr(node, field)]


def needs_type_checking(test: Any) -> bool:
    terms = test.values if type(test) is ast.BoolOp and type(test.op) is ast.And else [test]
    return any(_last_name(term) == "TYPE_CHECKING" for term in terms)


def _last_name(node: Any) -> str | None:
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _loads(tree: Any, text: str, statements: list[Import]) -> Iterator[Import]:
    """Calls of `import_module` or `__import__` with a literal name. Only nodes around such a word are visited."""
    renamed = (pair for item in statements for pair in zip(item.members, item.bound, strict=False))
    loaders = {*LOADERS, *(alias for name, alias in renamed if name in LOADERS)}
    lines = [number for number, line in enumerate(text.split("\n"), 1) if any(name in line for name in loaders)]
    nodes = [tree]
    for node in nodes:
        if type(node) is ast.Call and _last_name(node.func) in loaders:
            name = next(iter(node.args or [word.value for word in node.keywords if word.arg == "name"]), None)
            if type(name) is ast.Constant and isinstance(name.value, str) and is_module_name(name.value):
                yield Import(name.value, node.lineno)
        for value in vars(node).values():
            children = value if type(value) is list else [value]
            nodes += [child for child in children if isinstance(child, ast.AST) and _spans_one(child, lines)]


def _spans_one(node: Any, lines: list[int]) -> bool:
    if not hasattr(node, "lineno") or getattr(node, "decorator_list", None):
        return True
    return bisect_left(lines, node.lineno) < bisect_right(lines, node.end_lineno)
