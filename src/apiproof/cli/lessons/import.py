from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons import shared
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json, print_table
from apiproof.lessons import exchange
from apiproof.lessons import revisions as shelf
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.errors import Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Nothing is run, and nothing is in use until it is approved. Exit status: 1 if one was rejected."
    parser.add_argument("file", metavar="FILE")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    text = files.read_named(options.file, shelf.SIZE_LIMIT)
    with shelf.lock(project):
        known = shared.open_shelf(project).known()
        try:
            found = exchange.arrivals(text, dict(project.config.lesson_trust), known)
        except Undecided as cause:
            raise Undecided(f"{options.file} {cause}") from None
        for lesson in filter(None, (arrival.lesson for arrival in found)):
            shelf.save(project, lesson)
    if options.json:
        print_json([{"id": it.id, "result": it.result, "detail": it.detail} for it in found])
    else:
        print_table(("Lesson", "Result", "Detail"), [(it.id, it.result, it.detail) for it in found])
    return int(any(arrival.result == exchange.REJECTED for arrival in found))
