from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.issue.choice import open_project
from apiproof.cli.options import json_option
from apiproof.cli.output import note, print_json, print_table
from apiproof.issues.issue import Issue
from apiproof.issues.tracker import ISSUES, Tracker
from apiproof.project.project import Project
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
    rows = [_row(issue, project) for issue in _select(options, tracker)]
    if options.json:
        print_json(rows)
    elif rows:
        print_table(("Issue", "Status", "Path", "Title"), [tuple(row.values()) for row in rows])
    elif options.finished:
        note(f"There are no finished issues in {ISSUES}/.")
    else:
        note(f"There are no unfinished issues in {ISSUES}/.")
    return 0


def _select(options: Namespace, tracker: Tracker) -> list[Issue]:
    """Issues that are asked for, by name or by sprint, are listed whether or not they are finished."""
    asked_for = []
    if options.sprint:
        asked_for += tracker.sprint(options.sprint)
    for name in options.issues:
        asked_for.append(tracker.get(name))
    if asked_for:
        return asked_for
    return [issue for issue in tracker.all() if issue.is_finished == options.finished]


def _row(issue: Issue, project: Project) -> dict[str, str]:
    return {
        "issue": issue.name,
        "status": issue.status,
        "path": project.relative(issue.path or ""),
        "title": one_line(issue.title, limit=120),
    }
