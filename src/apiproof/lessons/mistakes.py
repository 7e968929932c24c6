"""What the log says about a mistake: which events belong to it, and whether it was mended for good."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from apiproof.lessons import events

if TYPE_CHECKING:
    from apiproof.lessons.events import Event


def is_mistake(event: Event) -> bool:
    """A failed command, or a claim that a proof found false or changed."""
    return event["kind"] in (events.FAILURE, events.CLAIM)


def linked_ids(cited: Iterable[Event]) -> set[str]:
    """The events' own ids, and for a fix or a rollback also the id of its mistake."""
    ids = set()
    for event in cited:
        ids.add(event["id"])
        if "of" in event:
            ids.add(event["of"])
    return ids


def mistakes_behind(cited: Iterable[Event], log: Sequence[Event]) -> list[Event]:
    """The mistakes that are cited, or whose fix is."""
    ids = linked_ids(cited)
    return [event for event in log if event["id"] in ids and is_mistake(event)]


def why_unverified(mistake: Event, log: Sequence[Event]) -> str | None:
    """None if the mistake was mended and has stayed so.

    The last attempt in the mistake's own conversation decides, but a rollback counts whenever it came.
    """
    what_followed = {event["kind"] for event in log if event.get("of") == mistake["id"]}
    last_attempt = _last_attempt(mistake, log)
    if events.FIX not in what_followed:
        if last_attempt is mistake:
            return "the check never ran again after it failed"
        return "the attempt failed: it never passed"
    if events.ROLLBACK in what_followed:
        return "the fix was rolled back"
    if last_attempt["kind"] != events.FIX:
        return "the fix did not hold: it failed again afterwards"
    return None


def _last_attempt(mistake: Event, log: Sequence[Event]) -> Event:
    """The last time in its conversation that the same mistake was made or mended."""
    for event in reversed(log):
        is_same = event.get("key") == mistake.get("key") and event.get("conversation") == mistake.get("conversation")
        if is_same and (is_mistake(event) or event["kind"] == events.FIX):
            return event
    return mistake
