"""Counts how work on a lesson's packages went, with the lesson shown and without. It cannot tell why."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from apiproof.lessons import events, patterns
from apiproof.lessons.lesson import Lesson
from apiproof.packages.package import Package, canonical
from apiproof.source.code import NPM, PYPI, PYTHON, language_by_name

if TYPE_CHECKING:
    from apiproof.lessons.events import Event


@dataclass(frozen=True)
class Counts:
    """Of conversations."""

    failed: int  # a command failed in one of the lesson's packages
    same_mistake: int | None  # with the mistake that the lesson was learned from; None if that is not known
    conversations: int


@dataclass(frozen=True)
class Sides:
    """A side with no work was not measured, and is None."""

    shown: Counts | None
    not_shown: Counts | None


@dataclass(frozen=True)
class Comparison:
    lesson: str
    in_scope: Sides
    out_of_scope: Sides
    unknown_scope: Sides  # the lesson names versions, and the log does not have the version of this work


def compare_all(lessons: Collection[Lesson], log: Sequence[Event]) -> list[Comparison]:
    """Lessons that were shown before the most failures come first."""
    work_by_name: dict[str, list[Event]] = {}
    shown_at: dict[tuple[str, str], str] = {}  # the first time, by lesson and conversation
    for event in log:
        if event["kind"] in (events.WORK, events.FAILURE) and event.get("conversation"):
            for name in {canonical(str(event.get(field, ""))) for field in ("package", "distribution")}:
                work_by_name.setdefault(name, []).append(event)
        elif event["kind"] == events.SHOWN and isinstance(event.get("lessons"), list):
            for lesson_id in event["lessons"]:
                shown_at.setdefault((str(lesson_id), event.get("conversation", "")), event["ts"])
    comparisons = [_compare(lesson, work_by_name, shown_at) for lesson in lessons if lesson.packages]
    return sorted(comparisons, key=_failures_when_shown, reverse=True)


def _compare(lesson: Lesson, work_by_name: dict[str, list[Event]], shown_at: dict[tuple[str, str], str]) -> Comparison:
    work_by_scope: dict[bool | None, dict[str, list[Event]]] = {True: {}, False: {}, None: {}}
    for name in lesson.packages:
        for event in work_by_name.get(canonical(name), []):
            work_by_scope[_is_in_scope(event, lesson)].setdefault(event["conversation"], []).append(event)
    inside, outside, unknown = (_sides(work, lesson, shown_at) for work in work_by_scope.values())
    return Comparison(lesson.id, inside, outside, unknown)


def _is_in_scope(event: Event, lesson: Lesson) -> bool | None:
    file = event.get("file", "")
    if not patterns.covers_path(lesson, file):
        return False
    if not lesson.versions:
        return True
    if not event.get("version"):
        return None
    ecosystem = PYPI if language_by_name(file) in (PYTHON, None) else NPM
    name = lesson.packages[0]
    return patterns.covers(lesson, Package(ecosystem, name, name, str(event["version"])))


def _sides(work: dict[str, list[Event]], lesson: Lesson, shown_at: dict[tuple[str, str], str]) -> Sides:
    """A conversation that was shown the lesson only after all its failures counts as not shown."""
    shown, not_shown = [], []
    for conversation, its_events in work.items():
        failures = [event for event in its_events if event["kind"] == events.FAILURE]
        since = shown_at.get((lesson.id, conversation))
        later_failures = [failure for failure in failures if since and failure["ts"] >= since]
        if since and (later_failures or not failures):
            shown.append(later_failures)
        else:
            not_shown.append(failures)
    return Sides(_counts(shown, lesson), _counts(not_shown, lesson))


def _counts(failures_by_conversation: list[list[Event]], lesson: Lesson) -> Counts | None:
    if not failures_by_conversation:
        return None
    keys_of_failed = [{event.get("key") for event in failures} for failures in failures_by_conversation if failures]
    same_mistake = sum(lesson.key in keys for keys in keys_of_failed) if lesson.key else None
    return Counts(len(keys_of_failed), same_mistake, len(failures_by_conversation))


def _failures_when_shown(comparison: Comparison) -> int:
    scopes = (comparison.in_scope, comparison.out_of_scope, comparison.unknown_scope)
    return sum(sides.shown.failed for sides in scopes if sides.shown)
