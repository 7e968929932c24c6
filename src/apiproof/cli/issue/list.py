from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.issue.choice import open_project
from apiproof.cli.options import json_option
from apiproof.cli.output import note, print_json, print_table
from apiproof.issues.tracker import ISSUES
from apiproof.support.text import one_line


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("issues", nargs="*", metavar="ISSUE", help="only these")
    parser.add_argument("--sprint", metavar="NAME", help="only those in .sprints/NAME.yaml")
    parser.add_argument(
        "--finished", action="store_true", help="those that are done or cancelled, in place of the rest"
    )
    json_option(parser)


def run(options: Namespace) -> int:
    project, tracker = open_project()
    issues = [*(tracker.sprint(options.sprint) if options.sprint else ()), *map(tracker.get, options.issues)]
    issues = issues or [issue for issue in tracker.all() if issue.is_finished == options.finished]
    rows = [(it.name, it.status, project.relative(it.path or ""), one_line(it.title, 120)) for it in issues]
    if options.json:
        print_json([dict(zip(("issue", "status", "path", "title"), row, strict=True)) for row in rows])
    elif rows:
        print_table(("Issue", "Status", "Path", "Title"), rows)
    else:
        note(f"There are no {'finished' if options.finished else 'unfinished'} issues in {ISSUES}/.")
    return 0
