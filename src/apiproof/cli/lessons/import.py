from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons.loading import load_revisions
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json, print_table
from apiproof.lessons import exchange, revisions
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.errors import Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Nothing is run, and nothing is in use until it is approved. Exit status: 1 if one was rejected."
    parser.add_argument("file", metavar="FILE")
    json_option(parser)


def run(options: Namespace) -> int:
    arrivals = _import_file(options.file, Project.checked())
    rows = [{"id": arrival.id, "result": arrival.result.value, "detail": arrival.detail} for arrival in arrivals]
    if options.json:
        print_json(rows)
    else:
        print_table(("Lesson", "Result", "Detail"), [tuple(row.values()) for row in rows])
    if any(arrival.result is exchange.Result.REJECTED for arrival in arrivals):
        return 1
    return 0


def _import_file(path: str, project: Project) -> list[exchange.Arrival]:
    text = files.read_named(path, revisions.SIZE_LIMIT)
    with revisions.lock(project):
        known = load_revisions(project).known()
        try:
            arrivals = exchange.arrivals(text, project, known)
        except Undecided as cause:
            raise Undecided(f"{path} {cause}") from None
        for arrival in arrivals:
            if arrival.lesson:
                revisions.save(project, arrival.lesson)
    return arrivals
