from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter

from apiproof.cli.issue.choice import SUMMARY, chosen, open_project
from apiproof.cli.options import json_option
from apiproof.cli.output import error, note, print_json, print_table
from apiproof.issues.target_evidence import COULD_NOT_TRY, Attempts
from apiproof.issues.targets import targets_of
from apiproof.issues.tracker import STDIN
from apiproof.issues.validation import FAIL, READY, Validation, validate
from apiproof.project.project import Project
from apiproof.support.text import count, one_line


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 all are READY, 1 one is not, 2 an issue is unreadable or proving could not be tried."
    )
    parser.add_argument("issues", nargs="*", metavar="ISSUE", help=SUMMARY)
    parser.add_argument("--sprint", metavar="NAME", help="the issues in .sprints/NAME.yaml")
    parser.add_argument(
        "--prove", action="store_true", help="try to prove what is unproven; this runs code that a model writes"
    )
    json_option(parser)


def run(options: Namespace) -> int:
    project, tracker = open_project()
    issues = tracker.sprint(options.sprint) if options.sprint else []
    issues += [chosen(name, tracker) for name in dict.fromkeys(options.issues or [STDIN] * (not issues))]
    found = {issue: targets_of(issue, project, extract=options.prove) for issue in dict.fromkeys(issues)}
    attempts = Attempts()
    if options.prove:
        attempts.prove([target for targets in found.values() for target in targets.found], project.root, note)
        project = Project(project.root)
    results = [validate(issue, targets, project, tracker, attempts) for issue, targets in found.items()]
    if options.json:
        print_json(list(map(as_json, results)))
    else:
        for number, result in enumerate(results):
            print("\n" * bool(number), end="")
            print_validation(result)
            print(f"VERDICT: {result.verdict}")
        if results[1:]:
            totals = Counter(result.verdict for result in results).most_common()
            print(
                f"\n{count(len(results), 'issue')}: {', '.join(f'{number} {verdict}' for verdict, number in totals)}."
            )
    failing = {row.subject for result in results for row in result.rows if row.result == FAIL}
    outcomes = (attempts.outcome(it) for targets in found.values() for it in targets.found if it.name in failing)
    if untried := next((outcome for outcome in outcomes if outcome.startswith(COULD_NOT_TRY)), None):
        error(untried)
        return 2
    return int(any(result.verdict != READY for result in results))


def as_json(result: Validation) -> dict[str, object]:
    return {"issue": result.issue.name, "verdict": result.verdict, "rows": [row.fields() for row in result.rows]}


def print_validation(result: Validation) -> None:
    print(f"VALIDATION of {one_line(result.issue.name)}")
    print_table(("Check", "Subject", "Result", "Detail"), [row.values() for row in result.rows])
