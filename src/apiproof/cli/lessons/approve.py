from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons import shared
from apiproof.cli.output import note
from apiproof.lessons import approval, assessment, revisions, skills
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


def run(options: Namespace) -> int:
    project = Project.checked()
    if text := skills.held(project).get(options.name):
        return _skill(options.name, text, options.digest, project)
    found, log = shared.open_shelf(project), shared.open_log(project)
    lesson = found.get(options.name)
    shared.print_lesson(lesson, log, assessment.assess(lesson, log, found.latest().values()))
    if not _may_ask(approval.obstacle(lesson, project), lesson.digest, options.digest):
        return 1
    if not shared.confirm("Approve this revision, for everyone who has this repository?", f"approve {lesson.digest}"):
        return 1
    with revisions.lock(project):
        now = Revisions(project).get(lesson.id)
        if now.digest != lesson.digest:
            raise Undecided("it changed while you were being asked, so nothing was approved")
        print(f"Approved. Commit {approval.approve(now, project)}")
    return 0


def _skill(name: str, text: str, wanted: str, project: Project) -> int:
    print(printable(text))
    obstacle = "it has a secret in it" if assessment.SECRET in assessment.sensitive(text) else None
    if not _may_ask(obstacle, digest(text), wanted) or not shared.confirm(
        "Install this skill?", f"approve {digest(text)}"
    ):
        return 1
    print(f"Approved. Commit {skills.install(name, text, project)}")
    return 0


def _may_ask(obstacle: str | None, revision: str, wanted: str) -> bool:
    if not revision.startswith(wanted.lower()):
        obstacle = f"its revision is now {revision[:12]}, not {wanted}"
    if obstacle:
        note(f"It cannot be approved: {obstacle}")
    return not obstacle
