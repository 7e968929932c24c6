"""Whether the installed version marks something as deprecated, and what it advises. `notices` finds the marks."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.lookup import Lookup
    from apiproof.calls.python.model import Target


def deprecation_of(lookup: Lookup, targets: list[Target]) -> str | None:
    """The package's advice, which may be empty. None unless all the targets are deprecated."""
    return lookup.deprecation_of(targets)
