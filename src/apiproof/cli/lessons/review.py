from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from apiproof.cli.lessons.display import as_json, print_lesson
from apiproof.cli.lessons.loading import load_log, load_revisions
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.lessons import approval, skills
from apiproof.lessons.assessment import assess
from apiproof.lessons.lesson import Lesson
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="default: all that are not approved, or in doubt")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    stored = load_revisions(project)
    log = load_log(project)
    known = stored.latest().values()
    if options.lessons:
        lessons = [stored.get_latest(name) for name in options.lessons]
    else:
        lessons = [lesson for lesson in known if _awaits_review(lesson)]
    if options.json:
        print_json([{**as_json(lesson), "assessment": asdict(assess(lesson, log, known))} for lesson in lessons])
        return 0
    for lesson in lessons:
        print_lesson(lesson, log, assess(lesson, log, known))
        print(f"  {_next_step(lesson, project)}\n")
    waiting_skills = skills.awaiting_approval(project)
    for name in waiting_skills:
        print(f"The skill {name} is waiting. To read it and decide: apiproof lessons approve {name}")
    if not lessons and not waiting_skills:
        print("Nothing awaits review.")
    return 0


def _awaits_review(lesson: Lesson) -> bool:
    return not lesson.is_turned_down and (not lesson.approved_by or lesson.needs_review)


def _next_step(lesson: Lesson, project: Project) -> str:
    if lesson.approved_by:
        return f"To renew it: apiproof lessons verify {lesson.id}. To end it: apiproof lessons retire {lesson.id}"
    if obstacle := approval.obstacle(lesson, project):
        return f"It cannot be approved: {obstacle}"
    return f"To approve it: apiproof lessons approve {lesson.id} --digest {lesson.digest[:12]}"
