"""The records that a release should not rest on."""

from __future__ import annotations

from dataclasses import dataclass

from apiproof.gate.waivers import is_skipped
from apiproof.packages.package import Package
from apiproof.packages.scan import Skipped
from apiproof.packages.usage import usages
from apiproof.project.project import Project
from apiproof.registry.evidence import evidence_for
from apiproof.registry.record import PROVEN, REFUTED, Record
from apiproof.registry.state import State


@dataclass(frozen=True)
class UnprovenRecord:
    """A stale or refuted record of a package that the project imports."""

    package: Package
    record: Record
    state: State
    is_note: bool  # it is only an assumption, or a refuted belief beside a current proof, and blocks no release


def unproven_records(project: Project, skipped: Skipped) -> list[UnprovenRecord]:
    """Each once for a package. Folders can have different versions, so a fault in one outweighs a note in another."""
    unproven: dict[tuple[str, str], UnprovenRecord] = {}
    for usage in usages(project, skipped):
        if is_skipped(usage.package, project.config):
            continue
        evidence = evidence_for(usage.package, project, usage.folder(project))
        for record, state in evidence.records:
            key = (usage.package.key, record.file)
            if state.name != PROVEN and (key not in unproven or unproven[key].is_note):
                is_note = record.is_only_assumed or (state.name == REFUTED and evidence.state.name == PROVEN)
                unproven[key] = UnprovenRecord(usage.package, record, state, is_note)
    return list(unproven.values())
