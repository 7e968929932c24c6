from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons import shared
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.lessons import (
    approval,
    assessment,
    skills,
)
from apiproof.lessons.lesson import PENDING, Lesson
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="default: all that are not approved, or in doubt")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    found, log = shared.open_shelf(project), shared.open_log(project)
    known = found.latest().values()
    waiting = [it for it in known if it.state in ("", PENDING) and (not it.approved_by or it.needs_review)]
    assessed = [(it, assessment.assess(it, log, known)) for it in list(map(found.get, options.lessons)) or waiting]
    if options.json:
        print_json([{**shared.as_json(lesson), "assessment": each} for lesson, each in assessed])
        return 0
    for lesson, each in assessed:
        shared.print_lesson(lesson, log, each)
        print(f"  {_next(lesson, project)}\n")
    held = skills.held(project)
    for name in held:
        print(f"The skill {name} is waiting. To read it and decide: apiproof lessons approve {name}")
    if not assessed and not held:
        print("Nothing awaits review.")
    return 0


def _next(lesson: Lesson, project: Project) -> str:
    if lesson.approved_by:
        return f"To renew it: apiproof lessons verify {lesson.id}. To end it: apiproof lessons retire {lesson.id}"
    if obstacle := approval.obstacle(lesson, project):
        return f"It cannot be approved: {obstacle}"
    return f"To approve it: apiproof lessons approve {lesson.id} --digest {lesson.digest[:12]}"
