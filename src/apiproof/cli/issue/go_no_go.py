from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.issue import review as shared
from apiproof.cli.issue.choice import chosen, open_project
from apiproof.cli.output import print_json
from apiproof.issues.review import GO_NO_GO, review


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
