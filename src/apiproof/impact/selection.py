"""From the ways in which a user names versions to the releases that are tried."""

from __future__ import annotations

from collections.abc import Sequence

from apiproof.impact.selection_trial import Trial
from apiproof.packages.overlays import parse_spec
from apiproof.project.project import Project
from apiproof.support.errors import Undecided

__all__ = ["Trial", "trials_for"]


def trials_for(
    project: Project,
    *,
    specs: Sequence[str] = (),
    since: str | None = None,
    latest: bool = False,
    fresh: bool = False,
    lowest: bool = False,
) -> list[Trial]:
    """Empty if no version would change. Bad input raises Undecided."""
    if not specs:
        raise Undecided("name a release, such as httpx==0.28.1 or zod@4")
    texts = tuple(parse_spec(spec).text for spec in specs)
    return [Trial(texts, " ".join(texts))]
