"""Which issue a command is about."""

from __future__ import annotations

import sys
from argparse import ArgumentParser

from apiproof.issues.issue import SIZE_LIMIT, Issue
from apiproof.issues.tracker import STDIN, Tracker
from apiproof.project.project import Project
from apiproof.support.errors import Undecided

SUMMARY = "a Markdown file, an id such as FEAT-1234, or - for stdin"


def issue_argument(parser: ArgumentParser) -> None:
    parser.add_argument("issue", nargs="?", default=STDIN, metavar="ISSUE", help=SUMMARY)


def open_project() -> tuple[Project, Tracker]:
    project = Project.checked()
    return project, Tracker(project.root)


def chosen(name: str, tracker: Tracker) -> Issue:
    if name != STDIN:
        return tracker.get(name)
    if sys.stdin is None or sys.stdin.isatty():
        raise Undecided("name an issue, or pipe its text in")
    return tracker.from_text(sys.stdin.buffer.read(SIZE_LIMIT + 1))
