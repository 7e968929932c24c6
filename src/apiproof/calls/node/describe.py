"""What an npm module exports, for `apiproof about` when no checker is there to give signatures."""

from __future__ import annotations

import textwrap

from apiproof.calls.node.lookup import UNSURE, Lookup, Value
from apiproof.calls.node.module import Module
from apiproof.calls.node.runtime import Runtime
from apiproof.calls.node.shape import CLASS
from apiproof.calls.verdict import spelling_advice
from apiproof.packages.node import specifiers
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.packages.protocol import Environment
from apiproof.source.reference import IMPORT
from apiproof.support.budget import UNLIMITED

_MOST_NAMES = 400
_WIDTH = 120
_NO_SUCH_NAME = "a name that no module has"


def describe(dotted: str, environment: Environment) -> list[str] | None:
    """For `zod`, `zod/v4`, `zod.z` or `js-yaml/load`. None if no such package is installed, or it cannot be read."""
    assert isinstance(environment, NodeEnvironment)
    module, names = _split(dotted, environment)
    if module is None:
        return None
    lookup, label, values = module.lookup, module.specifier, module.loaded()
    for name in names:
        members = lookup.member(values, name) or lookup.member(lookup.member(values, "default"), name)
        if not members:
            return [f"{label} has no {name}. {spelling_advice(name, lookup.names(values))}".strip()]
        label, values = f"{label}.{name}", members
    if all(value is UNSURE for value in values):
        return None
    return _listing(label, values, lookup, is_module=not names)


def _split(dotted: str, environment: NodeEnvironment) -> tuple[Module | None, list[str]]:
    """The longest start that is a module, and the names after it."""
    lookup = Lookup(Runtime(may_require=False), UNLIMITED)
    for end in range(len(dotted), 0, -1):
        package = specifiers.package_name(dotted[:end])
        if dotted[end : end + 1] not in ("", ".", "/") or not package:
            continue
        if folder := environment.installed_at(package):
            module = Module(package, dotted[len(package) + 1 : end], folder, IMPORT, lookup, environment)
            if module.files():
                return module, dotted[end:].replace("/", ".").split(".")[1:]
    return None, []


def _listing(label: str, values: list[Value], lookup: Lookup, *, is_module: bool) -> list[str] | None:
    names = sorted(lookup.names(values))
    if not names:
        if is_module:
            return None
        is_class = all(value.shape.kind == CLASS for value in lookup.resolved(values))
        return [f"{label} is a class." if is_class else f"{label} exists."]
    is_complete = not lookup.member(values, _NO_SUCH_NAME)
    heading = f"{label} {'exports' if is_module else 'has'}{'' if is_complete else ' at least'}:"
    listed = ", ".join(names[:_MOST_NAMES])
    if len(names) > _MOST_NAMES:
        listed += f", and {len(names) - _MOST_NAMES} more"
    return [heading, *textwrap.wrap(listed, _WIDTH, initial_indent="  ", subsequent_indent="  ")]
