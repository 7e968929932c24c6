from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons import shared
from apiproof.lessons import approval, skills
from apiproof.lessons import revisions as shelf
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
    with shelf.lock(project):
        found = shared.open_shelf(project)
        revisions = [found.get(options.name, ruling=True), found.get(options.name)]
        removed = [approval.withdraw(lesson, project, RETIRED) for lesson in revisions]
    print(f"{revisions[0].id} is retired." + " Commit the removal of its file." * any(removed))
    return 0
