"""The typed model: what one file binds, how that is stored, and what a name may turn out to stand for."""

from __future__ import annotations

import marshal
from enum import Enum
from functools import cached_property

from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Protocol

    # A dotted name as the file itself writes it, in words. None stands for any other expression.
    Dotted = tuple[str, ...] | None
    Encoded = tuple[Any, ...]


# What one file binds. A binding is one statement's way of giving a name its value.


class Value:
    """A binding to anything that is not followed further."""


class Imported(Struct):
    module: str
    names: tuple[str, ...]  # none for `import module`, and one for `from module import name`


class Alias(Struct):
    """`name = other.name`"""

    dotted: Dotted
    line: int = 0


class DecoratorEffect(Enum):
    """What a function gives back when it is used as a decorator, or called to make one."""

    SAME_OBJECT = "same"  # at most with a new label, such as `__doc__`
    CHANGED_OBJECT = "changed"  # the same object, which it may have changed
    UNKNOWN = "unknown"


class Function(Struct):
    name: str
    keywords: tuple[str, ...]
    takes_any_keyword: bool
    parameters: str  # as shown in a message, without annotations and defaults
    decorators: tuple[Dotted, ...] = ()
    positional: tuple[str, ...] = ()  # the parameters that can be given by position, with `self`
    takes_any_positional: bool = False
    required: tuple[str, ...] = ()
    line: int = 0  # of the `def`
    end_line: int = 0
    first_line: int = 0  # of its decorators
    is_method: bool = False  # it is defined in the body of a class
    deprecation: str | None = None  # the package's advice, which may be empty
    as_decorator: DecoratorEffect = DecoratorEffect.UNKNOWN


class Class(Struct):
    names: Namespace
    bases: tuple[Dotted, ...]
    decorators: tuple[Dotted, ...]
    metaclasses: tuple[Dotted, ...]  # none, or what `metaclass=` or `**options` names
    annotated: tuple[str, ...]  # its fields, if it is a dataclass or a named tuple
    is_open: bool  # code may give it names that its body does not
    name: str = ""
    line: int = 0  # of the `class`
    end_line: int = 0
    first_line: int = 0  # of its decorators
    deprecation: str | None = None  # the package's advice, which may be empty


class Outline(Struct):
    """The names that one file binds, on any path through it."""

    names: Namespace
    star_imports: list[str]
    exported: list[str] | None  # `__all__`, if it is a literal
    has_all: bool
    possible_names: set[str]  # only named for type checkers, or in `__all__`
    is_open: bool  # code may give it names that are not listed here
    makes_modules: bool  # code may give it submodules that are not files
    helpers: tuple[str, ...]  # the first words of what it calls, or decorates with, as it loads
    fills_callers: bool  # its functions may write into the modules that call them
    typed_imports: Namespace  # what a lazy module tells type checkers that it will import
    deprecation: str | None = None  # the advice in the warning that it gives as it loads
    refusal: str | None = None  # the message of the error that it raises as it loads


class GetattrResult(Struct):
    """What a module's `__getattr__` does with one name. With no places and no other values, it surely raises."""

    places: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each a module, and the names that lead on from it
    may_give_others: bool = False
    deprecation: str | None = None  # the advice in the warning that it always gives
    refusal: str = ""  # what its error says, beyond that there is no such name


# How that is stored. The cache takes plain data only.


class Namespace:
    """Each name's bindings. They are held encoded, since a hook asks for a few of a module's hundreds of names."""

    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        self._decoded: dict[str, list[Binding]] = {}

    @classmethod
    def of(cls, bindings_by_name: dict[str, list[Binding]]) -> Namespace:
        return cls(marshal.dumps({name: _encode_bindings(bindings) for name, bindings in bindings_by_name.items()}))

    @cached_property
    def _encoded(self) -> dict[str, list[Encoded]]:
        """Unpacked on first need. Nothing is asked of most classes, nor of most modules behind a star import."""
        encoded: dict[str, list[Encoded]] = marshal.loads(self.packed)
        return encoded

    def __contains__(self, name: str) -> bool:
        return name in self._encoded

    def __iter__(self) -> Iterator[str]:
        return iter(self._encoded)

    def __getitem__(self, name: str) -> list[Binding]:
        """Empty for a name that is not bound."""
        if name not in self._decoded:
            self._decoded[name] = _decode_bindings(self._encoded.get(name, []))
        return self._decoded[name]


def encode_outline(outline: Outline) -> dict[str, Any]:
    return {**outline.fields(), "names": outline.names.packed, "typed_imports": outline.typed_imports.packed}


