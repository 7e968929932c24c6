from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.options import json_option
from apiproof.cli.output import note, print_json, print_table
from apiproof.lessons import (
    events,
    report,
)
from apiproof.lessons.revisions import Revisions
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    counted = report.by_week(events.read(project, note)).items()
    weeks = [{"week": str(monday), **{it: counts[it] for it in report.COLUMNS}} for monday, counts in counted]
    checks = list(report.health(project, Revisions(project).unreadable))
    health = [{"check": check, "result": "ok" if is_fine else "problem", "detail": it} for check, is_fine, it in checks]
    if options.json:
        print_json({"weeks": weeks, "health": health})
        return 0
    if weeks:
        print_table(
            ("Week of", "Mistakes", "Violations", "Saves", "New rules"), [list(map(str, it.values())) for it in weeks]
        )
    print("" if weeks else "Nothing has been measured yet.\n")
    print_table(("Check", "Result", "Detail"), [list(row.values()) for row in health])
    return 0
