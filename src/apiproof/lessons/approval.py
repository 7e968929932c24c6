"""Moves a lesson into the committed folder, and out of it again. The caller must have a person's consent."""

from __future__ import annotations

import os
import time

from apiproof.git.command import git
from apiproof.lessons import assessment, checking, formats, revisions
from apiproof.lessons.lesson import DISMISSED, MEMORY, PENDING, RETIRED, SUCCESSES_FOR_RULE, Lesson
from apiproof.project.project import Project
from apiproof.project.root import APPROVED
from apiproof.support import files

HAS_A_SECRET = "it has a secret in it"


def current_user(project: Project) -> str:
    """The person at this machine, by git's email address if it has one."""
    email = (git(project.root, "config", "user.email") or "").strip().lower()
    return email or os.environ.get("USER") or f"user {os.getuid()}"


def obstacle(lesson: Lesson, project: Project, *, is_pilot: bool = False) -> str | None:
    """Why the lesson cannot be approved, if anything stands in the way."""
    if assessment.has_secret(assessment.text_of(lesson)):
        return HAS_A_SECRET
    if lesson.source and lesson.author == current_user(project):
        return "an imported lesson needs the approval of someone other than its author"
    if is_pilot and not lesson.has_pattern:
        return "only a lesson with a pattern can be piloted, since no other can warn"
    if lesson.is_pilot and not is_pilot and not lesson.has_earned_rule:
        return f"a pilot may deny once it has {SUCCESSES_FOR_RULE} successes, and this one has {lesson.success_count}"
    if lesson.has_pattern and lesson.state == PENDING:
        return checking.problem_in_examples(lesson)  # trying a pattern runs no code, so it is done on the spot
    may_lack_check = lesson.kind == MEMORY or bool(lesson.source)
    if not lesson.holds and (lesson.check or not may_lack_check):
        return f"its check has not passed for this revision. Run: apiproof lessons verify {lesson.id}"
    return None


def approve(lesson: Lesson, project: Project, *, is_pilot: bool = False) -> str:
    """Returns the file to commit."""
    path = f"{APPROVED}/{lesson.id}.md"
    text = formats.as_markdown(lesson, current_user(project), time.time(), is_pilot=is_pilot)
    revisions.save(project, lesson.replace(state="", was_shared=True, failed_in_pilot=0))
    files.write(files.own_path(project.root, path), text.encode())
    revisions.forget_in_force(project)
    return path


def dismiss(lesson: Lesson, project: Project) -> bool:
    """Turn down this revision alone. Returns whether a committed file was removed.

    The private copy stays, here and in `retire`, so that the lesson is not learned again.
    """
    revisions.save(project, lesson.replace(state=DISMISSED))
    if not lesson.approved_by:
        return False
    return _remove_committed_file(lesson, project)


def retire(lesson: Lesson, project: Project) -> bool:
    """Also removes the lesson's committed file, whichever revision is in it. Returns whether there was one."""
    revisions.save(project, lesson.replace(state=RETIRED))
    return _remove_committed_file(lesson, project)


def _remove_committed_file(lesson: Lesson, project: Project) -> bool:
    if not os.path.lexists(f"{project.root}/{APPROVED}/{lesson.id}.md"):
        return False
    # Only the folder is resolved: if the file is a link, the link goes and its target stays.
    os.unlink(f"{files.own_path(project.root, APPROVED)}/{lesson.id}.md")
    revisions.forget_in_force(project)
    return True
