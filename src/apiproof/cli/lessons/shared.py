"""What the commands about lessons share."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from apiproof.cli.output import note
from apiproof.lessons import (
    consent,
    events,
)
from apiproof.lessons.capture import notice_rollbacks
from apiproof.lessons.lesson import Lesson
from apiproof.lessons.revisions import Revisions
from apiproof.project.project import Project
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line, printable

if TYPE_CHECKING:
    from apiproof.lessons.events import Event


def open_shelf(project: Project) -> Revisions:
    found = Revisions(project)
    for complaint in found.unreadable:
        note(f"Warning: {complaint}")
    return found


def open_log(project: Project) -> list[Event]:
    log = events.read(project, note)
    notice_rollbacks(project, log)
    return log


def as_json(lesson: Lesson) -> dict[str, Any]:
    """What was not measured is null."""
    return {
        "id": lesson.id,
        "stage": lesson.stage,
        **lesson.content(),
        "digest": lesson.digest,
        "confidence": lesson.confidence and round(lesson.confidence, 2),
        "successes": len(lesson.successes) if lesson.successes else 0 if lesson.failures else None,
        "failures": len(lesson.failures) if lesson.failures else 0 if lesson.successes else None,
        "approved_by": lesson.approved_by or None,
        "needs_review": lesson.needs_review,
        "source": lesson.source or None,
        "evidence": lesson.evidence,
    }


def event_line(event: Event) -> str:
    about = " ".join(str(event[key]) for key in ("package", "version", "file") if key in event)
    parts = [
        about,
        *(
            f"{key}: {event[key]}" if key != "text" else event[key]
            for key in ("text", "code", "command")
            if key in event
        ),
    ]
    return one_line(f"{event['id']} {event['kind']} ({event['source']}): {' | '.join(filter(None, parts))}", 1200)


def print_lesson(lesson: Lesson, log: Sequence[Event], assessed: dict[str, str]) -> None:
    stage = "rule, up for review" if lesson.needs_review else lesson.stage
    rows = {"when": lesson.trigger, "scope": lesson.scope, **{f"step {n}": it for n, it in enumerate(lesson.steps, 1)}}
    rows |= {"except": lesson.exception, **lesson.check, "author": lesson.author, **assessed}
    print(f"{lesson.id} ({stage}), revision {lesson.digest[:12]}")
    for label, text in ((label, text) for label, text in rows.items() if text):
        print(f"  {label + ':':11}" + printable(text.strip()).replace("\n", "\n" + " " * 13))
    for event in (event for event in log if event["id"] in lesson.evidence):
        print(f"  {event_line(event)}")


def confirm(question: str, about: str) -> bool:
    """At a terminal the person is asked here. In the agent's shell the hook has asked them already."""
    if consent.was_asked(about):
        return True
    if events.conversation() or not sys.stdin or not sys.stdin.isatty():
        raise Undecided("only a person can agree to this. Run it at a terminal")
    sys.stdout.flush()
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() in ("y", "yes"):
        return True
    note("Nothing was done.")
    return False
