"""From the ways in which a user names versions to the releases that are tried."""

from __future__ import annotations

from collections.abc import Sequence

from apiproof.impact import selection_ranges, selection_since, selection_specs
from apiproof.impact.selection_trial import Trial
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
    if [bool(specs), since is not None, latest, fresh, lowest].count(True) != 1:
        raise Undecided(
            "name releases, such as httpx==0.28.1 or zod@4, or give one of --since REF, --latest, --fresh and --lowest"
        )
    if specs:
        return [selection_specs.named(project, specs)]
    if since is not None:
        return selection_since.changed_since(project, since)
    if latest:
        return selection_ranges.latest(project)
    if fresh:
        return selection_ranges.fresh(project)
    return selection_ranges.lowest(project)
