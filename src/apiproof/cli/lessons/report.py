from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from datetime import date

from apiproof.cli.options import json_option
from apiproof.cli.output import note, print_json, print_table
from apiproof.lessons import event_log, report
from apiproof.lessons.revisions import Revisions
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    counts_by_week = report.by_week(event_log.read(project, note))
    weeks = [_week_row(monday, counts) for monday, counts in counts_by_week.items()]
    health = [_health_row(check) for check in report.health(project, Revisions(project).unreadable)]
    if options.json:
        print_json({"weeks": weeks, "health": health})
        return 0
    if weeks:
        print_table(("Week of", "Mistakes", "Violations", "Saves", "New rules"), [_cells(week) for week in weeks])
    else:
        print("Nothing has been measured yet.")
    print()
    print_table(("Check", "Result", "Detail"), [_cells(check) for check in health])
    return 0


def _week_row(monday: date, counts: Counter[str]) -> dict[str, object]:
    row: dict[str, object] = {"week": str(monday)}
    for column in report.COLUMNS:
        row[column] = counts[column]
    return row


def _health_row(check: report.HealthCheck) -> dict[str, object]:
    return {"check": check.name, "result": "ok" if check.is_fine else "problem", "detail": check.detail}


def _cells(row: dict[str, object]) -> list[str]:
    return [str(value) for value in row.values()]
