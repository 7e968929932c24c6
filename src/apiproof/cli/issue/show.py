from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.issue.choice import chosen, issue_argument, open_project
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.support.text import printable


def arguments(parser: ArgumentParser) -> None:
    issue_argument(parser)
    json_option(parser)


def run(options: Namespace) -> int:
    issue = chosen(options.issue, open_project()[1])
    if options.json:
        print_json({"issue": issue.name, "declared": list(issue.targets or ()), "text": issue.body.strip()})
    else:
        print(printable(issue.body.strip()))
    return 0
