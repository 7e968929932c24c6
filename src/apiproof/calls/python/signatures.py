"""The keywords that a function or a class can be called with."""

from __future__ import annotations

from apiproof.calls.python.lookup import DATACLASS, Defined, Lookup, is_rewritten
from apiproof.calls.python.model import FUNCTION, Class, Function
from apiproof.calls.python.modules import Module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.lookup import Thing


class _Any(Exception):
    """It may take any keyword."""


def signatures(things: list[Thing], lookup: Lookup) -> list[Function] | None:
    """Those that a call may meet, overloads and branches included. None if there is no telling."""
    try:
        return [found for thing in things if not isinstance(thing, Module) for found in _of(thing, lookup)] or None
    except _Any:
        return None


def _of(thing: Thing, lookup: Lookup) -> list[Function]:
    if not isinstance(thing, Defined) or not lookup.is_plain(thing):
        raise _Any
    if isinstance(thing.form, Function):
        if thing.form.takes_any:
            raise _Any
        return [thing.form]
    if is_rewritten(lookup, thing):
        raise _Any
    makers = _method(thing, "__new__", lookup)
    return _method(thing, "__init__", lookup, strict=not makers) + makers


def _method(thing: Defined, name: str, lookup: Lookup, strict: bool = False) -> list[Function]:
    """With several bases, those of all of them. `strict` is whether one in the standard library may have it."""
    form = thing.form
    assert isinstance(form, Class)
    bases = lookup.bases(thing)
    if name in form.names:
        if any(binding[0] != FUNCTION for binding in form.names[name]):
            raise _Any
        own = (Defined(thing.module, thing.path, Function(*binding[1:])) for binding in form.names[name])
        return [found for each in own for found in _of(each, lookup)]
    if name == "__init__" and (_is_dataclass(thing, lookup) or bases == ["typing.NamedTuple"]):
        fields = tuple(dict.fromkeys(_fields(thing, lookup)))
        inherited = [it for base in bases if isinstance(base, Defined) for it in _method(base, name, lookup)]
        return [Function(fields, False, ", ".join(fields), (), ""), *inherited]  # it may say init=False
    if (form.is_open and name == "__init__") or any(
        isinstance(base, str) and (strict or base.startswith("enum.")) for base in bases
    ):
        raise _Any
    return [it for base in bases if isinstance(base, Defined) for it in _method(base, name, lookup, strict)]


def _is_dataclass(thing: Defined, lookup: Lookup) -> bool:
    return any(DATACLASS in lookup.named(thing, decorator) for decorator in thing.form.decorators)


def _fields(thing: Thing, lookup: Lookup) -> list[str]:
    if not isinstance(thing, Defined) or not isinstance(thing.form, Class):
        return []
    return [*(field for base in lookup.bases(thing) for field in _fields(base, lookup)), *thing.form.annotated]
