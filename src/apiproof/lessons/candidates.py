"""The events that nothing has been learned from yet, with repeats grouped."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from apiproof.lessons import events, words
from apiproof.lessons.lesson import Lesson
from apiproof.lessons.mistakes import is_mistake, why_unverified

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

# A lead is an event that could start a lesson. A fix or a rollback only follows one.
_LEADS = (events.FAILURE, events.CLAIM, events.DENIAL, events.NOTE, events.PRAISE, events.CORRECTION, events.PREFERENCE)
_VERIFIED = "verified"
_MOST_LEADS_SHOWN = 3
_RANKED_FOR_EACH_SHOWN = 50  # only so many of the latest groups are ranked, which bounds the work on a long log


@dataclass(frozen=True)
class Group:
    times: int
    status: str  # for a mistake, "verified" or why it is not; otherwise the kind of event
    events: list[Event]  # the latest leads, each with what followed from it

    @property
    def could_be_kept(self) -> bool:
        return self.status in (_VERIFIED, events.PREFERENCE)


def groups(log: Sequence[Event], known: Collection[Lesson], limit: int) -> list[Group]:
    """Those that could be kept come first, then the most repeated, then the latest."""
    cited = set()
    for lesson in known:
        cited.update(lesson.evidence)
    unlearned = [thread for thread in _threads(log) if not _is_cited(thread[-1], cited)]
    unlearned.sort(key=lambda thread: thread[-1]["ts"], reverse=True)
    ranked = [_as_group(thread) for thread in unlearned[: _RANKED_FOR_EACH_SHOWN * limit]]
    ranked.sort(key=lambda group: (not group.could_be_kept, -group.times))
    return ranked[:limit]


def _threads(log: Sequence[Event]) -> list[list[Event]]:
    """For each subject, its leads and what followed from them, in the log's order."""
    subject_by_lead: dict[str, str] = {}
    threads: dict[str, list[Event]] = {}
    for event in log:
        if event["kind"] in _LEADS:
            subject_by_lead[event["id"]] = event.get("key") or " ".join(words.in_order(event.get("text", "")))
        subject = subject_by_lead.get(_lead_id(event))
        if subject is not None:
            threads.setdefault(subject, []).append(event)
    return list(threads.values())


def _lead_id(event: Event) -> str:
    return str(event.get("of") or event["id"])


def _is_cited(event: Event, cited: set[str]) -> bool:
    return event["id"] in cited or event.get("of") in cited


def _as_group(thread: list[Event]) -> Group:
    leads = [event for event in thread if event["kind"] in _LEADS]
    status = leads[-1]["kind"]
    if is_mistake(leads[-1]):
        status = why_unverified(leads[-1], thread) or _VERIFIED
    shown_ids = {lead["id"] for lead in leads[-_MOST_LEADS_SHOWN:]}
    return Group(len(leads), status, [event for event in thread if _lead_id(event) in shown_ids])
