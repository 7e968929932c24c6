from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons.display import print_withdrawal
from apiproof.cli.lessons.loading import load_revisions
from apiproof.lessons import approval, revisions, skills
from apiproof.lessons.lesson import RETIRED
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="LESSON|SKILL")


def run(options: Namespace) -> int:
    project = Project.checked()
    if skills.is_installed(options.name, project):
        skills.uninstall(options.name, project)
        print(f"The skill {options.name} is back in the holding folder. Commit its removal.")
        return 0
    with revisions.lock(project):
        stored = load_revisions(project)
        lesson = stored.get_current(options.name)
        removed_file = approval.retire(lesson, project)
        # A refinement that awaits approval would otherwise take its place.
        approval.retire(stored.get_latest(options.name), project)
    print_withdrawal(lesson, RETIRED, removed_file=removed_file)
    return 0
