"""One audit, from the records to all that its report says."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from apiproof.audit.comments import OutdatedComment, find_comments, outdated_comments
from apiproof.audit.freshness import AuditedRecord, Freshness, audit_records
from apiproof.audit.upgrades import CheckCode, Upgrade, Verdict, try_upgrades
from apiproof.project.project import Project
from apiproof.registry import store
from apiproof.registry.evidence import registry_of
from apiproof.support.errors import Undecided


@dataclass(frozen=True)
class Findings:
    records: list[AuditedRecord]
    upgrades: list[Upgrade] | None  # None unless proofs were replayed
    comments: list[OutdatedComment]
    marked_files: list[str]  # of the records that this audit marked stale
    problems: list[str]

    def records_that_are(self, freshness: Freshness) -> list[AuditedRecord]:
        return [audited for audited in self.records if audited.freshness is freshness]

    @property
    def breaking_upgrades(self) -> list[Upgrade]:
        if self.upgrades is None:
            return []
        return [upgrade for upgrade in self.upgrades if upgrade.verdict is Verdict.BREAKS]


def audit(
    project: Project,
    *,
    offline: bool,
    replay: bool,
    mark_stale: bool,
    index_timeout: float,
    proof_timeout: float,
    check_code: CheckCode,
) -> Findings:
    problems = registry_of(project).unreadable()
    comments = find_comments(project, on_unreadable=problems.append)
    records = audit_records(project, index_timeout, offline=offline)
    upgrades = None
    if replay:
        upgrades = try_upgrades(records, project, proof_timeout, check_code)
    marked_files = []
    if mark_stale:
        marked_files = _mark_newly_stale(records, project, on_failure=problems.append)
    return Findings(records, upgrades, outdated_comments(comments, records, project), marked_files, problems)


def _mark_newly_stale(records: list[AuditedRecord], project: Project, on_failure: Callable[[str], None]) -> list[str]:
    marked_files = []
    for audited in records:
        if audited.freshness is not Freshness.NEWLY_STALE:
            continue
        try:
            store.mark_stale(project.root, audited.record)
        except (Undecided, OSError) as error:
            on_failure(f"{audited.record.path} could not be marked stale: {getattr(error, 'strerror', error)}")
        else:
            marked_files.append(audited.record.file)
    return marked_files
