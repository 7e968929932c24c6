from __future__ import annotations

import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from apiproof.claude.headless import find_client
from apiproof.cli.issue import check
from apiproof.cli.issue import review as shared
from apiproof.cli.issue.choice import chosen, issue_argument, open_project
from apiproof.cli.options import json_option, timeout_option
from apiproof.cli.output import note, print_json
from apiproof.issues.review import GO_NO_GO, READY_ISSUE, TIMEOUT, review
from apiproof.issues.standing import Attempts
from apiproof.issues.targets import targets_of
from apiproof.issues.validation import READY, validate
from apiproof.support.text import printable


def arguments(parser: ArgumentParser) -> None:
    shared.arguments(parser)


def run(options: Namespace) -> int:
    project, tracker = open_project()
    issue = chosen(options.issue, tracker)
    answer = review(GO_NO_GO, issue, project.root, ["--check"], may_edit=False, timeout=options.timeout)
    if options.json:
        print_json({"issue": issue.name, **answer.fields()})
    else:
        print(f"VERDICT: {answer.verdict}")
        shared.print_report(answer.report)
    return int(answer.verdict not in GO_NO_GO.good)


