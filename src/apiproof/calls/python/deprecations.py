"""Whether the installed version marks something as deprecated, and what it advises. `notices` finds the marks."""

from __future__ import annotations

from apiproof.calls.python.model import DefinedClass, DefinedFunction, Module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.lookup import Lookup
    from apiproof.calls.python.model import Target


def deprecation_of(lookup: Lookup, targets: list[Target]) -> str | None:
    """The package's advice, which may be empty. None unless all the targets are deprecated."""
    advice = None
    for target in targets:
        if isinstance(target, DefinedFunction | DefinedClass):
            advice = target.definition.deprecation
        elif isinstance(target, Module) and (outline := lookup.modules.source_outline(target)):
            advice = outline.deprecation
        else:
            return None
        if advice is None:
            return None
    return advice
