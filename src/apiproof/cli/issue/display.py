"""How a validation and a model's report are shown."""

from __future__ import annotations

import re

from apiproof.cli.output import print_table
from apiproof.issues.rows import Row
from apiproof.issues.validation import Validation
from apiproof.support.text import one_line, printable


def as_json(validation: Validation) -> dict[str, object]:
    rows = [_row_fields(row) for row in validation.rows]
    return {"issue": validation.issue.name, "verdict": validation.verdict.value, "rows": rows}


def print_validation(validation: Validation) -> None:
    print(f"VALIDATION of {one_line(validation.issue.name)}")
    print_table(("Check", "Subject", "Result", "Detail"), [tuple(_row_fields(row).values()) for row in validation.rows])


def _row_fields(row: Row) -> dict[str, str]:
    return {"check": row.check.value, "subject": row.subject, "result": row.result.value, "detail": row.detail}


def print_report(report: str) -> None:
    """Leaves out control characters, and any VERDICT line, which a script could take for apiproof's own."""
    lines = [line for line in report.strip().splitlines() if not re.match(r"[#*\s]*VERDICT\b", line)]
    if lines:
        print(printable("\n".join(lines)).strip("\n") + "\n")
