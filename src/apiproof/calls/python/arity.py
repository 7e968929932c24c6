"""Whether a call gives a function too many arguments, too few, or one twice."""

from __future__ import annotations

from apiproof.calls.python import definitions, hierarchy
from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.model import CallShape, DefinedClass, DefinedFunction, Function, Module, StandardName
from apiproof.calls.python.parsing import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.model import Target


def refusal(lookup: Lookup, callees: list[Target], shape: CallShape, *, is_bound: bool) -> tuple[str, Function] | None:
    """What is wrong, and the signature that says so. None unless every signature refuses the call."""
    refusals = []
    try:
        for callee in callees:
            for function in _functions_called(lookup, callee):
                given_already = _given_already(lookup, function, is_bound=is_bound or isinstance(callee, DefinedClass))
                complaint = _complaint(function.definition, given_already, shape)
                if not complaint:
                    return None
                refusals.append((complaint, function.definition))
    except Unreadable:
        return None
    return refusals[0] if refusals else None


def _functions_called(lookup: Lookup, callee: Target) -> list[DefinedFunction]:
    if isinstance(callee, Module):
        return []  # a submodule that has the same name as the function in it
    if isinstance(callee, DefinedClass):
        return _methods(lookup, callee, "__init__")
    if not isinstance(callee, DefinedFunction):
        raise Unreadable
    return _methods(lookup, callee.owner, callee.member) if callee.owner else [callee]


def _methods(lookup: Lookup, cls: DefinedClass, name: str) -> list[DefinedFunction]:
    order = hierarchy.resolution_order(lookup, cls)
    hierarchy.require_left_alone(lookup, order, name)
    definer = hierarchy.definer_of(order, name)
    if definer is None or (name == "__init__" and any(_may_bypass_init(lookup, ancestor) for ancestor in order)):
        raise Unreadable
    return hierarchy.own_methods(definer, name)


def _may_bypass_init(lookup: Lookup, cls: hierarchy.Ancestor) -> bool:
    if isinstance(cls, StandardName):
        return False
    has_fields = any(hierarchy.writes_constructor(lookup, cls.file, name) for name in cls.definition.decorators)
    return has_fields or "__new__" in cls.definition.names


def _given_already(lookup: Lookup, function: DefinedFunction, *, is_bound: bool) -> int:
    """1 if Python itself passes the first argument."""
    # A wrapper may add or move arguments, and a stub's count is not confirmed by anything.
    if function.file.is_stub or not definitions.is_plain_function(lookup, function):
        raise Unreadable
    decorators = definitions.resolve_names(lookup, function.file, function.definition.decorators)
    if StandardName("builtins.staticmethod") in decorators:
        return 0
    if StandardName("builtins.classmethod") in decorators:
        return 1
    if function.definition.name in ("__new__", "__init_subclass__", "__class_getitem__"):
        raise Unreadable
    return 1 if is_bound and function.definition.is_method else 0


def _complaint(function: Function, given_already: int, shape: CallShape) -> str:
    count = given_already + shape.positional
    if count > len(function.positional) and not function.takes_any_positional:
        most = max(len(function.positional) - given_already, 0)
        return f"takes at most {most} positional argument{'' if most == 1 else 's'}, not {shape.positional}"
    filled = function.positional[:count]
    for keyword in shape.keywords:
        if keyword in filled and keyword in function.keywords:
            return f"is given {keyword} twice"
    missing = [name for name in function.required if name not in filled and not _may_be_given(function, name, shape)]
    for name in missing:
        if name in shape.keywords:
            return f"takes {name} by position only"
    return f"needs {', '.join(missing)}" if missing else ""


def _may_be_given(function: Function, name: str, shape: CallShape) -> bool:
    if shape.has_star and name in function.positional:
        return True
    return name in function.keywords and (shape.has_double_star or name in shape.keywords or name.startswith("__"))
