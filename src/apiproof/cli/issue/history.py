from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from apiproof.cli.issue.choice import issue_argument, open_project, read_issue
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.issues.history import Outcome, history_of
from apiproof.support.text import one_line


def arguments(parser: ArgumentParser) -> None:
    issue_argument(parser)
    json_option(parser)


def run(options: Namespace) -> int:
    project, tracker = open_project()
    issue = read_issue(options.issue, tracker)
    history = history_of(issue, project.root)
    outcome = history.outcome.value
    if options.json:
        print_json({"issue": issue.name, **asdict(history), "outcome": outcome})
    elif history.outcome is Outcome.UNKNOWN:
        print(one_line(f"{outcome}: no commit could be tied to {issue.name}, by fix_commit or by its subject"))
    else:
        files = ", ".join(history.changed or history.files)
        print(one_line(f"{outcome} since the fix in {history.commits[0]}: {files}", limit=2000))
    return 0
