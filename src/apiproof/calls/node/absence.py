"""Decides whether a name that was not found is really missing, and says so. Only a likely finding needs this."""

from __future__ import annotations

from apiproof.calls.node.lookup import Value
from apiproof.calls.node.module import Module
from apiproof.calls.node.shape import CLASS, INTEROP, OBJECT, STUB
from apiproof.calls.node.typings import Typings
from apiproof.calls.verdict import UNKNOWN, FaultKind, Verdict
from apiproof.source.reference import CALLED, CONSTRUCTED, REQUIRE, Reference


def absent_name(use: Reference, count: int, values: list[Value], module: Module) -> Verdict:
    """The first `count` of the use's names end with one that none of the values has."""
    *way, name = use.names[:count]
    owners = module.lookup.resolved(values, name)
    if _may_be_supplied(use, count, owners, module):
        return UNKNOWN
    from apiproof.calls.node import advice

    owner = _label(module, way)
    dotted = ".".join([use.module, *way, name])
    if name == "default" and not way:
        description = f"{owner} has no default export"
        return Verdict.missing(FaultKind.NO_ATTRIBUTE, dotted, description, advice.for_default(module), owner)
    if owners[0].shape.kind == INTEROP and advice.may_be_on_default(values, name, module):
        description = f"{owner} is CommonJS, in which Node finds no export {name}"
        return Verdict.missing(FaultKind.NO_ATTRIBUTE, dotted, description, advice.for_commonjs(name, module))
    description = f"{owner} has no {name}" if way else f"{owner} has no export {name}"
    about = "/".join([module.specifier, *(step for step in way if step != "default")])
    return Verdict.missing(
        FaultKind.NO_ATTRIBUTE, dotted, description, advice.for_name(name, way, values, module), about
    )


def _may_be_supplied(use: Reference, count: int, owners: list[Value], module: Module) -> bool:
    name = use.names[count - 1]
    is_plain_node = module.lookup.runtime.is_plain_node
    changeable = [owner for owner in owners if owner.shape.kind == OBJECT]
    if is_plain_node and not changeable:
        return False
    is_called_member = count > 1 and count == len(use.names) and use.usage in (CALLED, CONSTRUCTED)
    if changeable or not is_called_member:
        typings = Typings(module.lookup)
        paths = typings.files_for(module.specifier, module.environment.folder)
        if typings.may_declare(paths, name, as_member=count > 1):
            return True
    from apiproof.calls.node.additions import Additions

    additions = Additions(module.lookup, module.environment, module.package)
    if not is_plain_node and additions.project_declares(name):
        return True
    return any(additions.may_assign(owner, name) for owner in changeable)


def not_callable(use: Reference, values: list[Value], module: Module) -> Verdict:
    from apiproof.calls.node import advice
    from apiproof.calls.node.additions import Additions

    targets = module.lookup.resolved(values)
    kinds = {target.shape.kind for target in targets}
    label = _label(module, list(use.names))
    additions = Additions(module.lookup, module.environment, module.package)
    if not module.lookup.runtime.is_plain_node and additions.project_mocks():
        return UNKNOWN
    if STUB in kinds:
        message = advice.removal_message(targets[0]) if kinds == {STUB} else ""
        if not message:
            return UNKNOWN
        return Verdict.missing(FaultKind.NOT_CALLABLE, use.dotted, f"{label} only throws", message)
    if kinds == {CLASS}:
        return Verdict.missing(FaultKind.NOT_CALLABLE, use.dotted, f"{label} is a class", "Call it with new.")
    if not use.names:
        label = f"what require gives for {label}" if use.loader == REQUIRE else f"the namespace of {label}"
    elif use.names == ("default",):
        label = f"the default import of {label}"
    description = f"{label} is not a {'constructor' if use.usage == CONSTRUCTED else 'function'}"
    hint = advice.for_call(values, module)
    return Verdict.missing(FaultKind.NOT_CALLABLE, use.dotted, description, hint, module.specifier)


def _label(module: Module, names: list[str]) -> str:
    return ".".join([module.specifier, *(names[1:] if names[:1] == ["default"] else names)])
