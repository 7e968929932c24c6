from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.issue.choice import issue_argument, open_project, read_issue
from apiproof.cli.options import json_option
from apiproof.cli.output import note, print_json
from apiproof.issues.issue import TARGETS_KEY, Issue
from apiproof.issues.targets import Targets, declare, targets_of
from apiproof.support.text import one_line


def arguments(parser: ArgumentParser) -> None:
    issue_argument(parser)
    parser.add_argument("--extract", action="store_true", help="also ask a model with no tools, if none are declared")
    parser.add_argument("--write", action="store_true", help=f"add them to the issue as {TARGETS_KEY}")
    json_option(parser)


def run(options: Namespace) -> int:
    project, tracker = open_project()
    issue = read_issue(options.issue, tracker)
    targets = targets_of(issue, project, extract=options.extract)
    if targets.caveat:
        message = f"Note: without a model, {targets.caveat}."
        if not options.extract:
            message += " --extract asks one."
        note(message)
    if options.write and not targets.declared:
        _write(issue, targets)
    if options.json:
        print_json(
            {"issue": issue.name, "targets": targets.names, "declared": targets.declared, "caveat": targets.caveat}
        )
    else:
        for name in targets.names:
            print(one_line(name))
    return 0


def _write(issue: Issue, targets: Targets) -> None:
    if targets.items or targets.extracted:
        declare(issue, targets.names)
    else:
        note("Nothing was written: an empty list would declare that the issue needs no proof.")
