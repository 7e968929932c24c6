"""The values that `evaluator` works with, besides plain strings, numbers and collections."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field
from typing import Any

from apiproof.calls.python.model import ModuleFile
from apiproof.calls.python.notices import GAP

_READING_METHODS: dict[type, tuple[str, ...]] = {
    str: ("startswith", "endswith", "lower", "upper", "split", "rsplit", "partition", "rpartition", "strip", "lstrip"),
    dict: ("get", "keys", "items", "values", "copy"),
    set: ("union", "copy"),
    list: ("copy", "index"),
}


@dataclass(eq=False)
class Anything:
    """A value that is only known at run time."""

    text: str = GAP  # as much as is known of it, if it is a message


@dataclass(frozen=True)
class Named:
    """A module or something in one, which is not looked at until it has to be."""

    module: str
    names: tuple[str, ...] = ()

    @property
    def dotted(self) -> str:
        return ".".join([self.module, *self.names])


@dataclass(frozen=True)
class Globals:
    """A module's `__dict__`."""

    module: str


@dataclass(frozen=True)
class StubLoader:
    """A `__getattr__` that imports what the module's stub imports."""

    file: ModuleFile


@dataclass(eq=False)
class Scope:
    file: ModuleFile
    outer: Scope | None = None
    variables: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Closure:
    function: ast.FunctionDef
    scope: Scope


@dataclass(eq=False)
class Method:
    """Of a string or a collection."""

    owner: Any
    name: str


class Spec:
    """A module's `__spec__`."""

    def __init__(self, file: ModuleFile) -> None:
        self.file = file


def is_known(value: Any) -> bool:
    """Whether it is plain data through and through, so that it can be compared."""
    if isinstance(value, dict):
        return is_known(list(value.items()))
    if isinstance(value, list | tuple | set):
        return all(is_known(item) for item in value)
    return value is None or isinstance(value, str | int | float)


def is_mutable(value: Any) -> bool:
    return isinstance(value, list | set | dict)


def items_of(value: Any) -> list[Any] | None:
    return list(value) if isinstance(value, list | tuple | set | dict) else None


def text_of(value: Any) -> str:
    if isinstance(value, Anything):
        return value.text
    return str(value) if value is None or isinstance(value, str | int) else GAP


def only_reads(owner: Any, method: str) -> bool:
    return method in _READING_METHODS.get(type(owner), ())


def truth_of(value: Any) -> bool | None:
    if isinstance(value, Closure):
        return True
    return bool(value) if is_mutable(value) or isinstance(value, tuple) or is_known(value) else None


def compare(operator: ast.cmpop, left: Any, right: Any) -> bool | Anything:
    is_negated = isinstance(operator, ast.NotIn | ast.NotEq | ast.IsNot)
    if isinstance(operator, ast.In | ast.NotIn):
        items = items_of(right)
        if isinstance(left, str) and isinstance(right, str):
            return (left in right) != is_negated
        if items is not None and is_known(left) and is_known(items):
            return (left in items) != is_negated
    elif isinstance(operator, ast.Is | ast.IsNot):
        if right is None and truth_of(left) is not None:
            return (left is None) != is_negated
    elif isinstance(operator, ast.Eq | ast.NotEq) and is_known(left) and is_known(right):
        return bool(left == right) != is_negated
    return Anything()


def combine(operator: ast.operator, left: Any, right: Any) -> Any:
    """`left + right` or `left | right`."""
    is_same_kind = type(left) is type(right)
    if isinstance(operator, ast.Add) and is_same_kind and isinstance(left, str | list | tuple):
        return left + right
    if isinstance(operator, ast.BitOr) and is_same_kind and isinstance(left, set | dict):
        return left | right
    if isinstance(operator, ast.Add) and (isinstance(left, str) or isinstance(right, str)):
        return Anything(text_of(left) + text_of(right))
    return Anything()


def parts_of(string: ast.JoinedStr) -> list[ast.expr]:
    """With the quotes of `!r` spelled out."""
    parts: list[ast.expr] = []
    for part in string.values:
        value = part.value if isinstance(part, ast.FormattedValue) else part
        if getattr(part, "format_spec", None):
            value = ast.Constant(...)
        quotes = [ast.Constant("'")] if getattr(part, "conversion", -1) == ord("r") else []
        parts += [*quotes, value, *quotes]
    return parts


def joined_text(pieces: list[Any]) -> str | Anything:
    text = "".join(text_of(piece) for piece in pieces)
    return text if all(isinstance(piece, str) for piece in pieces) else Anything(text)


def formatted(template: str, arguments: list[Any], keywords: dict[str, Any]) -> str | Anything:
    pieces: list[Any] = re.split(r"\{([^{}]*)\}", template)
    unnamed = iter(arguments)
    for index in range(1, len(pieces), 2):
        pieces[index] = keywords.get(pieces[index], Anything()) if pieces[index] else next(unnamed, Anything())
    return Anything() if "{{" in template else joined_text(pieces)
