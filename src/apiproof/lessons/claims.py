"""Logs the claims that a proof's run found false, or whose result has changed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from apiproof.lessons import events, store, words
from apiproof.project.project import Project
from apiproof.registry.record import FAIL, PASS, Claim, Record
from apiproof.support.errors import Undecided
from apiproof.support.text import digest

_SAME_SUBJECT = 0.3  # the share of keywords that two claims must have in common


def note(project: Project, record: Record, news: Sequence[Claim], true: Sequence[Claim]) -> None:
    """Log each claim in `news` as a mistake. A passing claim in `true` on the same subject is logged as its fix."""
    if not store.is_on(project) or not record.covers:
        return
    for claim in news:
        with suppress(OSError, Undecided):  # a log that cannot be written must not fail the run
            _log_claim(project, record, claim, _correction_of(claim, true))


def _correction_of(claim: Claim, others: Sequence[Claim]) -> Claim | None:
    for other in others:
        if other.result == PASS and words.overlap(other.claim, claim.claim) >= _SAME_SUBJECT:
            return other
    return None


def _log_claim(project: Project, record: Record, claim: Claim, correction: Claim | None) -> None:
    package = record.covers[0].name
    details = {"package": package, "key": digest(f"{package} {claim.key}")[:12], "conversation": events.conversation()}
    mistake = events.append(project, events.CLAIM, events.PROOF, text=_describe(claim), record=record.path, **details)
    if correction:
        events.append(project, events.FIX, events.PROOF, of=mistake["id"], text=f"true: {correction.claim}", **details)


def _describe(claim: Claim) -> str:
    result = "false" if claim.result == FAIL else "now true"
    if claim.observed:
        return f"{result}: {claim.claim} | {claim.observed}"
    return f"{result}: {claim.claim}"
