from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons.confirmation import confirm
from apiproof.cli.lessons.display import print_lesson
from apiproof.cli.lessons.loading import load_log, load_revisions
from apiproof.cli.output import note
from apiproof.lessons import approval, assessment, revisions, skills
from apiproof.lessons.lesson import RULE, Lesson
from apiproof.lessons.reach import reach_of
from apiproof.lessons.revisions import Revisions
from apiproof.project.project import Project
from apiproof.support.errors import Undecided
from apiproof.support.text import digest, printable


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "It shows the revision and asks. Exit status: 0 approved, 1 not, 2 there is nobody to ask."
    parser.add_argument("name", metavar="LESSON|SKILL")
    parser.add_argument(
        "--digest", default="", metavar="D", help="refuse unless the revision's digest starts with this"
    )
    parser.add_argument("--pilot", action="store_true", help="commit it as a rule that only warns")


def run(options: Namespace) -> int:
    project = Project.checked()
    if skill_text := skills.awaiting_approval(project).get(options.name):
        if options.pilot:
            raise Undecided("a skill cannot be piloted")
        return _approve_skill(options.name, skill_text, options.digest, project)
    return _approve_lesson(options.name, options.digest, project, is_pilot=options.pilot)


def _approve_lesson(name: str, expected_digest: str, project: Project, *, is_pilot: bool) -> int:
    stored = load_revisions(project)
    log = load_log(project)
    lesson = stored.get_latest(name)
    print_lesson(lesson, log, assessment.assess(lesson, log, stored.latest().values()), reach_of(lesson, project))
    obstacle = approval.obstacle(lesson, project, is_pilot=is_pilot)
    action = "pilot" if is_pilot else "approve"
    question = f"{action.capitalize()} this revision, for everyone who has this repository?"
    if not _get_approval(action, question, lesson.digest, expected_digest, obstacle):
        return 1
    with revisions.lock(project):
        reread = Revisions(project).get_latest(lesson.id)
        if reread.digest != lesson.digest:
            raise Undecided("it changed while you were being asked, so nothing was approved")
        path = approval.approve(reread, project, is_pilot=is_pilot)
    print(f"Approved. Commit {path}")
    print(_effect(Revisions(project).get_current(lesson.id), project))
    return 0


def _effect(lesson: Lesson, project: Project) -> str:
    if lesson.is_pilot:
        return "It is a pilot, and only warns until it is approved again without --pilot."
    if lesson.stage != RULE or not lesson.has_pattern:
        return "It is shown as advice, and denies nothing."
    if lesson.needs_review:
        return f"Its confidence is low, so it only warns. Run: apiproof lessons verify {lesson.id}, and approve again."
    if project.config.require_signed_lessons:
        return "It denies in block mode once that commit is signed: git commit -S"
    return "It denies in block mode."


def _approve_skill(name: str, text: str, expected_digest: str, project: Project) -> int:
    print(printable(text))
    obstacle = approval.HAS_A_SECRET if assessment.has_secret(text) else None
    if not _get_approval("approve", "Install this skill?", digest(text), expected_digest, obstacle):
        return 1
    path = skills.install(name, text, project)
    print(f"Approved. Commit {path}")
    return 0


def _get_approval(action: str, question: str, actual_digest: str, expected_digest: str, obstacle: str | None) -> bool:
    """Ask the person, unless the revision is not the expected one or something else stands in the way."""
    if not actual_digest.startswith(expected_digest.lower()):
        obstacle = f"its revision is now {actual_digest[:12]}, not {expected_digest}"
    if obstacle:
        note(f"It cannot be approved: {obstacle}")
        return False
    return confirm(question, f"{action} {actual_digest}")
