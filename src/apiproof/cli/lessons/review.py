from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from apiproof.cli.lessons.display import as_json, print_lesson
from apiproof.cli.lessons.loading import load_log, load_revisions
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.lessons import approval, skills
from apiproof.lessons.assessment import Assessment, assess
from apiproof.lessons.lesson import Lesson
from apiproof.lessons.reach import Reach, reach_of
from apiproof.lessons.signatures import why_unsigned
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
        lessons = [lesson for lesson in known if _awaits_review(lesson, project)]
    if options.json:
        print_json([_as_row(lesson, assess(lesson, log, known), reach_of(lesson, project)) for lesson in lessons])
        return 0
    for lesson in lessons:
        print_lesson(lesson, log, assess(lesson, log, known), reach_of(lesson, project))
        print(f"  {_next_step(lesson, project)}\n")
    waiting_skills = skills.awaiting_approval(project)
    for name in waiting_skills:
        print(f"The skill {name} is waiting. To read it and decide: apiproof lessons approve {name}")
    if not lessons and not waiting_skills:
        print("Nothing awaits review.")
    return 0


def _as_row(lesson: Lesson, assessment: Assessment, reach: Reach | None) -> dict[str, object]:
    return {**as_json(lesson), "assessment": asdict(assessment), "reach": asdict(reach) if reach else None}


def _awaits_review(lesson: Lesson, project: Project) -> bool:
    if lesson.is_turned_down:
        return False
    if not lesson.approved_by or lesson.needs_review or lesson.has_outgrown_approval:
        return True
    return (lesson.is_pilot and lesson.has_earned_rule) or bool(_missing_signature(lesson, project))


def _missing_signature(lesson: Lesson, project: Project) -> str | None:
    if project.config.require_signed_lessons and lesson.may_deny and lesson.has_pattern:
        return why_unsigned(lesson, project)
    return None


def _next_step(lesson: Lesson, project: Project) -> str:
    approve = f"apiproof lessons approve {lesson.id} --digest {lesson.digest[:12]}"
    to_end = f"To end it: apiproof lessons retire {lesson.id}"
    if lesson.is_pilot and lesson.failed_in_pilot:
        return f"It failed in its pilot. To go on with the pilot: {approve} --pilot. {to_end}"
    if lesson.has_outgrown_approval:
        return f"It has become a rule here, and its committed file is only a lesson. To share the rule: {approve}"
    if reason := _missing_signature(lesson, project):
        return f"It only warns, since {reason}. To let it deny: {approve}, and then git commit -S"
    if lesson.approved_by and (lesson.needs_review or not lesson.is_pilot):
        return f"To renew it: apiproof lessons verify {lesson.id}. {to_end}"
    if obstacle := approval.obstacle(lesson, project):
        return f"It cannot be approved: {obstacle}"
    if lesson.is_pilot:
        return f"It only warns. To let it deny: {approve}"
    if lesson.has_pattern:
        return f"To approve it: {approve}\n  Add --pilot to make it a rule that only warns."
    return f"To approve it: {approve}"
