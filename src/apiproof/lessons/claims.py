"""Events for the claims that a run found false, or changed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from apiproof.lessons import events, store, words
from apiproof.project.project import Project
from apiproof.registry.record import FAIL, PASS, Claim, Record
from apiproof.support.errors import Undecided
from apiproof.support.text import digest


def note(project: Project, record: Record, news: Sequence[Claim], true: Sequence[Claim]) -> None:
    """A true claim of the same run, about the same thing, is the fix. A run is never failed for the log's sake."""
    if not store.is_on(project) or not record.covers:
        return
    package = record.covers[0]
    for claim in news:
        key = digest(f"{package.name} {claim.key}")[:12]
        about = {"package": package.name, "key": key, "conversation": events.conversation()}
        said = f"{'false' if claim.result == FAIL else 'now true'}: {claim.claim}" + f" | {claim.observed}" * bool(
            claim.observed
        )
        instead = [it.claim for it in true if it.result == PASS and words.shared(it.claim, claim.claim) >= 0.3]
        with suppress(OSError, Undecided):
            event = events.append(project, events.CLAIM, events.PROOF, text=said, record=record.path, **about)
            if instead:
                events.append(project, events.FIX, events.PROOF, of=event["id"], text=f"true: {instead[0]}", **about)
