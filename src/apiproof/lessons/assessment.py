"""What a person should know before a lesson leaves the private store. It advises, and never approves."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from apiproof.lessons import events, judge
from apiproof.lessons.lesson import MEMORY, Lesson
from apiproof.proofs.secrets import Secrets
from apiproof.support.text import count

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

SECRET = "a secret"
_SENSITIVE = {
    "a private path": r"(?<![\w.:/)-])(?:~/|/(?:home|Users|root|tmp|var|private|mnt|opt|srv|work\w*|etc)/|[A-Z]:\\)",
    "an email address": r"\w@[\w-]+\.[a-z]{2}",
    "a private host": r"\b(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+){2,3}\b"
    r"|\w\.(?:internal|local|corp|lan)\b(?!\()",
}


def sensitive(text: str) -> list[str]:
    return [SECRET] * Secrets().are_in(text) + [what for what, shape in _SENSITIVE.items() if re.search(shape, text)]


def text_of(lesson: Lesson) -> str:
    return "\n".join(
        [lesson.trigger, *lesson.steps, lesson.exception, *lesson.packages, *lesson.paths, *lesson.check.values()]
    )


def conflicts(lesson: Lesson, known: Collection[Lesson]) -> list[str]:
    return [it.id for it in known if it.id != lesson.id and not it.state and judge.has_same_subject(it, lesson)]


def assess(lesson: Lesson, log: Sequence[Event], known: Collection[Lesson]) -> dict[str, str]:
    cited = [event for event in log if event["id"] in lesson.evidence]
    mistakes = [it for it in log if lesson.key and it.get("key") == lesson.key and it["kind"] != events.FIX]
    reuse = [f"the mistake was seen {count(len(mistakes), 'time')}"] * bool(mistakes)
    reuse += [f"it helped in {count(len(lesson.successes), 'conversation')}"] if lesson.successes else []
    reuse += [f"it failed in {count(len(lesson.failures), 'conversation')}"] if lesson.failures else []
    files = [path for path in lesson.paths if re.search(r"^[^*]*\.\w+$", path)]
    narrow = [f"only the file {files[0]}"] if files and files == lesson.paths else []
    narrow += [f"only the version {lesson.versions}"] * bool(re.fullmatch(r"=*\d+\.\d+\.\d+", lesson.versions))
    return {
        "reuse": "; ".join(reuse) or "not measured",
        "evidence": _evidence(lesson, cited, log),
        "sensitive": ", ".join(sensitive(text_of(lesson))) or "none found",
        "conflicts": ", ".join(conflicts(lesson, known)) or "none",
        "narrow": "; ".join(narrow) or "no",
    }


def _evidence(lesson: Lesson, cited: list[Event], log: Sequence[Event]) -> str:
    if not cited:
        return f"none here: it came from {lesson.source}" if lesson.source else "none in this machine's log"
    if lesson.kind == MEMORY:
        return "the user's own words"
    ids = {name for event in cited for name in (event["id"], event.get("of"))}
    doubts = [
        judge.why_unverified(it, log) for it in log if it["id"] in ids and it["kind"] in (events.FAILURE, events.CLAIM)
    ]
    seen = str(doubts[-1]) if doubts and all(doubts) else "a failure and its fix were seen"
    return f"{seen}; its check {'holds' if lesson.holds else 'has not passed for this revision'}"
