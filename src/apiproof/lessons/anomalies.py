"""What stands out in the log: a bad week for one package, and a rule that keeps being broken."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median
from typing import TYPE_CHECKING

from apiproof.lessons import events
from apiproof.lessons.lesson import Lesson
from apiproof.lessons.mistakes import is_mistake
from apiproof.lessons.report import events_by_week
from apiproof.support.text import count, one_line

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

_FEWEST_MISTAKES = 5
_TIMES_THE_USUAL = 3
_FEWEST_EARLIER_WEEKS = 2
_MOST_EARLIER_WEEKS = 8
_RECENT_WEEKS = 4
_OFTEN_BROKEN = 5  # times; or in so many conversations:
_WIDELY_BROKEN = 3


@dataclass(frozen=True)
class BadWeek:
    week: str
    package: str
    mistakes: int
    usual: float
    version_change: list[str] | None  # from and to; None if the log shows none
    kind: str = "bad week"

    def __str__(self) -> str:
        text = f"Week of {self.week}: {self.mistakes} mistakes with {self.package}, where {self.usual:g} is usual."
        if self.version_change:
            text += f" Its version went from {' to '.join(self.version_change)}."
        return one_line(text)


@dataclass(frozen=True)
class BrokenRule:
    lesson: str
    violations: int
    conversations: int
    since: str
    kind: str = "broken rule"

    def __str__(self) -> str:
        extent = f"{count(self.violations, 'time')} in {count(self.conversations, 'conversation')}"
        return f"The rule {self.lesson} keeps being broken: {extent} since {self.since}."


def anomalies(lessons: Collection[Lesson], log: Sequence[Event]) -> list[BadWeek | BrokenRule]:
    weeks = events_by_week(sorted(log, key=lambda event: event["ts"]))
    weeks_by_package: dict[str, dict[date, list[Event]]] = {}
    for monday, weeks_events in weeks.items():
        for event in weeks_events:
            if event.get("package"):
                weeks_by_package.setdefault(event["package"], {}).setdefault(monday, []).append(event)
    bad_weeks = []
    for package, packages_weeks in weeks_by_package.items():
        bad_weeks += _bad_weeks(package, packages_weeks, list(weeks))
    return [*sorted(bad_weeks, key=lambda bad_week: bad_week.week, reverse=True), *_broken_rules(lessons, weeks)]


def _bad_weeks(package: str, weeks: dict[date, list[Event]], measured: list[date]) -> list[BadWeek]:
    """What is usual is the median of earlier weeks with the package; if those are too few, of any that were logged."""
    mistakes = {monday: sum(map(is_mistake, weeks.get(monday, []))) for monday in measured}
    bad_weeks = []
    for monday in weeks:
        earlier = [week for week in weeks if week < monday]
        if len(earlier) < _FEWEST_EARLIER_WEEKS:
            earlier = [week for week in measured if week < monday]
        if len(earlier) < _FEWEST_EARLIER_WEEKS:
            continue
        usual = median(mistakes[week] for week in earlier[-_MOST_EARLIER_WEEKS:])
        if mistakes[monday] >= max(_FEWEST_MISTAKES, _TIMES_THE_USUAL * usual):
            bad_weeks.append(BadWeek(str(monday), package, mistakes[monday], usual, _version_change(weeks, monday)))
    return bad_weeks


def _version_change(weeks: dict[date, list[Event]], monday: date) -> list[str] | None:
    """The last change within the week, or from the version that was last seen before it."""
    versions: list[str] = []
    for week, weeks_events in weeks.items():
        if week <= monday:
            # A fix repeats the version of its failure, though the fix may have been an upgrade.
            seen = [str(event["version"]) for event in weeks_events if event.get("version") and "of" not in event]
            versions = versions[-1:] + seen
    others = [version for version in versions if version != versions[-1]]
    return [others[-1], versions[-1]] if others else None


def _broken_rules(lessons: Collection[Lesson], weeks: dict[date, list[Event]]) -> list[BrokenRule]:
    recent = list(weeks)[-_RECENT_WEEKS:]
    violations_by_lesson: dict[str, list[Event]] = {lesson.id: [] for lesson in lessons}
    for monday in recent:
        for event in weeks[monday]:
            is_finding = event["kind"] == events.VIOLATION and event.get("is_finding", True)
            if is_finding and event.get("lesson") in violations_by_lesson:
                violations_by_lesson[event["lesson"]].append(event)
    broken = []
    for lesson_id, violations in violations_by_lesson.items():
        conversations = {event.get("conversation") for event in violations}
        if len(violations) >= _OFTEN_BROKEN or len(conversations) >= _WIDELY_BROKEN:
            since = violations[0]["ts"].partition("T")[0]
            broken.append(BrokenRule(lesson_id, len(violations), len(conversations), since))
    return sorted(broken, key=lambda rule: rule.violations, reverse=True)
