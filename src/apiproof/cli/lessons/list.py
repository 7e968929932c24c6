from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons import shared
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json, print_table
from apiproof.lessons.lesson import DISMISSED, RETIRED, Lesson
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also those that were dismissed or retired")
    json_option(parser)


def run(options: Namespace) -> int:
    found = shared.open_shelf(Project.checked())
    every = {(it.id, it.digest): it for it in [*found.ruling().values(), *found.latest().values()]}
    lessons = [it for _, it in sorted(every.items()) if options.all or it.state not in (DISMISSED, RETIRED)]
    if options.json:
        print_json(list(map(shared.as_json, lessons)))
    elif lessons:
        print_table(("Lesson", "Stage", "Confidence", "Scope", "Advice"), list(map(_row, lessons)))
    else:
        print("There are no lessons.")
    return 0


def _row(lesson: Lesson) -> tuple[str, ...]:
    stage = [lesson.stage, *["approved"] * bool(lesson.approved_by), *["up for review"] * lesson.needs_review]
    confidence = "-" if lesson.confidence is None else f"{lesson.confidence:.2f}"
    return lesson.id, ", ".join(stage), confidence, lesson.scope, lesson.advice
