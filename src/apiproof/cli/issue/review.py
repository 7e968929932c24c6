"""What `ready` and `go-no-go` share."""

from __future__ import annotations

import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from apiproof.claude.headless import find_client
from apiproof.cli.issue import check
from apiproof.cli.issue.choice import chosen, issue_argument, open_project
from apiproof.cli.options import json_option, timeout_option
from apiproof.cli.output import note, print_json
from apiproof.issues.review import GO_NO_GO, READY_ISSUE, TIMEOUT, review
from apiproof.issues.standing import Attempts
from apiproof.issues.targets import targets_of
from apiproof.issues.validation import READY, validate
from apiproof.support.text import printable


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 READY, CORRECTED or GO; 1 any other verdict; 2 no valid verdict came back."
    issue_argument(parser)
    parser.add_argument("--check", action="store_true", help="change no file")
    timeout_option(parser, TIMEOUT, "for the skill")
    json_option(parser)


def print_report(report: str) -> None:
    """Without control characters, or a VERDICT line that a script could take for ours."""
    lines = [line for line in report.strip().splitlines() if not re.match(r"[#*\s]*VERDICT\b", line)]
    if lines:
        print(printable("\n".join(lines)).strip("\n") + "\n")
