"""Whether a function or a class can be called with a keyword."""

from __future__ import annotations

from apiproof.calls.python import definitions
from apiproof.calls.python.model import DefinedClass, DefinedFunction, Function, Module, StandardName
from apiproof.calls.python.modules import binary_may_spell
from apiproof.calls.verdict import PRESENT, UNKNOWN, Fault, FaultKind, Verdict, spelling_advice
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.lookup import Lookup
    from apiproof.calls.python.model import Resolver, Target
    from apiproof.source.reference import Reference


class _UnknownSignature(Exception):
    """The call may take any keyword."""


class CallShape(Struct):
    """The arguments of a call, without their values."""

    positional: int  # not counting `*items`
    keywords: tuple[str, ...] = ()
    has_star: bool = False
    has_double_star: bool = False


def call_fault(
    lookup: Lookup, callees: list[Target], shape: CallShape, shown_name: str, *, is_bound: bool
) -> Fault | None:
    """None unless every signature surely refuses the call. `is_bound` says that it is made through an instance."""
    for keyword in shape.keywords:
        if fault := _keyword_verdict(lookup, callees, keyword, shown_name).fault:
            return fault
    return None


def methods_of(lookup: Lookup, cls: DefinedClass, name: str) -> list[Target] | None:
    """What `instance.name` is. None if that cannot be told."""
    targets = lookup.attribute(cls, name)
    if targets and all(isinstance(target, DefinedFunction) for target in targets):
        return targets
    return None


def keyword_verdict(resolver: Resolver, use: Reference, callees: list[Target]) -> Verdict:
    return _keyword_verdict(resolver, callees, use.keyword, use.dotted)


def _keyword_verdict(resolver: Resolver, callees: list[Target], keyword: str, shown_name: str) -> Verdict:
    """The keyword is missing only if no overload and no branch of any callee takes it."""
    signatures: list[Function] = []
    try:
        for callee in callees:
            signatures += _signatures(resolver, callee)
    except _UnknownSignature:
        return UNKNOWN
    if not signatures or "__" in keyword:  # a class mangles such names
        return UNKNOWN
    if any(keyword in signature.keywords for signature in signatures):
        return PRESENT
    if any(_stub_may_omit(callee, keyword) for callee in callees):
        return UNKNOWN
    description = f"{shown_name}() takes no keyword {keyword}"
    return Verdict.missing(FaultKind.NO_KEYWORD, keyword, description, _advice(keyword, signatures))


def _stub_may_omit(callee: Target, keyword: str) -> bool:
    if not isinstance(callee, DefinedFunction | DefinedClass) or not callee.file.is_stub:
        return False
    binary = callee.file.module.binary
    return binary is None or binary_may_spell(binary, keyword)


def _advice(keyword: str, signatures: list[Function]) -> str:
    accepted: set[str] = set()
    for signature in signatures:
        accepted.update(signature.keywords)
    spelling = spelling_advice(keyword, accepted - {"self", "cls"})
    longest = max((signature.parameters for signature in signatures), key=len)
    return f"{spelling} It takes ({longest})".strip()


def _signatures(resolver: Resolver, callee: Target) -> list[Function]:
    if isinstance(callee, Module):
        return []  # a submodule that has the same name as the function in it
    if isinstance(callee, DefinedClass):
        return _constructors(resolver, callee)
    if not isinstance(callee, DefinedFunction):
        raise _UnknownSignature
    if callee.definition.takes_any_keyword or not definitions.is_plain_function(resolver, callee):
        raise _UnknownSignature
    return [callee.definition]


def _constructors(resolver: Resolver, cls: DefinedClass) -> list[Function]:
    if not definitions.is_plain_class(resolver, cls) or definitions.may_be_changed_by_a_base(resolver, cls):
        raise _UnknownSignature
    # The standard library's constructors are not read. A `__new__` that we can read gets every keyword too, so it
    # bounds them all. Without one, an `__init__` from the standard library may take anything.
    new = _methods(resolver, cls, "__new__", ignore_standard_bases=True)
    init = _methods(resolver, cls, "__init__", ignore_standard_bases=bool(new))
    return init + new


def _methods(resolver: Resolver, cls: DefinedClass, name: str, *, ignore_standard_bases: bool) -> list[Function]:
    """The class's own method of that name, or else those of all its bases."""
    if name in cls.definition.names:
        return _own_methods(resolver, cls, name)
    bases = definitions.bases_of(resolver, cls)
    if name == "__init__":
        if _is_dataclass(resolver, cls) or bases == [StandardName("typing.NamedTuple")]:
            # A dataclass that says `init=False` keeps the inherited one.
            return [_generated_init(resolver, cls), *_inherited(resolver, bases, name, ignore_standard_bases=True)]
        if cls.definition.is_open:
            raise _UnknownSignature
    for base in bases:
        is_enum = definitions.standard_name(base).startswith("enum.")  # its metaclass takes the call
        if is_enum or not (isinstance(base, DefinedClass) or ignore_standard_bases):
            raise _UnknownSignature
    return _inherited(resolver, bases, name, ignore_standard_bases=ignore_standard_bases)


def _own_methods(resolver: Resolver, cls: DefinedClass, name: str) -> list[Function]:
    methods = []
    for binding in cls.definition.names[name]:
        if not isinstance(binding, Function):
            raise _UnknownSignature
        methods += _signatures(resolver, DefinedFunction(cls.file, binding))
    return methods


def _inherited(resolver: Resolver, bases: list[Target], name: str, *, ignore_standard_bases: bool) -> list[Function]:
    methods = []
    for base in bases:
        if isinstance(base, DefinedClass):
            methods += _methods(resolver, base, name, ignore_standard_bases=ignore_standard_bases)
    return methods


def _is_dataclass(resolver: Resolver, cls: DefinedClass) -> bool:
    decorators = definitions.resolve_names(resolver, cls.file, cls.definition.decorators)
    return StandardName(definitions.DATACLASS) in decorators


def _generated_init(resolver: Resolver, cls: DefinedClass) -> Function:
    fields = tuple(dict.fromkeys(_fields(resolver, cls)))
    return Function(
        keywords=fields,
        takes_any_keyword=False,
        parameters=", ".join(fields),
        takes_any_positional=True,
    )


def _fields(resolver: Resolver, cls: DefinedClass) -> list[str]:
    fields = []
    for base in definitions.bases_of(resolver, cls):
        if isinstance(base, DefinedClass):
            fields += _fields(resolver, base)
    return [*fields, *cls.definition.annotated]
