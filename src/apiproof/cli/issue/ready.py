from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from apiproof.claude.headless import find_client
from apiproof.cli.issue.choice import open_project, read_issue
from apiproof.cli.issue.display import as_json, print_report, print_validation
from apiproof.cli.issue.review_options import review_options
from apiproof.cli.output import note, print_json
from apiproof.gate.judge import finish
from apiproof.issues.issue import Issue
from apiproof.issues.review import READY_ISSUE, Review, run_review
from apiproof.issues.rows import Check
from apiproof.issues.target_evidence import Attempts
from apiproof.issues.targets import Targets, targets_of
from apiproof.issues.validation import Validation, Validator
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    review_options(parser)
    parser.add_argument("--deep", action="store_true", help="verify the issue's statements with sub-agents")
    parser.add_argument(
        "--prove",
        action=BooleanOptionalAction,
        help="try to prove what is unproven first (default: learning_tests.auto_prove, and never with --check)",
    )


def run(options: Namespace) -> int:
    project, tracker = open_project()
    issue = read_issue(options.issue, tracker)
    find_client()  # fail now if there is none, before any slow work
    should_prove = _should_prove(options, project)
    targets = targets_of(issue, project, extract=should_prove)
    attempts = Attempts()
    if should_prove:
        attempts.prove(targets.items, project.root, note)

    review = _run_skill(issue, options, project)
    validation = _validate_after_review(issue, targets, attempts)
    verdict = review.verdict
    if verdict in READY_ISSUE.passing_verdicts and not validation.is_ready:
        note(f"The model said {review.verdict}, and a FAIL row overrules that.")
        verdict = validation.verdict.value

    if options.json:
        print_json({**as_json(validation), "verdict": verdict, "report": review.report})
    else:
        print_report(review.report)
        print_validation(validation)
        print(f"VERDICT: {verdict}")
    return 0 if verdict in READY_ISSUE.passing_verdicts else 1


def _should_prove(options: Namespace, project: Project) -> bool:
    if options.check:
        return False
    if options.prove is None:
        return project.config.auto_prove
    return bool(options.prove)


def _run_skill(issue: Issue, options: Namespace, project: Project) -> Review:
    may_edit = bool(issue.path) and not options.check
    flags = ["--no-explore"]
    if not may_edit:
        flags.append("--check")
    if options.deep:
        flags.append("--deep")
    return run_review(READY_ISSUE, issue, project.root, flags, may_edit=may_edit, timeout=options.timeout)


def _validate_after_review(original: Issue, targets: Targets, attempts: Attempts) -> Validation:
    """An edited issue must pass as it is and as it was, so that editing a target or a blocker away gains nothing.

    Its code and its statements are what a review is meant to correct.
    """
    project, tracker = open_project()  # afresh, since proving and the model may have changed files
    edited = tracker.get(original.path) if original.path else original
    validator = Validator(project, tracker, attempts)
    before = validator.validate(original, targets)
    after = before if edited.text == original.text else validator.validate(edited, targets_of(edited, project))
    finish(project)
    if after.is_ready and any(row.check not in (Check.CALL, Check.CLAIM) for row in before.failing_rows):
        return before
    return after
