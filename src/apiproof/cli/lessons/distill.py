from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons import shared
from apiproof.lessons import (
    skills,
)
from apiproof.lessons.lesson import RULE
from apiproof.project.project import Project
from apiproof.support.errors import Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="default: every rule")
    parser.add_argument("--name", metavar="NAME", help="the skill's (default: from the lessons' package)")


def run(options: Namespace) -> int:
    project = Project.checked()
    found = shared.open_shelf(project)
    rules = [lesson for lesson in found.ruling().values() if lesson.stage == RULE]
    lessons = [found.get(name, ruling=True) for name in options.lessons] or rules
    if not lessons:
        raise Undecided("there are no rules yet. Name the lessons to distill")
    if unfit := next((lesson for lesson in lessons if not lesson.is_in_force), None):
        raise Undecided(f"{unfit.id} is not in use: its stage is {unfit.stage}")
    starts = {lesson.id.partition("-")[0] for lesson in lessons if lesson.packages}
    name = options.name or f"{starts.pop() if len(starts) == 1 else 'project'}-lessons"
    path = skills.distill(name, lessons, project)
    print(f"Wrote {project.relative(path)}. To install it: apiproof lessons approve {name}")
    return 0
