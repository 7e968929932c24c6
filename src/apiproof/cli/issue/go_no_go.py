from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.issue.choice import open_project, read_issue
from apiproof.cli.issue.display import print_report
from apiproof.cli.issue.review_options import review_options
from apiproof.cli.output import print_json
from apiproof.issues.review import GO_NO_GO, run_review


def arguments(parser: ArgumentParser) -> None:
    review_options(parser)


def run(options: Namespace) -> int:
    project, tracker = open_project()
    issue = read_issue(options.issue, tracker)
    review = run_review(GO_NO_GO, issue, project.root, ["--check"], may_edit=False, timeout=options.timeout)
    if options.json:
        print_json({"issue": issue.name, "verdict": review.verdict, "report": review.report})
    else:
        print(f"VERDICT: {review.verdict}")
        print_report(review.report)
    return 0 if review.verdict in GO_NO_GO.passing_verdicts else 1
