"""How lessons and events are shown, as text and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from apiproof.lessons.lesson import Lesson
from apiproof.support.text import one_line, printable

if TYPE_CHECKING:
    from apiproof.lessons.assessment import Assessment
    from apiproof.lessons.events import Event
    from apiproof.lessons.reach import FlaggedLine, Reach

_LABEL_WIDTH = 11
_MOST_FLAGGED_LINES = 20


def as_json(lesson: Lesson) -> dict[str, Any]:
    """What was not measured is null."""
    successes = failures = None
    if lesson.successes or lesson.failures:
        successes = lesson.success_count
        failures = len(lesson.failures or ())
    return {
        "id": lesson.id,
        "stage": lesson.stage,
        **lesson.content(),
        "digest": lesson.digest,
        "confidence": lesson.rounded_confidence,
        "successes": successes,
        "failures": failures,
        "approved_by": lesson.approved_by or None,
        "needs_review": lesson.needs_review,
        "pilot": lesson.is_pilot,
        "script": lesson.script,
        "source": lesson.source or None,
        "evidence": lesson.evidence,
    }


def stage_in_words(lesson: Lesson) -> str:
    parts = [lesson.stage]
    if lesson.is_pilot:
        parts.append("piloted")
    elif lesson.approved_by:
        parts.append("approved")
    if lesson.needs_review:
        parts.append("up for review")
    return ", ".join(parts)


def event_line(event: Event) -> str:
    place = " ".join(str(event[name]) for name in ("package", "version", "file") if name in event)
    parts = [place, event.get("text", "")]
    for name in ("code", "command"):
        if name in event:
            parts.append(f"{name}: {event[name]}")
    details = " | ".join(part for part in parts if part)
    return one_line(f"{event['id']} {event['kind']} ({event['source']}): {details}", limit=1200)


def print_lesson(lesson: Lesson, log: Sequence[Event], assessment: Assessment, reach: Reach | None) -> None:
    """All that a person needs to decide on it: its content, the assessment, its reach and the evidence."""
    print(f"{lesson.id} ({stage_in_words(lesson)}), revision {lesson.digest[:12]}")
    _print_field("when", lesson.trigger)
    _print_field("scope", lesson.scope)
    for number, step in enumerate(lesson.steps, 1):
        _print_field(f"step {number}", step)
    _print_field("except", lesson.exception)
    for label, text in lesson.check.items():
        _print_field(label, text)
    _print_field("script", "\n".join(f"{name} {value}" for name, value in (lesson.script or {}).items()))
    _print_field("author", lesson.author)
    for label, text in asdict(assessment).items():
        _print_field(label, text)
    if reach:
        _print_field("reach", reach.summary)
        _print_field("inside", _flagged_lines(reach.inside))
        _print_field("outside", _flagged_lines(reach.outside))
    elif lesson.has_pattern:
        _print_field("reach", "not measured: its pattern is about commands")
    for event in log:
        if event["id"] in lesson.evidence:
            print(f"  {event_line(event)}")


def _flagged_lines(flagged: list[FlaggedLine]) -> str:
    lines = [one_line(f"{place.file}:{place.line}: {place.code}") for place in flagged[:_MOST_FLAGGED_LINES]]
    if len(flagged) > len(lines):
        lines.append(f"and {len(flagged) - len(lines)} more, which `lessons review --json` lists")
    return "\n".join(lines)


def _print_field(label: str, text: str) -> None:
    if not text:
        return
    heading = f"{label}:"
    for line in printable(text.strip()).split("\n"):
        print(f"  {heading:{_LABEL_WIDTH}}{line}")
        heading = ""


def print_withdrawal(lesson: Lesson, state: str, *, removed_file: bool) -> None:
    if removed_file:
        print(f"{lesson.id} is {state}. Commit the removal of its file.")
    else:
        print(f"{lesson.id} is {state}.")
