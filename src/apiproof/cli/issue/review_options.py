"""The arguments of both `ready` and `go-no-go`."""

from __future__ import annotations

from argparse import ArgumentParser

from apiproof.cli.issue.choice import issue_argument
from apiproof.cli.options import json_option, timeout_option
from apiproof.issues.review import TIMEOUT


def review_options(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 READY, CORRECTED or GO; 1 any other verdict; 2 no valid verdict came back."
    issue_argument(parser)
    parser.add_argument("--check", action="store_true", help="change no file")
    timeout_option(parser, TIMEOUT, "for the skill")
    json_option(parser)
