"""Small questions about syntax trees."""

from __future__ import annotations

import ast
from collections.abc import Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def dotted(node: ast.AST) -> tuple[str, ...] | None:
    if isinstance(node, ast.Attribute):
        base = dotted(node.value)
        return base and (*base, node.attr)
    return (node.id,) if isinstance(node, ast.Name) else None


def text_of(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def strings(node: ast.AST) -> list[str] | None:
    """The items or keys of a literal collection of strings."""
    if isinstance(node, ast.Call) and dotted(node.func) in (("set",), ("frozenset",), ("sorted",)) and node.args:
        return strings(node.args[0])
    items = node.keys if isinstance(node, ast.Dict) else getattr(node, "elts", None)
    found = [text for item in items or () if (text := text_of(item)) is not None]
    return found if items is not None and len(found) == len(items) else None


def in_scope(definition: ast.AST) -> Iterator[ast.AST]:
    """The nodes in it, less the insides of the functions and classes that it defines."""
    nodes = list(ast.iter_child_nodes(definition))
    for node in nodes:
        yield node
        if not isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.Lambda)):
            nodes += ast.iter_child_nodes(node)