def decode_outline(encoded: dict[str, Any]) -> Outline:
    decoded = {"names": Namespace(encoded["names"]), "typed_imports": Namespace(encoded["typed_imports"])}
    return Outline(**{**encoded, **decoded})


def _encode_bindings(bindings: list[Binding]) -> list[Encoded]:
    return [_encode_binding(binding) for binding in bindings]


def _decode_bindings(encoded: list[Encoded]) -> list[Binding]:
    return [_decode_binding(*binding) for binding in encoded]


def _encode_binding(binding: Binding) -> Encoded:
    """Its kind, and then its fields in order."""
    if isinstance(binding, Imported):
        return ("imported", *binding.values())
    if isinstance(binding, Alias):
        return ("alias", *binding.values())
    if isinstance(binding, Function):
        *plain_fields, as_decorator = binding.values()
        return ("function", *plain_fields, as_decorator.value)
    if isinstance(binding, Class):
        names, *plain_fields = binding.values()
        return ("class", names.packed, *plain_fields)
    return ("value",)


def _decode_binding(kind: str, *fields: Any) -> Binding:
    if kind == "imported":
        return Imported(*fields)
    if kind == "alias":
        return Alias(*fields)
    if kind == "function":
        values: list[Any] = [*fields[:-1], DecoratorEffect(fields[-1])]
        return Function(*values)
    if kind == "class":
        names, *plain_fields = fields
        return Class(Namespace(names), *plain_fields)
    return Value()


# What a name may stand for once imports and aliases have been followed: a target.


class Module(Struct):
    """A module on disk. All but its name are paths."""

    name: str
    source: str | None = None
    stub: str | None = None
    binary: str | None = None
    folder: str | None = None  # of its submodules

    @property
    def has_code(self) -> bool:
        return bool(self.source or self.binary)

    @property
    def has_files(self) -> bool:
        """False for a namespace package, to which any distribution may add."""
        return bool(self.source or self.binary or self.stub)


class ModuleFile(Struct):
    """A module's source or its stub."""

    module: Module
    path: str

    @property
    def is_stub(self) -> bool:
        return self.path.endswith(".pyi")


class DefinedFunction(Struct):
    file: ModuleFile
    definition: Function
    owner: DefinedClass | None = None  # the class through which it was reached, which may have inherited it
    member: str = ""  # its name in that class


class DefinedClass(Struct):
    file: ModuleFile
    definition: Class


class StandardName(Struct):
    """Something in the standard library, which is not read."""

    dotted: str


class Unresolved(Enum):
    OPAQUE = "it is there, and nothing more is known"
    UNKNOWN = "it may be there"
    NOT_IN_BINARY = "it may be there, though the binary that would give it never spells it"


if TYPE_CHECKING:
    Binding = Value | Imported | Alias | Function | Class
    Target = Module | DefinedFunction | DefinedClass | StandardName | Unresolved

    class Resolver(Protocol):
        """What the rules for classes need of `lookup.Lookup`, which in turn calls them."""

        def attribute(self, owner: Target, name: str) -> list[Target]: ...

        def resolve_name(self, file: ModuleFile, dotted: Dotted) -> list[Target]: ...

        def resolve_bindings(self, file: ModuleFile, bindings: list[Binding]) -> list[Target]: ...


# Calls.


class CallShape(Struct):
    """The arguments of a call, without their values."""

    positional: int  # not counting `*items`
    keywords: tuple[str, ...] = ()
    has_star: bool = False
    has_double_star: bool = False


class Accepted(Struct):
    """All the keywords that a call may have."""

    keywords: tuple[str, ...] = ()
    possible: tuple[str, ...] = ()  # words that a decorator spells, and so may take for itself
    binaries: tuple[str, ...] = ()  # known only by their stubs, so they may take any keyword that they spell
    parameters: str = ""  # as shown in a message
    hints: tuple[tuple[str, str], ...] = ()  # keywords that it once took, each with the package's advice

    @classmethod
    def by_any_of(cls, parts: list[Accepted]) -> Accepted:
        keywords: list[str] = []
        possible: list[str] = []
        binaries: list[str] = []
        hints: list[tuple[str, str]] = []
        for part in parts:
            hints += part.hints
            keywords += part.keywords
            possible += part.possible
            binaries += part.binaries
        parameters = max((part.parameters for part in parts), key=len)
        return cls(tuple(dict.fromkeys(keywords)), tuple(possible), tuple(binaries), parameters, tuple(hints))


def is_certain(target: Target) -> bool:
    """Whether it was seen to exist."""
    return target is Unresolved.OPAQUE or isinstance(target, Module | DefinedFunction | DefinedClass)
