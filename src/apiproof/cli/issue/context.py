from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.issue.choice import chosen, issue_argument, open_project
from apiproof.issues.context import context
from apiproof.issues.targets import targets_of


def arguments(parser: ArgumentParser) -> None:
    issue_argument(parser)


def run(options: Namespace) -> int:
    project, tracker = open_project()
    issue = chosen(options.issue, tracker)
    print(context(issue, targets_of(issue, project), project))
    return 0
