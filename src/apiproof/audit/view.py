"""An audit's findings as plain data, for JSON."""

from __future__ import annotations

from apiproof.audit.findings import GROUPS, Findings
from apiproof.audit.freshness import Check, Standing
from apiproof.audit.upgrades import Upgrade
from apiproof.registry.record import UNTESTED


def as_json(findings: Findings) -> dict[str, object]:
    return {
        "summary": {name: len(findings.group(name)) for name in GROUPS},
        "records": [_record(it, it.record.file in findings.marked) for it in findings.standings],
        "upgrades": findings.upgrades and list(map(_upgrade, findings.upgrades)),
        "comments": [comment.fields() for comment in findings.comments],
        "problems": findings.problems,
    }


def _record(standing: Standing, marked: bool) -> dict[str, object]:
    return {
        "target": standing.record.target,
        "path": standing.record.path,
        "group": standing.group,
        "state": standing.state.name,
        "reason": standing.state.reason,
        "marked": marked,
        "packages": list(map(_package, standing.checks)),
        "untested": [claim.claim for claim in standing.record.claims(UNTESTED)],
    }


def _package(check: Check) -> dict[str, object]:
    package = check.subject.package
    return {
        "name": package.distribution,
        "ecosystem": package.ecosystem or None,
        "recorded": check.subject.proven,
        "version": package.version,
        "newest": check.answer.newest,
        "status": check.status,
        "note": check.answer.note,
    }


def _upgrade(upgrade: Upgrade) -> dict[str, object]:
    return {
        "name": upgrade.package.distribution,
        "ecosystem": upgrade.package.ecosystem or None,
        "version": upgrade.package.version,
        "newest": upgrade.version,
        "verdict": upgrade.verdict,
        "replays": [
            {
                "target": it.record.target,
                "outcome": it.outcome,
                "detail": it.detail,
                "claims": [each.as_json() for each in it.claims],
            }
            for it in upgrade.replays
        ],
    }
