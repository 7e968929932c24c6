"""What an outline of a module holds. It is plain data, so that it can be cached."""

from __future__ import annotations

from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # A dotted name as the module itself would write it, or None for any other expression.
    Dotted = tuple[str, ...] | None
    # A name's bindings. Each is one of the kinds below, followed by its fields.
    Names = dict[str, list[tuple[Any, ...]]]

VALUE = "value"
IMPORTED = "imported"  # the module, and the names in it
ALIAS = "alias"  # a Dotted
FUNCTION = "function"  # a Function
CLASS = "class"  # a Class
SAME, CHANGED = "same", "changed"


class Function(Struct):
    keywords: tuple[str, ...]
    takes_any: bool
    shown: str  # its parameters, less annotations and defaults
    decorators: tuple[Dotted, ...]
    returns: str  # as a decorator, or a maker of one: the SAME object, the same one CHANGED, or neither


class Class(Struct):
    names: Names
    bases: tuple[Dotted, ...]
    decorators: tuple[Dotted, ...]
    metaclass: tuple[Dotted, ...]  # one or none
    annotated: tuple[str, ...]  # the fields, if it is a dataclass
    is_open: bool  # code may give it names that its body does not


class Outline(Struct):
    names: Names
    stars: list[str]
    exported: list[str] | None  # `__all__`, if it is a literal
    has_all: bool
    perhaps: set[str]  # named for type checkers, in `__all__` or by `__getattr__`
    is_open: bool  # code may give it names that are not listed here
    makes_modules: bool  # or submodules that are no files
    helpers: tuple[str, ...] = ()  # the first words of what it calls, or decorates with, as it loads
    fills_others: bool = False
    forwards: tuple[tuple[Any, ...], ...] = ()  # the bindings of what its `__getattr__` asks
