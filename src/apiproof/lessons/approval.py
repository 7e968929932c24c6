"""Moves a lesson into the committed folder, and out of it again. The caller has a person's consent."""

from __future__ import annotations

import os
import time

from apiproof.git.command import git
from apiproof.lessons import assessment, checking, formats
from apiproof.lessons import revisions as shelf
from apiproof.lessons.lesson import DISMISSED, MEMORY, PENDING, RETIRED, Lesson
from apiproof.project.project import Project
from apiproof.project.root import APPROVED
from apiproof.support import files


def person(project: Project) -> str:
    """Who is at this machine, as git knows them."""
    known = (git(project.root, "config", "user.email") or "").strip().lower()
    return known or os.environ.get("USER") or f"user {os.getuid()}"


def obstacle(lesson: Lesson, project: Project) -> str | None:
    if assessment.SECRET in assessment.sensitive(assessment.text_of(lesson)):
        return "it has a secret in it"
    if lesson.source and lesson.author == person(project):
        return "an imported lesson needs the approval of someone other than its author"
    if lesson.has_pattern and lesson.state == PENDING:
        return checking.in_examples(lesson)
    if not lesson.holds and (lesson.check or not (lesson.kind == MEMORY or lesson.source)):
        return f"its check has not passed for this revision. Run: apiproof lessons verify {lesson.id}"
    return None


def approve(lesson: Lesson, project: Project) -> str:
    """Returns the file to commit."""
    path = f"{APPROVED}/{lesson.id}.md"
    text = formats.as_markdown(lesson, person(project), time.time())
    shelf.save(project, lesson.replace(state="", was_shared=True))
    files.write(files.own_path(project.root, path), text.encode())
    return path


def withdraw(lesson: Lesson, project: Project, state: str) -> bool:
    """Whether a committed file was removed. The private copy stays, so that it is not learned again."""
    shelf.save(project, lesson.replace(state=state))
    path = f"{project.root}/{APPROVED}/{lesson.id}.md"
    is_committed = os.path.lexists(path) and (state == RETIRED or (state == DISMISSED and bool(lesson.approved_by)))
    if is_committed:
        os.unlink(f"{files.own_path(project.root, APPROVED)}/{lesson.id}.md")
    return is_committed
