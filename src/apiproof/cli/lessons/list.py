from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons.display import as_json, stage_in_words
from apiproof.cli.lessons.loading import load_revisions
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json, print_table
from apiproof.lessons.lesson import Lesson
from apiproof.lessons.revisions import Revisions
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also those that were dismissed or retired")
    json_option(parser)


def run(options: Namespace) -> int:
    lessons = _current_and_latest(load_revisions(Project.checked()))
    if not options.all:
        lessons = [lesson for lesson in lessons if not lesson.is_turned_down]
    if options.json:
        print_json([as_json(lesson) for lesson in lessons])
    elif lessons:
        print_table(("Lesson", "Stage", "Confidence", "Scope", "Advice"), [_row(lesson) for lesson in lessons])
    else:
        print("There are no lessons.")
    return 0


def _current_and_latest(stored: Revisions) -> list[Lesson]:
    """An approved lesson is listed twice if a refinement of it awaits approval."""
    by_revision = {}
    for lesson in [*stored.current().values(), *stored.latest().values()]:
        by_revision[lesson.id, lesson.digest] = lesson
    return [by_revision[key] for key in sorted(by_revision)]


def _row(lesson: Lesson) -> tuple[str, ...]:
    confidence = "-" if lesson.confidence is None else f"{lesson.confidence:.2f}"
    return lesson.id, stage_in_words(lesson), confidence, lesson.scope, lesson.advice
