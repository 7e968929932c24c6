"""An audit's findings as plain data, for JSON."""

from __future__ import annotations

from dataclasses import asdict

from apiproof.audit.comments import OutdatedComment
from apiproof.audit.findings import Findings
from apiproof.audit.freshness import AuditedPackage, AuditedRecord, Freshness
from apiproof.audit.upgrades import Upgrade
from apiproof.proofs.replay import Replay
from apiproof.registry.record import UNTESTED


def as_json(findings: Findings) -> dict[str, object]:
    upgrades = None
    if findings.upgrades is not None:
        upgrades = [_upgrade(upgrade) for upgrade in findings.upgrades]
    return {
        "summary": {freshness.value: len(findings.records_that_are(freshness)) for freshness in Freshness},
        "records": [_record(audited, findings.marked_files) for audited in findings.records],
        "upgrades": upgrades,
        "comments": [_comment(outdated) for outdated in findings.comments],
        "problems": findings.problems,
    }


def _record(audited: AuditedRecord, marked_files: list[str]) -> dict[str, object]:
    return {
        "target": audited.record.target,
        "path": audited.record.path,
        "group": audited.freshness.value,
        "state": audited.state.name,
        "reason": audited.state.reason,
        "marked": audited.record.file in marked_files,
        "packages": [_package(package) for package in audited.packages],
        "untested": [claim.claim for claim in audited.record.claims(UNTESTED)],
    }


def _package(audited: AuditedPackage) -> dict[str, object]:
    package = audited.recorded.package
    return {
        "name": package.distribution,
        "ecosystem": package.ecosystem or None,
        "recorded": audited.recorded.proven_version,
        "version": package.version,
        "newest": audited.releases.newest,
        "status": audited.status.value,
        "note": audited.releases.note,
    }


def _upgrade(upgrade: Upgrade) -> dict[str, object]:
    return {
        "name": upgrade.package.distribution,
        "ecosystem": upgrade.package.ecosystem or None,
        "version": upgrade.package.version,
        "newest": upgrade.target_version,
        "verdict": upgrade.verdict.value,
        "replays": [_replay(result) for result in upgrade.replays],
        "findings": [asdict(broken) for broken in upgrade.code.broken_lines],
        "not_checked": list(upgrade.code.gaps),
    }


def _replay(result: Replay) -> dict[str, object]:
    return {
        "target": result.record.target,
        "outcome": result.outcome,
        "detail": result.detail,
        "claims": [comparison.as_json() for comparison in result.claims],
        "files": result.affected_files,
    }


def _comment(outdated: OutdatedComment) -> dict[str, object]:
    return {
        "file": outdated.comment.file,
        "line": outdated.comment.line,
        "record": outdated.comment.record_path,
        "problem": outdated.problem.value,
    }
