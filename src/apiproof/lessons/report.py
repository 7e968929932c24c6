"""Counts what has happened each week, and checks that lessons are set up to see it."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING

from apiproof.git.command import git
from apiproof.lessons import events, store
from apiproof.lessons.event_log import BAD_LINES
from apiproof.project.project import Project
from apiproof.project.root import APPROVED, checkout_of
from apiproof.registry import dates
from apiproof.support import files
from apiproof.support.text import count

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

COLUMNS = ("mistakes", "violations", "saves", "rules")
_HOOKS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure")
_COLUMN_BY_KIND = {
    events.FAILURE: "mistakes",
    events.CLAIM: "mistakes",
    events.VIOLATION: "violations",
    events.SAVE: "saves",
    events.PROMOTION: "rules",
}


@dataclass(frozen=True)
class HealthCheck:
    name: str
    is_fine: bool
    detail: str


def events_by_week(log: Sequence[Event]) -> dict[date, list[Event]]:
    """Under each week's Monday, the oldest first. A week with no event at all was not measured, and is absent."""
    events_by_day: dict[str, list[Event]] = {}
    for event in log:
        events_by_day.setdefault(event["ts"][: len("YYYY-MM-DD")], []).append(event)
    weeks: dict[date, list[Event]] = {}
    for day_text, days_events in events_by_day.items():
        if day := dates.parse(day_text):
            weeks.setdefault(day - timedelta(day.weekday()), []).extend(days_events)
    return dict(sorted(weeks.items()))


def by_week(log: Sequence[Event]) -> dict[date, Counter[str]]:
    """Each week's counts by column."""
    weeks: dict[date, Counter[str]] = {}
    for monday, weeks_events in events_by_week(log).items():
        counts = weeks[monday] = Counter()
        for event in weeks_events:
            if event["kind"] in _COLUMN_BY_KIND and event.get("is_finding", True):
                counts[_COLUMN_BY_KIND[event["kind"]]] += 1
    return weeks


def health(project: Project, unreadable: list[str]) -> list[HealthCheck]:
    """`unreadable` has a complaint for each lesson's file that could not be read."""
    folder = store.folder(project)
    checks = [_check_capture(project), _check_gate(project), _check_hooks(folder)]
    if checkout_of(project.root) and os.path.isdir(folder):
        checks.append(_check_privacy(folder))
        if _ignores_approved_lessons(project):
            checks.append(HealthCheck("sharing", False, f"git ignores {APPROVED}/, so approved lessons reach nobody"))
    if bad_lines := files.peek(f"{folder}/{BAD_LINES}").count("\n"):
        detail = f"{count(bad_lines, 'bad line')} set aside in {project.relative(folder)}/{BAD_LINES}"
        checks.append(HealthCheck("log", False, detail))
    for complaint in unreadable:
        checks.append(HealthCheck("lessons", False, complaint))
    return checks


def _check_capture(project: Project) -> HealthCheck:
    if store.is_on(project):
        return HealthCheck("capture", True, "on")
    return HealthCheck("capture", False, "off. Run: apiproof init --lessons")


def _check_gate(project: Project) -> HealthCheck:
    if project.config.is_active:
        return HealthCheck("gate", True, f"mode {project.config.mode}")
    return HealthCheck("gate", False, "off, so no hook runs")


def _check_hooks(folder: str) -> HealthCheck:
    """One hook is enough to show that the plugin is installed. The others may have had no occasion yet."""
    silent = [name for name in _HOOKS if not os.path.exists(f"{folder}/heard/{name}")]
    if not silent:
        return HealthCheck("hooks", True, "all have been heard from")
    return HealthCheck("hooks", len(silent) < len(_HOOKS), f"not heard from yet: {', '.join(silent)}")


def _check_privacy(folder: str) -> HealthCheck:
    if git(folder, "ls-files", "--cached", "--others", "--exclude-standard"):
        return HealthCheck("privacy", False, "git sees files in the private store")
    return HealthCheck("privacy", True, "git ignores the private store")


def _ignores_approved_lessons(project: Project) -> bool:
    return git(project.root, "--no-literal-pathspecs", "check-ignore", "-q", f"{APPROVED}/x.md") is not None
