"""Events that nothing has been learned from yet, with repeats grouped."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from apiproof.lessons import events, words
from apiproof.lessons.judge import why_unverified
from apiproof.lessons.lesson import Lesson
from apiproof.support.struct import Struct

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

_LEADS = (events.FAILURE, events.CLAIM, events.DENIAL, events.NOTE, events.PRAISE, events.CORRECTION, events.PREFERENCE)
_SHOWN = 3


class Group(Struct):
    times: int
    status: str
    events: list[Event]  # the latest, each with what followed from it


def groups(log: Sequence[Event], known: Collection[Lesson], most: int) -> list[Group]:
    """Those that could be kept come first, then the most repeated, then the latest."""
    cited = {name for lesson in known for name in lesson.evidence}
    found: dict[str, list[Event]] = {}
    keys: dict[str, str] = {}
    for event in log:
        if event["kind"] in _LEADS:
            keys[event["id"]] = event.get("key") or " ".join(words.in_order(event.get("text", "")))
        if (key := keys.get(event.get("of") or event["id"])) is not None:
            found.setdefault(key, []).append(event)
    last = [each for each in found.values() if not {each[-1]["id"], each[-1].get("of")} & cited]
    made = [_group(each) for each in sorted(last, key=lambda each: each[-1]["ts"], reverse=True)[: 50 * most]]
    return sorted(made, key=lambda it: (it.status not in ("verified", events.PREFERENCE), -it.times))[:most]


def _group(own: list[Event]) -> Group:
    leads = [event for event in own if event["kind"] in _LEADS]
    status = leads[-1]["kind"]
    if status in (events.FAILURE, events.CLAIM):
        status = why_unverified(leads[-1], own) or "verified"
    shown = {event["id"] for event in leads[-_SHOWN:]}
    return Group(len(leads), status, [event for event in own if (event.get("of") or event["id"]) in shown])
