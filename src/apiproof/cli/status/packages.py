from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import dataclass

from apiproof.cli import records
from apiproof.cli.options import json_option
from apiproof.cli.output import note_skipped, print_json, print_table
from apiproof.gate.waivers import needs_proof, waiver
from apiproof.gate.wording import finding_line
from apiproof.packages.usage import Usage, usages
from apiproof.project.config import Config
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, evidence_for
from apiproof.registry.record import FAIL, PASS
from apiproof.support.text import count

_HEADINGS = ("Package", "Version", "Files", "State", "Passed", "Failed")
_LONGEST_PATH_ON_A_TERMINAL = 20


@dataclass(frozen=True)
class _Row:
    usage: Usage
    evidence: Evidence
    waiver: str | None  # why the package needs no proof

    @property
    def state(self) -> str:
        return self.waiver or self.evidence.state.name

    def count_claims(self, result: str) -> int:
        return sum(len(record.claims(result)) for record, _ in self.evidence.records)


def arguments(parser: ArgumentParser) -> None:
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    rows = []
    for usage in usages(project, note_skipped):
        evidence = evidence_for(usage.package, project, usage.folder(project))
        rows.append(_Row(usage, evidence, waiver(evidence, project.config)))
    if options.json:
        print_json([_as_json(row) for row in rows])
    else:
        _print_report(rows, project.config)
    records.warn_of_unreadable(project)
    return 0


def _as_json(row: _Row) -> dict[str, object]:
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


def _print_report(rows: list[_Row], config: Config) -> None:
    mode = f"Mode: {config.mode}." if config.enabled else "The gate is switched off."
    if not rows:
        print(f"No third-party imports found. {mode}")
        return
    rows = sorted(rows, key=lambda row: bool(row.waiver))  # waived packages go last
    print_table(_HEADINGS, [_cells(row) for row in rows])
    states = Counter(row.state for row in rows)
    totals = ", ".join(f"{number} {state}" for state, number in states.most_common())
    print(f"\n{count(len(rows), 'package')}: {totals}. {mode}")
    for row in rows:
        if row.evidence.records and needs_proof(row.evidence, config):
            print(finding_line(row.evidence))


def _cells(row: _Row) -> list[str]:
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
