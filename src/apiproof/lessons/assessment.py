"""What a person should know before a lesson leaves the private store. It only advises, and never approves."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from apiproof.lessons import events
from apiproof.lessons.lesson import MEMORY, Lesson
from apiproof.lessons.mistakes import mistakes_behind, why_unverified
from apiproof.lessons.similarity import have_same_subject
from apiproof.proofs.secrets import Secrets
from apiproof.support.text import count

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

_PRIVATE_DETAILS = {
    "a private path": r"(?<![\w.:/)-])(?:~/|/(?:home|Users|root|tmp|var|private|mnt|opt|srv|work\w*|etc)/|[A-Z]:\\)",
    "an email address": r"\w@[\w-]+\.[a-z]{2}",
    "a private host": (
        r"\b(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+){2,3}\b|\w\.(?:internal|local|corp|lan)\b(?!\()"
    ),
}
_SINGLE_FILE = r"^[^*]*\.\w+$"
_SINGLE_VERSION = r"=*\d+\.\d+\.\d+"


@dataclass(frozen=True)
class Assessment:
    """Each field is a phrase for a person to read."""

    reuse: str
    evidence: str
    sensitive: str
    conflicts: str
    narrow: str


def assess(lesson: Lesson, log: Sequence[Event], known: Collection[Lesson]) -> Assessment:
    return Assessment(
        reuse="; ".join(_signs_of_reuse(lesson, log)) or "not measured",
        evidence=_describe_evidence(lesson, log),
        sensitive=", ".join(sensitive_details(text_of(lesson))) or "none found",
        conflicts=", ".join(_conflicting_ids(lesson, known)) or "none",
        narrow="; ".join(_narrow_parts(lesson)) or "no",
    )


def text_of(lesson: Lesson) -> str:
    """All the free text that would be shared with the lesson."""
    texts = [lesson.trigger, *lesson.steps, lesson.exception, *lesson.packages, *lesson.paths, *lesson.check.values()]
    texts += (lesson.script or {}).values()
    return "\n".join(texts)


def has_secret(text: str) -> bool:
    return Secrets().appear_in(text)


def sensitive_details(text: str) -> list[str]:
    """The kinds of private thing that the text has in it, such as "an email address"."""
    details = []
    if has_secret(text):
        details.append("a secret")
    for detail, pattern in _PRIVATE_DETAILS.items():
        if re.search(pattern, text):
            details.append(detail)
    return details


def _signs_of_reuse(lesson: Lesson, log: Sequence[Event]) -> list[str]:
    signs = []
    sightings = [event for event in log if event.get("key") == lesson.key and event["kind"] != events.FIX]
    if lesson.key and sightings:
        signs.append(f"the mistake was seen {count(len(sightings), 'time')}")
    if lesson.successes:
        signs.append(f"it helped in {count(len(lesson.successes), 'conversation')}")
    if lesson.failures:
        signs.append(f"it failed in {count(len(lesson.failures), 'conversation')}")
    return signs


def _describe_evidence(lesson: Lesson, log: Sequence[Event]) -> str:
    cited = [event for event in log if event["id"] in lesson.evidence]
    if not cited and lesson.source:
        return f"none here: it came from {lesson.source}"
    if not cited:
        return "none in this machine's log"
    if lesson.kind == MEMORY:
        return "the user's own words"
    doubts = [why_unverified(mistake, log) for mistake in mistakes_behind(cited, log)]
    history = doubts[-1] if doubts and all(doubts) else "a failure and its fix were seen"
    if lesson.holds:
        return f"{history}; its check holds"
    return f"{history}; its check has not passed for this revision"


def _conflicting_ids(lesson: Lesson, known: Collection[Lesson]) -> list[str]:
    return [
        other.id for other in known if other.id != lesson.id and not other.state and have_same_subject(other, lesson)
    ]


def _narrow_parts(lesson: Lesson) -> list[str]:
    parts = []
    if lesson.paths and all(re.search(_SINGLE_FILE, path) for path in lesson.paths):
        parts.append(f"only the file {lesson.paths[0]}")
    if re.fullmatch(_SINGLE_VERSION, lesson.versions):
        parts.append(f"only the version {lesson.versions}")
    return parts
