"""Whether a function or a class takes a call's arguments. `keywords` and `arity` do the reading."""

from __future__ import annotations

from apiproof.calls.python.model import Accepted, CallShape, DefinedClass, DefinedFunction, Function, Module
from apiproof.calls.python.modules import binary_may_give
from apiproof.calls.verdict import PRESENT, UNKNOWN, Fault, FaultKind, Verdict, spelling_advice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from apiproof.calls.python.lookup import Lookup
    from apiproof.calls.python.model import Target

__all__ = ["CallShape", "call_fault", "keyword_verdict", "methods_of"]

_LONGEST_PARAMETERS = 120
_MOST_RELATED = 3


def call_fault(
    lookup: Lookup, callees: list[Target], shape: CallShape, shown_name: str, *, is_bound: bool
) -> Fault | None:
    """None unless every signature surely refuses the call. `is_bound` says that it is made through an instance."""
    from apiproof.calls.python.arity import refusal

    for keyword in shape.keywords:
        if fault := keyword_verdict(lookup, callees, keyword, shown_name).fault:
            return fault
    refused = refusal(lookup, callees, shape, is_bound=is_bound)
    if refused is None:
        return None
    complaint, function = refused
    advice = _parameters_advice(function.parameters)
    return Fault(FaultKind.BAD_ARGUMENTS, shown_name, f"{shown_name}() {complaint}", advice, about=shown_name)


def methods_of(lookup: Lookup, cls: DefinedClass, name: str) -> list[Target] | None:
    """What `instance.name` is. None if that cannot be told, or if it is not defined by a `def`."""
    from apiproof.calls.python import definitions, hierarchy
    from apiproof.calls.python.parsing import Unreadable

    try:
        order = hierarchy.resolution_order(lookup, cls)
        definer = hierarchy.definer_of(order, name)
        if definer is None or definitions.may_be_set_on_instances(lookup.modules, order, name):
            return None
        return [method.replace(owner=cls, member=name) for method in hierarchy.own_methods(definer, name)]
    except Unreadable:
        return None


def keyword_verdict(lookup: Lookup, callees: list[Target], keyword: str, shown_name: str) -> Verdict:
    """The keyword is missing only if no overload and no branch of any callee takes it."""
    if any(_names_the_keyword(callee, keyword) for callee in callees):
        return PRESENT
    accepted = _accepted_by_any(lookup, callees)
    if accepted is None or "__" in keyword:  # a class mangles such names
        return UNKNOWN
    if keyword in accepted.keywords:
        return PRESENT
    if keyword in accepted.possible or any(binary_may_give(binary, keyword) for binary in accepted.binaries):
        return UNKNOWN
    spelling = _near_keywords(keyword, set(accepted.keywords) - {"self", "cls"})
    advice = dict(accepted.hints).get(keyword) or f"{spelling} {_parameters_advice(accepted.parameters)}".strip()
    description = f"{shown_name}() takes no keyword {keyword}"
    return Verdict.missing(FaultKind.NO_KEYWORD, keyword, description, advice, about=shown_name)


def _names_the_keyword(callee: Target, keyword: str) -> bool:
    """This settles most uses from the outline alone."""
    if isinstance(callee, DefinedClass):
        constructors = callee.definition.names["__init__"]
        return any(isinstance(method, Function) and keyword in method.keywords for method in constructors)
    return isinstance(callee, DefinedFunction) and keyword in callee.definition.keywords


def _accepted_by_any(lookup: Lookup, callees: list[Target]) -> Accepted | None:
    parts = []
    for callee in callees:
        if isinstance(callee, Module):
            continue  # a submodule that has the same name as the function in it
        if not isinstance(callee, DefinedFunction | DefinedClass):
            return None
        fields = _cached_fields(lookup, callee)
        if fields is None:
            return None
        parts.append(Accepted(*fields))
    return Accepted.by_any_of(parts) if parts else None


def _cached_fields(lookup: Lookup, callee: DefinedFunction | DefinedClass) -> tuple[Any, ...] | None:
    def read(fresh_lookup: Lookup) -> tuple[Any, ...] | None:
        from apiproof.calls.python.keywords import accepted_by

        accepted = accepted_by(fresh_lookup, callee)
        return accepted.values() if accepted else None

    subject, member = callee, ""
    if isinstance(callee, DefinedFunction) and callee.owner:
        subject, member = callee.owner, callee.member
    return lookup.cached(subject.file, f"keywords {subject.definition.line} {member}", read)


def _near_keywords(keyword: str, accepted: set[str]) -> str:
    """Failing a near spelling, those with a word more or less, as a renamed keyword often has."""
    if advice := spelling_advice(keyword, accepted):
        return advice
    related = [other for other in sorted(accepted) if f"_{keyword}_" in f"_{other}_" or f"_{other}_" in f"_{keyword}_"]
    return f"Near: {', '.join(related[:_MOST_RELATED])}." if related else ""


def _parameters_advice(parameters: str) -> str:
    if len(parameters) > _LONGEST_PARAMETERS:
        parameters = parameters[:_LONGEST_PARAMETERS].rpartition(", ")[0] + ", …"
    return f"It takes ({parameters})"
