from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.issue.choice import chosen, issue_argument, open_project
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.issues.history import UNKNOWN, history
from apiproof.support.text import one_line


def arguments(parser: ArgumentParser) -> None:
    issue_argument(parser)
    json_option(parser)


def run(options: Namespace) -> int:
    project, tracker = open_project()
    issue = chosen(options.issue, tracker)
    found = history(issue, project.root)
    if options.json:
        print_json({"issue": issue.name, **found.fields()})
    elif found.outcome == UNKNOWN:
        print(one_line(f"{UNKNOWN}: no commit could be tied to {issue.name}, by fix_commit or by its subject"))
    else:
        files = ", ".join(found.changed or found.files)
        print(one_line(f"{found.outcome} since the fix in {found.commits[0]}: {files}", 2000))
    return 0
