"""What is kept of the values in a proof's assertions, so that nothing has to run a second time."""

from __future__ import annotations

import ast
from typing import Tuple

Place = Tuple[int, int, int, int]  # where an expression starts and ends

_SCALARS = (type(None), bool, int, float, str, bytes)
_COLLECTIONS = (list, tuple, dict, set, frozenset)


class StandIn:
    """Takes the place of an object, which must be neither run again nor kept alive. It equals only itself."""

    def __init__(self, kind: type, is_true: bool = True, holds_anything: bool = False) -> None:
        self.kind = kind
        self._is_true = is_true
        self._holds_anything = holds_anything

    def __bool__(self) -> bool:
        return self._is_true

    def __contains__(self, item: object) -> bool:
        return self._holds_anything


class Unknown:
    """The kind of a value that was not seen."""


def snapshot(value: object) -> object:
    kind = type(value)
    is_mock_any = kind.__name__ == "_ANY"
    if any(kind is scalar for scalar in _SCALARS) or issubclass(kind, type) or is_mock_any:
        return value
    if any(kind is collection for collection in _COLLECTIONS):
        return StandIn(kind, is_true=bool(value))
    return StandIn(kind)


def kind_of(value: object) -> type:
    if isinstance(value, StandIn):
        return value.kind
    return type(value)


def place_of(node: ast.expr) -> Place:
    return node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0
