from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.issue.choice import issue_argument, open_project, read_issue
from apiproof.gate.judge import finish
from apiproof.issues.context import context_block
from apiproof.issues.targets import targets_of


def arguments(parser: ArgumentParser) -> None:
    issue_argument(parser)


def run(options: Namespace) -> int:
    project, tracker = open_project()
    issue = read_issue(options.issue, tracker)
    print(context_block(issue, targets_of(issue, project), project))
    finish(project)
    return 0
