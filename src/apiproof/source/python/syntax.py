"""What the Python scanners share: how an import is spelled, and small questions about a syntax tree."""

from __future__ import annotations

import _ast as ast  # the `ast` module adds only helpers, and a millisecond

from apiproof.source.imports import Import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from typing import Any

LOADERS = ("import_module", "__import__")  # functions that import the module named by a string


def plain_import(module: str, alias: str | None, line: int, type_only: bool) -> Import:
    """`import a.b` binds `a`, and `import a.b as c` binds `c`."""
    return Import(module, line, (alias or module.partition(".")[0],), type_only)


def from_import(module: str, names_and_aliases: list[tuple[str, str | None]], line: int, type_only: bool) -> Import:
    members = []
    bound = []
    for name, alias in names_and_aliases:
        if name != "*":
            members.append(name)
            bound.append(alias or name)
    return Import(module, line, tuple(bound), type_only, tuple(members))


def is_module_name(text: str) -> bool:
    """A later part may start with a digit, since `import_module` takes names like app.migrations.0001_initial."""
    first, *rest = text.lstrip(".").split(".")
    return first.isidentifier() and all(part and f"_{part}".isidentifier() for part in rest)


def children(node: Any) -> list[Any]:
    """The nodes directly inside this one, without markers such as `Load` and `Add`."""
    nodes: list[Any] = []
    for field in node._fields:
        value = getattr(node, field, None)
        if type(value) is list:
            for item in value:
                if isinstance(item, ast.AST):
                    nodes.append(item)
        elif getattr(value, "_fields", None):
            nodes.append(value)
    return nodes


def names_in(expression: Any) -> list[str]:
    """Every variable and attribute that the expression mentions, in no particular order."""
    names = []
    pending = [expression]
    while pending:
        node = pending.pop()
        kind = type(node)
        if kind is ast.Name:
            names.append(node.id)
        elif kind is ast.Attribute:
            names.append(node.attr)
            pending.append(node.value)
        elif kind is not ast.Constant:
            pending += children(node)
    return names


def last_name(node: Any) -> str:
    """The `c` of `c` or of `a.b.c`. Empty for any other node."""
    if type(node) is ast.Name:
        return node.id
    if type(node) is ast.Attribute:
        return node.attr
    return ""


def split_attributes(node: Any) -> tuple[Any, list[Any]]:
    """For `f().b.c`, the node of `f()`, and the nodes of `.b` and `.c` in that order."""
    attributes = []
    while type(node) is ast.Attribute:
        attributes.append(node)
        node = node.value
    attributes.reverse()
    return node, attributes


def is_string(node: Any) -> bool:
    return type(node) is ast.Constant and isinstance(node.value, str)


def lines_mentioning(lines: list[str], words: Iterable[str]) -> list[int]:
    """The numbers of the lines that hold any of the words, even inside a longer word."""
    numbers = []
    for number, line in enumerate(lines, 1):
        for word in words:
            if word in line:
                numbers.append(number)
                break
    return numbers


class MarkedLines:
    """The lines that matter to a search, so that it can pass over the nodes that lie elsewhere."""

    def __init__(self, numbers: Collection[int]) -> None:
        self._marks = bytearray(max(numbers, default=0) + 1)
        for number in numbers:
            self._marks[number] = 1

    def may_be_in(self, node: Any) -> bool:
        if not hasattr(node, "lineno"):
            return True
        first_line = node.lineno
        if getattr(node, "decorator_list", None):
            first_line = node.decorator_list[0].lineno
        return self._marks.find(1, first_line, node.end_lineno + 1) >= 0
