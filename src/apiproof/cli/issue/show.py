from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.issue.choice import issue_argument, open_project, read_issue
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.support.text import printable


def arguments(parser: ArgumentParser) -> None:
    issue_argument(parser)
    json_option(parser)


def run(options: Namespace) -> int:
    _, tracker = open_project()
    issue = read_issue(options.issue, tracker)
    text = issue.body.strip()
    if options.json:
        print_json({"issue": issue.name, "declared": list(issue.targets or ()), "text": text})
    else:
        print(printable(text))
    return 0
