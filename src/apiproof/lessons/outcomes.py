"""How well a lesson worked in one conversation. The log gives three of the four parts, and the agent the last."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Literal

from apiproof.lessons import events, words
from apiproof.lessons.lesson import FULL_CONFIDENCE, Lesson

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

_SHORTEST_REASON = 4  # words


class Result(Enum):
    SUCCESS = "success"
    FAILURE = "failure"
    NEUTRAL = "neutral"


@dataclass(frozen=True)
class Outcome:
    """A part that was not measured is None."""

    shown: bool  # the agent was given the lesson
    applied: bool | None  # it then kept to the lesson
    checked: Literal["passed", "failed"] | None  # it then ran that code
    tied: bool | None  # the run's result follows from the lesson

    @property
    def result(self) -> Result:
        if not (self.shown and self.applied and self.checked and self.tied):
            return Result.NEUTRAL
        if self.checked == "passed":
            return Result.SUCCESS
        return Result.FAILURE


def latest_conversation(lesson: Lesson, log: Sequence[Event]) -> str:
    for event in reversed(log):
        if event.get("lesson") == lesson.id:
            return str(event.get("conversation", ""))
    return ""


def measure(lesson: Lesson, conversation: str, reason: str, log: Sequence[Event]) -> Outcome:
    """`reason` is the agent's account of how the result follows from the lesson."""
    shown = False
    applied = None
    check = None
    for event in log:
        if not conversation or event.get("conversation") != conversation:
            continue
        if event["kind"] == events.SHOWN:
            shown = shown or lesson.id in event.get("lessons", ())
        elif event.get("lesson") != lesson.id:
            continue
        elif event["kind"] in (events.APPLIED, events.VIOLATION):
            applied = event["kind"] == events.APPLIED
            check = None  # an earlier run shows nothing about this change
        elif event["kind"] == events.CHECKED and applied:
            check = event

    if check is None:
        return Outcome(shown, applied, checked=None, tied=None)
    is_explained = _speaks_of(lesson, reason)
    if check.get("passed"):
        return Outcome(shown, applied, checked="passed", tied=is_explained)
    # A failure counts against the lesson only if it was in one of the lesson's packages.
    return Outcome(shown, applied, checked="failed", tied=is_explained and bool(check.get("related")))


def _speaks_of(lesson: Lesson, reason: str) -> bool:
    if len(reason.split()) < _SHORTEST_REASON:
        return False
    lesson_text = " ".join([lesson.trigger, *lesson.steps, lesson.check.get("name", "")])
    return words.share_keyword(reason, lesson_text, besides=" ".join(lesson.packages))


def with_result(lesson: Lesson, result: Result, conversation: str) -> Lesson:
    """The lesson with its new confidence. One conversation counts for at most one success and one failure."""
    if result is Result.SUCCESS:
        successes = list(dict.fromkeys([*(lesson.successes or ()), conversation]))
        return lesson.replace(successes=successes, base=FULL_CONFIDENCE, trust=1, validated=time.time())
    if result is Result.FAILURE and lesson.is_pilot:
        lesson = lesson.replace(failed_in_pilot=time.time())
    failures = lesson.failures or []
    if result is Result.FAILURE and conversation not in failures:
        confidence = lesson.confidence
        if confidence is None:
            confidence = FULL_CONFIDENCE
        return lesson.replace(failures=[*failures, conversation], base=confidence / 2, validated=time.time())
    return lesson
