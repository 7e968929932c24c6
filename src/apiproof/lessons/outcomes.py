"""How a lesson fared in one conversation. Three parts come from the log, and the agent gives the fourth."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from apiproof.lessons import events, words
from apiproof.lessons.lesson import CONFIDENT, Lesson
from apiproof.support.struct import Struct

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

SUCCESS, FAILURE, NEUTRAL = "success", "failure", "neutral"


class Outcome(Struct):
    """A part that was not measured is None."""

    shown: bool
    applied: bool | None
    checked: str | None  # "passed" or "failed"
    tied: bool | None

    @property
    def result(self) -> str:
        if not (self.shown and self.applied and self.checked and self.tied):
            return NEUTRAL
        return SUCCESS if self.checked == "passed" else FAILURE


def latest_conversation(lesson: Lesson, log: Sequence[Event]) -> str:
    return str(next((it.get("conversation", "") for it in reversed(log) if it.get("lesson") == lesson.id), ""))


def outcome(lesson: Lesson, conversation: str, reason: str, log: Sequence[Event]) -> Outcome:
    shown, applied, check = False, None, None
    for event in (it for it in log if conversation and it.get("conversation") == conversation):
        if event["kind"] == events.SHOWN:
            shown |= lesson.id in event.get("lessons", ())
        elif event.get("lesson") != lesson.id:
            continue
        elif event["kind"] in (events.APPLIED, events.VIOLATION):  # what was checked before this shows nothing of it
            applied, check = event["kind"] == events.APPLIED, None
        elif event["kind"] == events.CHECKED and applied:
            check = event
    if check is None:
        return Outcome(shown, applied, None, None)
    own = words.telling(" ".join([lesson.trigger, *lesson.steps, lesson.check.get("name", "")]))
    is_stated = len(reason.split()) >= 4 and bool(
        (words.telling(reason) & own) - words.telling(" ".join(lesson.packages))
    )
    has_passed = bool(check.get("passed"))
    return Outcome(
        shown, applied, "passed" if has_passed else "failed", is_stated and (has_passed or bool(check.get("related")))
    )


def after(lesson: Lesson, result: str, conversation: str) -> Lesson:
    """A conversation counts once either way."""
    successes, failures = lesson.successes or [], lesson.failures or []
    if result == SUCCESS:
        counted = list(dict.fromkeys([*successes, conversation]))
        return lesson.replace(successes=counted, base=CONFIDENT, trust=1, validated=time.time())
    if result == FAILURE and conversation not in failures:
        base = (CONFIDENT if lesson.confidence is None else lesson.confidence) / 2
        return lesson.replace(failures=[*failures, conversation], base=base, validated=time.time())
    return lesson
