"""What reading a script tells about a value. The cache holds shapes as rows of plain data."""

from __future__ import annotations

from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    Row: TypeAlias = tuple[Any, ...]

OPAQUE = "opaque"  # it is there, and nothing more is known
NAMESPACE = "namespace"  # an object that cannot be added to
OBJECT = "object"
CLASS = "class"
STUB = "stub"  # a function that only throws. `source` is the function that made it, and `path` its arguments
LINK = "link"  # what `loader` gives for the specifier `source`, and then the members in `path`
INTEROP = "interop"  # what importing a CommonJS file gives


class Shape(Struct):
    kind: str
    members: dict[str, Row] = {}  # never changed
    stars: tuple[str, ...] = ()  # the specifiers of modules whose exports it has too
    is_open: bool = False  # it may have other members
    source: str = ""
    loader: str = ""
    path: tuple[str, ...] = ()


class Outline(Struct):
    is_esm: bool
    exports: list[Row]  # CommonJS may choose among several when it runs
    # Node finds the named exports of CommonJS without running it. These are at least what it finds, and follows.
    lexed_names: frozenset[str] = frozenset()
    lexed_stars: tuple[str, ...] | None = None  # None if the file was not read


OPAQUE_SHAPE = Shape(OPAQUE)
OPAQUE_ROW = OPAQUE_SHAPE.values()
NOT_UNDERSTOOD = Outline(False, [OPAQUE_ROW])
