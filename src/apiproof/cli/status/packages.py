"""The packages that a project imports, with their evidence, as a table and as JSON."""

import os
import sys
from collections import Counter
from dataclasses import dataclass

from apiproof.cli.output import print_table
from apiproof.gate.waivers import needs_proof, waiver
from apiproof.gate.wording import finding_line
from apiproof.packages.scan import Skipped
from apiproof.packages.usage import Usage, usages
from apiproof.project.config import Config
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, evidence_for
from apiproof.registry.record import FAIL, PASS
from apiproof.support.text import count

_HEADINGS = ("Package", "Version", "Files", "State", "True claims", "False claims")
_LONGEST_PATH_ON_A_TERMINAL = 20


@dataclass(frozen=True)
class Row:
    usage: Usage
    evidence: Evidence
    waiver: str | None  # why the package needs no proof

    @property
    def state(self) -> str:
        return self.waiver or self.evidence.state.name

    def count_claims(self, result: str) -> int:
        return sum(len(record.claims(result)) for record, _ in self.evidence.records)


def rows_of(project: Project, skipped: Skipped) -> list[Row]:
    rows = []
    for usage in usages(project, skipped):
        evidence = evidence_for(usage.package, project, usage.folder(project))
        rows.append(Row(usage, evidence, waiver(evidence, project.config)))
    return rows


def as_json(row: Row) -> dict[str, object]:
    package = row.usage.package
    return {
        "package": package.distribution,
        "ecosystem": package.ecosystem,
        "version": package.version,
        "files": row.usage.files,
        "state": row.evidence.state.name,
        "reason": row.evidence.state.reason,
        "waiver": row.waiver,
        "passed": row.count_claims(PASS),
        "failed": row.count_claims(FAIL),
        "targets": [record.target for record, _ in row.evidence.records],
    }


def mode_sentence(config: Config) -> str:
    return f"Mode: {config.mode}." if config.enabled else "The gate is switched off."


def print_all(rows: list[Row], config: Config) -> None:
    rows = sorted(rows, key=lambda row: bool(row.waiver))  # waived packages go last
    print_table(_HEADINGS, [_cells(row) for row in rows])
    states = Counter(row.state for row in rows)
    totals = ", ".join(f"{number} {state}" for state, number in states.most_common())
    print(f"\n{count(len(rows), 'package')}: {totals}. {mode_sentence(config)}")
    for row in rows:
        if row.evidence.records and needs_proof(row.evidence, config):
            print(finding_line(row.evidence))


def _cells(row: Row) -> list[str]:
    package = row.usage.package
    cells = [package.distribution, package.version or "?", _files_cell(row.usage), row.state]
    if not row.evidence.records:
        return [*cells, "-", "-"]
    return [*cells, str(row.count_claims(PASS)), str(row.count_claims(FAIL))]


def _files_cell(usage: Usage) -> str:
    """The first file, and how many more there are."""
    first, *others = usage.files
    if sys.stdout.isatty() and len(first) > _LONGEST_PATH_ON_A_TERMINAL and "/" in first:
        first = f"…/{os.path.basename(first)}"
    if others:
        return f"{first} +{len(others)}"
    return first
