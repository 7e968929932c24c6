"""The records that a release should not rest on."""

from __future__ import annotations

from apiproof.gate.waivers import is_skipped
from apiproof.packages.package import Package
from apiproof.packages.scan import Skipped
from apiproof.packages.usage import usages
from apiproof.project.project import Project
from apiproof.registry.evidence import evidence_for
from apiproof.registry.record import PROVEN, REFUTED, Record
from apiproof.registry.state import State
from apiproof.support.struct import Struct


class Doubt(Struct):
    package: Package
    record: Record
    state: State
    is_note: bool  # an assumption, or a refuted belief beside a current proof: knowledge, and no fault


def doubts(project: Project, skipped: Skipped) -> list[Doubt]:
    found: dict[tuple[str, str], Doubt] = {}
    for use in usages(project, skipped):
        evidence = evidence_for(use.package, project, use.folder(project))
        for record, state in () if is_skipped(use.package, project.config) else evidence.records:
            is_note = record.is_only_assumed or (state.name == REFUTED and evidence.state.name == PROVEN)
            key = (use.package.key, record.file)
            if state.name != PROVEN and (key not in found or found[key].is_note):
                found[key] = Doubt(use.package, record, state, is_note)
    return list(found.values())
