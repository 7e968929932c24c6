from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons import shared
from apiproof.lessons import approval, skills
from apiproof.lessons import revisions as shelf
from apiproof.lessons.lesson import DISMISSED
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="LESSON|SKILL")


def run(options: Namespace) -> int:
    project = Project.checked()
    if options.name in skills.held(project):
        skills.discard(options.name, project)
        print(f"The skill {options.name} is dismissed.")
        return 0
    with shelf.lock(project):
        lesson = shared.open_shelf(project).get(options.name)
        was_committed = approval.withdraw(lesson, project, DISMISSED)
    print(f"{lesson.id} is dismissed." + " Commit the removal of its file." * was_committed)
    return 0
