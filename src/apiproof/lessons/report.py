"""What has happened by week, and whether the wiring that would see it works."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import TYPE_CHECKING

from apiproof.git.command import git
from apiproof.lessons import events, store
from apiproof.project.project import Project
from apiproof.project.root import APPROVED, checkout_of
from apiproof.registry import dates
from apiproof.support import files
from apiproof.support.text import count

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

COLUMNS = ("mistakes", "violations", "saves", "rules")
HOOKS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure")
_COUNTED = {
    events.FAILURE: "mistakes",
    events.CLAIM: "mistakes",
    events.VIOLATION: "violations",
    events.SAVE: "saves",
    events.PROMOTION: "rules",
}


def by_week(log: Sequence[Event]) -> dict[date, Counter[str]]:
    """By its Monday. A week with no event at all was not measured, and is absent."""
    mondays = {
        text: day - timedelta(day.weekday()) for text in {it["ts"][:10] for it in log} if (day := dates.parse(text))
    }
    weeks: dict[date, Counter[str]] = {}
    for event in (event for event in log if event["ts"][:10] in mondays):
        column = _COUNTED.get(event["kind"], "") if event.get("is_finding", True) else ""
        weeks.setdefault(mondays[event["ts"][:10]], Counter())[column] += 1
    return dict(sorted(weeks.items()))


def health(project: Project, unreadable: list[str]) -> Iterator[tuple[str, bool, str]]:
    """Each check, whether it is fine, and what was found."""
    folder = store.folder(project)
    yield "capture", store.is_on(project), "on" if store.is_on(project) else "off. Run: apiproof init --lessons"
    yield (
        "gate",
        project.config.is_active,
        f"mode {project.config.mode}" if project.config.is_active else "off, so no hook runs",
    )
    silent = [name for name in HOOKS if not os.path.exists(f"{folder}/heard/{name}")]
    yield (
        "hooks",
        len(silent) < len(HOOKS),
        f"not heard from yet: {', '.join(silent)}" if silent else "all have been heard from",
    )
    if checkout_of(project.root) and os.path.isdir(folder):
        tracked = git(folder, "ls-files", "--cached", "--others", "--exclude-standard")
        yield (
            "privacy",
            not tracked,
            "git sees files in the private store" if tracked else "git ignores the private store",
        )
        if git(project.root, "--no-literal-pathspecs", "check-ignore", "-q", f"{APPROVED}/x.md") is not None:
            yield "sharing", False, f"git ignores {APPROVED}/, so approved lessons reach nobody"
    if aside := files.peek(f"{folder}/{events.SET_ASIDE}").count("\n"):
        yield "log", False, f"{count(aside, 'bad line')} set aside in {project.relative(folder)}/{events.SET_ASIDE}"
    yield from (("lessons", False, complaint) for complaint in unreadable)
