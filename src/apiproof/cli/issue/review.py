"""What `ready` and `go-no-go` share."""

from __future__ import annotations

import re
from argparse import ArgumentParser

from apiproof.cli.issue.choice import issue_argument
from apiproof.cli.options import json_option, timeout_option
from apiproof.issues.review import TIMEOUT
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
