"""Finds the issue that a command is about."""

from __future__ import annotations

import sys
from argparse import ArgumentParser

from apiproof.issues.issue import SIZE_LIMIT, Issue
from apiproof.issues.tracker import STDIN, Tracker, issue_from_stdin
from apiproof.project.project import Project
from apiproof.support.errors import Undecided

ISSUE_HELP = "a Markdown file, an id such as FEAT-1234, or - for stdin"


def issue_argument(parser: ArgumentParser) -> None:
    parser.add_argument("issue", nargs="?", default=STDIN, metavar="ISSUE", help=ISSUE_HELP)


def open_project() -> tuple[Project, Tracker]:
    project = Project.checked()
    return project, Tracker(project.root)


def read_issue(name: str, tracker: Tracker) -> Issue:
    if name != STDIN:
        return tracker.get(name)
    if sys.stdin is None or sys.stdin.isatty():
        raise Undecided("name an issue, or pipe its text in")
    return issue_from_stdin(sys.stdin.buffer.read(SIZE_LIMIT + 1))  # one byte more shows that it is too long
