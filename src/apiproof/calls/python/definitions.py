"""Whether a function or class is at run time what its source says, and which members a class then has.

Decorators, metaclasses and `__init_subclass__` can each change anything about it.
"""

from __future__ import annotations

import builtins
import re

from apiproof.calls.python.model import (
    DecoratorEffect,
    DefinedClass,
    DefinedFunction,
    Function,
    StandardName,
    Unresolved,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from apiproof.calls.python.model import Dotted, ModuleFile, Resolver, Target
    from apiproof.calls.python.modules import Modules

DATACLASS = "dataclasses.dataclass"
_MOST_GENERATIONS = 15
_ENUMS = {"enum.Enum", "enum.IntEnum", "enum.StrEnum", "enum.Flag", "enum.IntFlag"}
# Of built-in types. The project's Python may be newer than ours.
_NEWER_MEMBERS = ("add_note", "is_integer", "from_number", "resize", "take_bytes", "name_from")
_EMPTY_BASES = {"builtins.object", "typing.Generic", "typing.Protocol", "abc.ABC"}
PLAIN_METACLASSES = {"builtins.type", "abc.ABCMeta"}
_PLAIN_DECORATORS = {
    "abc.abstractmethod",
    "builtins.classmethod",
    "builtins.staticmethod",
    "contextlib.asynccontextmanager",
    "contextlib.contextmanager",
    DATACLASS,
    "enum.unique",
    "functools.cache",
    "functools.lru_cache",
    "functools.total_ordering",
    "typing.deprecated",
    "typing.final",
    "typing.no_type_check",
    "typing.overload",
    "typing.override",
    "typing.runtime_checkable",
    "warnings.deprecated",
}


def class_member(resolver: Resolver, cls: DefinedClass, name: str) -> list[Target]:
    """What `cls.name` gets. Empty if it is surely missing."""
    targets = _member(resolver, cls, name)
    # Whether a hook replaces a method is only asked once a call seems wrong, so the method keeps its class.
    return [_as_method(target, cls, name) for target in targets]


def _as_method(target: Target, cls: DefinedClass, name: str) -> Target:
    return target.replace(owner=cls, member=name) if isinstance(target, DefinedFunction) else target


def _member(resolver: Resolver, cls: DefinedClass, name: str) -> list[Target]:
    own_targets = resolver.resolve_bindings(cls.file, cls.definition.names[name])
    if own_targets and all(isinstance(target, DefinedFunction) for target in own_targets):
        return own_targets
    # Private names are mangled, and special ones are added by the interpreter.
    is_predictable = is_plain_class(resolver, cls) and not cls.definition.is_open and not name.startswith("_")
    if own_targets:
        if is_predictable and not may_be_changed_by_a_base(resolver, cls):
            return own_targets
        return [Unresolved.OPAQUE]
    if not is_predictable:
        return [Unresolved.UNKNOWN]
    inherited: list[Target] = []
    for base in bases_of(resolver, cls):
        inherited += _inherited_member(resolver, base, name)
    if inherited:
        return inherited
    comes_from_metaclass = name in dir(type) or name == "register"  # ABCMeta's
    if comes_from_metaclass or cls.file.is_stub:  # a stub may leave out members, and whole base classes
        return [Unresolved.UNKNOWN]
    return []


def _inherited_member(resolver: Resolver, base: Target, name: str) -> list[Target]:
    if isinstance(base, DefinedClass):
        targets = resolver.attribute(base, name)
        is_method = bool(targets) and all(isinstance(target, DefinedFunction) for target in targets)
        return [Unresolved.UNKNOWN] if _has_subclass_hook(base) and not is_method else targets
    if surely_lacks(standard_name(base), name):
        return []
    return [Unresolved.UNKNOWN]


def surely_lacks(standard_class: str, name: str) -> bool:
    """Of the standard library's classes, only the members of enums and built-in types are known."""
    if standard_class in _ENUMS:
        return name not in ("name", "value", *dir(int), *dir(str), *_NEWER_MEMBERS)
    if standard_class.startswith("builtins."):
        built_in_type = getattr(builtins, standard_class.removeprefix("builtins."), None)
        return name not in dir(built_in_type) and name not in _NEWER_MEMBERS
    return False


def bases_of(resolver: Resolver, cls: DefinedClass) -> list[Target]:
    """Its direct bases, without those that give it no public members."""
    bases = resolve_names(resolver, cls.file, cls.definition.bases)
    return [base for base in bases if not is_empty_base(base)]


def is_empty_base(base: Target) -> bool:
    return standard_name(base) in _EMPTY_BASES


def may_be_set_on_instances(modules: Modules, classes: Sequence[Target], name: str) -> bool:
    """Whether an instance may have something else under the name of a method."""
    word = re.escape(name).encode()
    assignment = re.compile(rb"""\.%s *(?::[^=\n]+)?=(?!=)|setattr(?:__)?\([^,()]+, *['"]%s['"]""" % (word, word))
    for cls in classes:
        if not isinstance(cls, DefinedClass):
            continue
        if "__getattribute__" in cls.definition.names:
            return True
        source = modules.read(cls.file.path)
        for match in assignment.finditer(source):
            line = source.count(b"\n", 0, match.start()) + 1
            is_in_the_class = cls.definition.line <= line <= cls.definition.end_line
            if is_in_the_class or not source.endswith(b"self", 0, match.start()):  # elsewhere, `self` is another's
                return True
    return False


def may_be_changed_by_a_base(resolver: Resolver, cls: DefinedClass, generation: int = 0) -> bool:
    """Whether something that it inherits may replace the methods in its body."""
    for base in bases_of(resolver, cls):
        if isinstance(base, StandardName):
            continue
        if not isinstance(base, DefinedClass) or generation > _MOST_GENERATIONS:
            return True
        if _has_subclass_hook(base) or not is_plain_class(resolver, base):
            return True
        if may_be_changed_by_a_base(resolver, base, generation + 1):
            return True
    return False


def _has_subclass_hook(cls: DefinedClass) -> bool:
    return "__init_subclass__" in cls.definition.names


def is_plain_class(resolver: Resolver, cls: DefinedClass) -> bool:
    """Whether its own metaclass and decorators leave it as it is written."""
    for metaclass in resolve_names(resolver, cls.file, cls.definition.metaclasses):
        if standard_name(metaclass) not in PLAIN_METACLASSES:
            return False
    decorators = resolve_names(resolver, cls.file, cls.definition.decorators)
    return all(effect_of(decorator) is DecoratorEffect.SAME_OBJECT for decorator in decorators)


def is_plain_function(resolver: Resolver, function: DefinedFunction) -> bool:
    """Whether its decorators leave its parameters as they are. Setting attributes on a function does."""
    decorators = resolve_names(resolver, function.file, function.definition.decorators)
    return all(effect_of(decorator) is not DecoratorEffect.UNKNOWN for decorator in decorators)


def effect_of(decorator: Target) -> DecoratorEffect:
    if standard_name(decorator) in _PLAIN_DECORATORS:
        return DecoratorEffect.SAME_OBJECT
    if isinstance(decorator, DefinedFunction):
        return decorator.definition.as_decorator
    if isinstance(decorator, DefinedClass):
        for binding in decorator.definition.names["__call__"]:
            if isinstance(binding, Function):
                return binding.as_decorator
    return DecoratorEffect.UNKNOWN


def resolve_names(resolver: Resolver, file: ModuleFile, names: tuple[Dotted, ...]) -> list[Target]:
    targets: list[Target] = []
    for dotted in names:
        targets += resolver.resolve_name(file, dotted)
    return targets


def standard_name(target: Target) -> str:
    """Its dotted name in the standard library. Empty for anything else."""
    return target.dotted if isinstance(target, StandardName) else ""
