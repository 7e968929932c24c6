from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter

from apiproof.cli.issue.choice import ISSUE_HELP, open_project, read_issue
from apiproof.cli.issue.display import as_json, print_validation
from apiproof.cli.options import json_option
from apiproof.cli.output import error, note, print_json
from apiproof.gate.judge import finish
from apiproof.issues.issue import Issue
from apiproof.issues.target_evidence import Attempts
from apiproof.issues.targets import Target, targets_of
from apiproof.issues.tracker import STDIN, Tracker
from apiproof.issues.validation import Validation, Validator
from apiproof.project.project import Project
from apiproof.support.text import count


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 all are READY, 1 one is not, 2 an issue is unreadable or proving could not be tried."
    )
    parser.add_argument("issues", nargs="*", metavar="ISSUE", help=ISSUE_HELP)
    parser.add_argument("--sprint", metavar="NAME", help="the issues in .sprints/NAME.yaml")
    parser.add_argument(
        "--prove", action="store_true", help="try to prove what is unproven; this runs code that a model writes"
    )
    json_option(parser)


def run(options: Namespace) -> int:
    project, tracker = open_project()
    targets_by_issue = {}
    all_targets = []
    for issue in _read_issues(options.issues, options.sprint, tracker):
        targets_by_issue[issue] = targets_of(issue, project, extract=options.prove)
        all_targets += targets_by_issue[issue].items

    attempts = Attempts()
    if options.prove:
        attempts.prove(all_targets, project.root, note)
        project = Project(project.root)  # the old one does not know of the new records
    validator = Validator(project, tracker, attempts)
    validations = [validator.validate(issue, targets) for issue, targets in targets_by_issue.items()]
    finish(project)

    if options.json:
        print_json([as_json(validation) for validation in validations])
    else:
        _print_validations(validations)
    if problem := _why_undecided(validations, all_targets, attempts):
        error(problem)
        return 2
    return 0 if all(validation.is_ready for validation in validations) else 1


def _read_issues(names: list[str], sprint: str | None, tracker: Tracker) -> list[Issue]:
    """Each issue once, however many times it is named."""
    issues = []
    if sprint:
        issues += tracker.sprint(sprint)
    elif not names:
        names = [STDIN]
    for name in dict.fromkeys(names):  # stdin can be read only once
        issues.append(read_issue(name, tracker))
    return list(dict.fromkeys(issues))


def _print_validations(validations: list[Validation]) -> None:
    for index, validation in enumerate(validations):
        if index > 0:
            print()
        print_validation(validation)
        print(f"VERDICT: {validation.verdict.value}")
    if len(validations) > 1:
        verdicts = Counter(validation.verdict for validation in validations)
        totals = ", ".join(f"{number} {verdict.value}" for verdict, number in verdicts.most_common())
        print(f"\n{count(len(validations), 'issue')}: {totals}.")


def _why_undecided(validations: list[Validation], targets: list[Target], attempts: Attempts) -> str | None:
    """A failing target that could not even be tried is no verdict on its API."""
    failing_subjects = set()
    for validation in validations:
        for row in validation.failing_rows:
            failing_subjects.add(row.subject)
    for target in targets:
        attempt = attempts.get(target)
        if attempt.was_prevented and target.name in failing_subjects:
            return attempt.description
    return None
