from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons.loading import load_revisions, require_in_force
from apiproof.lessons import skills
from apiproof.lessons.lesson import RULE, Lesson
from apiproof.project.project import Project
from apiproof.support.errors import Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="default: every rule")
    parser.add_argument("--name", metavar="NAME", help="the skill's (default: from the lessons' package)")


def run(options: Namespace) -> int:
    project = Project.checked()
    stored = load_revisions(project)
    if options.lessons:
        lessons = [stored.get_current(name) for name in options.lessons]
    else:
        lessons = [lesson for lesson in stored.current().values() if lesson.stage == RULE]
    if not lessons:
        raise Undecided("there are no rules yet. Name the lessons to distill")
    for lesson in lessons:
        require_in_force(lesson)
    skill_name = options.name or _default_name(lessons)
    path = skills.distill(skill_name, lessons, project)
    print(f"Wrote {project.relative(path)}. To install it: apiproof lessons approve {skill_name}")
    return 0


def _default_name(lessons: list[Lesson]) -> str:
    """A lesson's id starts with its package's name, in a form that also suits a skill's name."""
    packages = {lesson.id.partition("-")[0] for lesson in lessons if lesson.packages}
    if len(packages) == 1:
        return f"{packages.pop()}-lessons"
    return "project-lessons"
