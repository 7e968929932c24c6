"""`apiproof status`: the project's wrong calls, the state of its packages, and what to do next."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli import records
from apiproof.cli.options import json_option
from apiproof.cli.output import note_skipped, print_json
from apiproof.cli.status import packages
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "It only reports: the exit status is 0 whatever it finds. For CI, use apiproof gate."
    parser.add_argument("--all", action="store_true", help="list every package, even if there are no records")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    rows = packages.rows_of(project, note_skipped)
    if options.json:
        print_json([packages.as_json(row) for row in rows])
    else:
        from apiproof.cli.status.overview import print_overview  # the JSON needs no check of calls

        print_overview(project, rows, lists_all=options.all)
    records.warn_of_unreadable(project)
    return 0
