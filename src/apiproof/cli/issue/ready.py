from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from apiproof.claude.headless import find_client
from apiproof.cli.issue import check
from apiproof.cli.issue import review as shared
from apiproof.cli.issue.choice import chosen, open_project
from apiproof.cli.output import note, print_json
from apiproof.issues.review import READY_ISSUE, review
from apiproof.issues.target_evidence import Attempts
from apiproof.issues.targets import targets_of
from apiproof.issues.validation import READY, validate


def arguments(parser: ArgumentParser) -> None:
    shared.arguments(parser)
    parser.add_argument("--deep", action="store_true", help="verify the issue's statements with sub-agents")
    parser.add_argument(
        "--prove",
        action=BooleanOptionalAction,
        help="try to prove what is unproven first (default: learning_tests.auto_prove, and never with --check)",
    )


def run(options: Namespace) -> int:
    project, tracker = open_project()
    issue = chosen(options.issue, tracker)
    find_client()
    proves = not options.check and (project.config.auto_prove if options.prove is None else options.prove)
    targets, attempts = targets_of(issue, project, extract=proves), Attempts()
    if proves:
        attempts.prove(targets.found, project.root, note)
    may_edit = bool(issue.path) and not options.check
    flags = ["--no-explore", *["--check"] * (not may_edit), *["--deep"] * options.deep]
    answer = review(READY_ISSUE, issue, project.root, flags, may_edit=may_edit, timeout=options.timeout)

    # The issue is judged as it was and as it now is, so that editing a target or a blocker away gains nothing.
    project, tracker = open_project()
    now = tracker.get(issue.path) if issue.path else issue
    results = [validate(issue, targets, project, tracker, attempts)]
    if now.text != issue.text:
        results.insert(0, validate(now, targets_of(now, project), project, tracker, attempts))
    result = next((each for each in results if each.verdict != READY), results[0])
    is_overruled = answer.verdict in READY_ISSUE.good and result.verdict != READY
    verdict = result.verdict if is_overruled else answer.verdict
    if is_overruled:
        note(f"The model said {answer.verdict}, and a FAIL row overrules that.")
    if options.json:
        print_json({**check.as_json(result), "verdict": verdict, "report": answer.report})
    else:
        shared.print_report(answer.report)
        check.print_validation(result)
        print(f"VERDICT: {verdict}")
    return int(verdict not in READY_ISSUE.good)
