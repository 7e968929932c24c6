from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter

from apiproof.cli import records
from apiproof.cli.options import json_option
from apiproof.cli.output import note_skipped, print_json, print_table
from apiproof.gate.waivers import needs_proof, waiver
from apiproof.gate.wording import finding_line
from apiproof.packages.usage import Usage, usages
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, evidence_for
from apiproof.registry.record import FAIL, PASS
from apiproof.support.text import count


def arguments(parser: ArgumentParser) -> None:
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    found = [(use, evidence_for(use.package, project, use.folder(project))) for use in usages(project, note_skipped)]
    if options.json:
        print_json([_as_json(use, evidence, project) for use, evidence in found])
    else:
        _print(found, project)
    records.name_unreadable(project)
    return 0


def _as_json(use: Usage, evidence: Evidence, project: Project) -> dict[str, object]:
    return {
        "package": use.package.distribution,
        "ecosystem": use.package.ecosystem,
        "version": use.package.version,
        "files": use.files,
        "state": evidence.state.name,
        "reason": evidence.state.reason,
        "waiver": waiver(evidence, project.config),
        "passed": _claims(evidence, PASS),
        "failed": _claims(evidence, FAIL),
        "targets": [record.target for record, _ in evidence.records],
    }


def _print(found: list[tuple[Usage, Evidence]], project: Project) -> None:
    config = project.config
    mode = f"Mode: {config.mode}." if config.enabled else "The gate is switched off."
    if not found:
        print(f"No third-party imports found. {mode}")
        return
    found = sorted(found, key=lambda pair: bool(waiver(pair[1], config)))
    states = [waiver(evidence, config) or evidence.state.name for _, evidence in found]
    rows = [
        (
            use.package.distribution,
            use.package.version or "?",
            _short(use.files[0]) + (f" +{len(use.files) - 1}" if use.files[1:] else ""),
            state,
            *(str(_claims(evidence, result)) if evidence.records else "-" for result in (PASS, FAIL)),
        )
        for (use, evidence), state in zip(found, states, strict=True)
    ]
    print_table(("Package", "Version", "Files", "State", "Passed", "Failed"), rows)
    totals = ", ".join(f"{number} {state}" for state, number in Counter(states).most_common())
    print(f"\n{count(len(found), 'package')}: {totals}. {mode}")
    for _, evidence in found:
        if evidence.records and needs_proof(evidence, config):
            print(finding_line(evidence))


def _short(file: str) -> str:
    return f"…/{os.path.basename(file)}" if sys.stdout.isatty() and len(file) > 20 and "/" in file else file


def _claims(evidence: Evidence, result: str) -> int:
    return sum(len(record.claims(result)) for record, _ in evidence.records)
