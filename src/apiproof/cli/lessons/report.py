from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import asdict
from datetime import date

from apiproof.cli.options import json_option
from apiproof.cli.output import note, print_json, print_table
from apiproof.lessons import event_log, report
from apiproof.lessons.anomalies import anomalies
from apiproof.lessons.comparison import Comparison, Counts, compare_all
from apiproof.lessons.revisions import Revisions
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    log = event_log.read(project, note) + event_log.read_work(project, note)
    stored = Revisions(project)
    in_force = [lesson for lesson in stored.current().values() if lesson.is_in_force]
    weeks = [_week_row(monday, counts) for monday, counts in report.by_week(log).items()]
    comparisons = compare_all(in_force, log)
    unusual = anomalies(in_force, log)
    health = [_health_row(check) for check in report.health(project, stored.unreadable)]
    if options.json:
        analysis = {"comparisons": list(map(asdict, comparisons)), "anomalies": list(map(asdict, unusual))}
        print_json({"weeks": weeks, **analysis, "health": health})
        return 0
    if weeks:
        print_table(("Week of", "Mistakes", "Violations", "Saves", "New rules"), [_cells(week) for week in weeks])
    else:
        print("Nothing has been measured yet.")
    if unusual:
        print("", *unusual, sep="\n")
    if comparisons:
        _print_comparisons(comparisons)
    print()
    print_table(("Check", "Result", "Detail"), [_cells(check) for check in health])
    return 0


def _print_comparisons(comparisons: list[Comparison]) -> None:
    rows = []
    for comparison in comparisons:
        scopes = {"in": comparison.in_scope, "out": comparison.out_of_scope}
        if comparison.unknown_scope.shown or comparison.unknown_scope.not_shown:
            scopes["unknown"] = comparison.unknown_scope
        for scope, sides in scopes.items():
            rows.append((comparison.lesson, scope, _failures(sides.shown), _failures(sides.not_shown)))
    print(
        "\nConversations that worked with each lesson's packages. A difference does not show that the lesson caused it."
    )
    print_table(("Lesson", "Scope", "Shown", "Not shown"), rows)


def _failures(counts: Counts | None) -> str:
    if counts is None:
        return "not measured"
    text = f"{counts.failed} of {counts.conversations} failed"
    if counts.same_mistake:
        text += f", {counts.same_mistake} by its mistake"
    return text


def _week_row(monday: date, counts: Counter[str]) -> dict[str, object]:
    row: dict[str, object] = {"week": str(monday)}
    for column in report.COLUMNS:
        row[column] = counts[column]
    return row


def _health_row(check: report.HealthCheck) -> dict[str, object]:
    return {"check": check.name, "result": "ok" if check.is_fine else "problem", "detail": check.detail}


def _cells(row: dict[str, object]) -> list[str]:
    return [str(value) for value in row.values()]
