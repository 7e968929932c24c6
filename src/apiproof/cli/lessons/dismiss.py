from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons.display import print_withdrawal
from apiproof.cli.lessons.loading import load_revisions
from apiproof.lessons import approval, revisions, skills
from apiproof.lessons.lesson import DISMISSED
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="LESSON|SKILL")


def run(options: Namespace) -> int:
    project = Project.checked()
    if options.name in skills.awaiting_approval(project):
        skills.discard(options.name, project)
        print(f"The skill {options.name} is dismissed.")
        return 0
    with revisions.lock(project):
        lesson = load_revisions(project).get_latest(options.name)
        removed_file = approval.dismiss(lesson, project)
    print_withdrawal(lesson, DISMISSED, removed_file=removed_file)
    return 0
