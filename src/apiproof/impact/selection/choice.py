"""From the ways in which a user names versions to the releases that are tried."""

from __future__ import annotations

from collections.abc import Sequence

from apiproof.impact.selection import ranges
from apiproof.impact.selection.since import changed_since
from apiproof.impact.selection.specs import named
from apiproof.impact.trial import Trial
from apiproof.project.project import Project
from apiproof.support.errors import Undecided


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
        return [named(project, specs)]
    if since is not None:
        return changed_since(project, since)
    if latest:
        return ranges.latest(project)
    if fresh:
        return ranges.fresh(project)
    return ranges.lowest(project)
