"""Whether the installed version marks something as deprecated, and what it advises."""

from __future__ import annotations

from apiproof.calls.python.model import DefinedClass, DefinedFunction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.lookup import Lookup
    from apiproof.calls.python.model import Target


def deprecation_of(lookup: Lookup, targets: list[Target]) -> str | None:
    """The package's advice, which may be empty. None unless all the targets are deprecated."""
    for target in targets:
        if not isinstance(target, DefinedFunction | DefinedClass):
            return None
        if not any(decorator and decorator[-1] == "deprecated" for decorator in target.definition.decorators):
            return None
    return "" if targets else None
