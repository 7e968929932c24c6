"""Loads lessons and events for a command, and warns of whatever could not be read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from apiproof.cli.output import note
from apiproof.lessons import event_log
from apiproof.lessons.lesson import Lesson
from apiproof.lessons.revisions import Revisions
from apiproof.project.project import Project
from apiproof.support.errors import Undecided

if TYPE_CHECKING:
    from apiproof.lessons.events import Event


def load_revisions(project: Project) -> Revisions:
    stored = Revisions(project)
    for complaint in stored.unreadable:
        note(f"Warning: {complaint}")
    return stored


def load_log(project: Project) -> list[Event]:
    """The log, brought up to date with any fixes that have been undone."""
    log = event_log.read(project, note)
    event_log.add_rollbacks(project, log)
    return log


def require_in_force(lesson: Lesson) -> None:
    if not lesson.is_in_force:
        raise Undecided(f"{lesson.id} is not in use: its stage is {lesson.stage}")
