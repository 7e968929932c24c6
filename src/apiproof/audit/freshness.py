"""How fresh each record is, given the releases that the indexes have."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from apiproof.audit import indexes
from apiproof.audit.recorded_packages import RecordedPackage, packages_of
from apiproof.audit.releases import Releases, is_newer
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import PROVEN, REFUTED, STALE, Record
from apiproof.registry.state import State, state_of


class ReleaseStatus(Enum):
    NEWER_RELEASE = "newer release"
    UP_TO_DATE = "up to date"
    HELD_BACK = "held back"
    UNKNOWN = "unknown"


class Freshness(Enum):
    """Reports list these in this order."""

    NEWLY_STALE = "newly stale"
    ALREADY_STALE = "already stale"
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    PROVEN = "proven"


@dataclass(frozen=True)
class AuditedPackage:
    """One package of one record."""

    recorded: RecordedPackage
    releases: Releases

    @property
    def status(self) -> ReleaseStatus:
        baseline = self.recorded.baseline
        ecosystem = self.recorded.package.ecosystem
        if is_newer(self.releases.newest, baseline, ecosystem):
            return ReleaseStatus.NEWER_RELEASE
        if is_newer(self.releases.out_of_reach, baseline, ecosystem):
            return ReleaseStatus.HELD_BACK
        if self.releases.newest or self.releases.out_of_reach:
            return ReleaseStatus.UP_TO_DATE
        return ReleaseStatus.UNKNOWN


@dataclass(frozen=True)
class AuditedRecord:
    record: Record
    state: State
    packages: tuple[AuditedPackage, ...]

    @property
    def freshness(self) -> Freshness:
        """A refuted record stays so: marking it stale would hide that its claims were false."""
        if self.state.name == REFUTED:
            return Freshness.REFUTED
        statuses = {package.status for package in self.packages}
        if self.record.status == PROVEN and ReleaseStatus.NEWER_RELEASE in statuses:
            return Freshness.NEWLY_STALE
        if self.state.name == STALE:
            return Freshness.ALREADY_STALE
        if ReleaseStatus.UNKNOWN in statuses:
            return Freshness.UNKNOWN
        return Freshness.PROVEN


def audit_records(project: Project, timeout: float, *, offline: bool) -> list[AuditedRecord]:
    packages_by_record = [(record, packages_of(record, project)) for record in registry_of(project).all()]
    all_packages = []
    for _, packages in packages_by_record:
        all_packages += packages
    releases = indexes.look_up(all_packages, project, timeout, offline=offline)

    audited_records = []
    for record, packages in packages_by_record:
        audited_packages = tuple(AuditedPackage(recorded, releases[recorded]) for recorded in packages)
        audited_records.append(AuditedRecord(record, state_of(record, project), audited_packages))
    return audited_records
