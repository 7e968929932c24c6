"""Where each record stands, given what the indexes have."""

from __future__ import annotations

from apiproof.audit import indexes
from apiproof.audit.releases import Answer, is_newer, rank
from apiproof.audit.subjects import Subject, subjects_of
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import PROVEN, REFUTED, STALE, Record
from apiproof.registry.state import State, state_of
from apiproof.support.struct import Struct

NEWER, UP_TO_DATE, HELD_BACK, UNKNOWN = "newer release", "up to date", "held back", "unknown"
NEWLY_STALE, ALREADY_STALE = "newly stale", "already stale"


class Check(Struct):
    """One package of one record."""

    subject: Subject
    answer: Answer

    @property
    def status(self) -> str:
        baseline, ecosystem = self.subject.baseline, self.subject.package.ecosystem
        if is_newer(self.answer.newest, baseline, ecosystem):
            return NEWER
        if is_newer(self.answer.beyond, baseline, ecosystem):
            return HELD_BACK
        return UP_TO_DATE if self.answer.newest or self.answer.beyond else UNKNOWN


class Standing(Struct):
    record: Record
    state: State
    checks: tuple[Check, ...]

    @property
    def group(self) -> str:
        """A refuted record stays so: marking it stale would hide that its claims were false."""
        if self.state.name == REFUTED:
            return REFUTED
        if self.record.status == PROVEN and any(check.status == NEWER for check in self.checks):
            return NEWLY_STALE
        if self.state.name == STALE:
            return ALREADY_STALE
        return UNKNOWN if any(check.status == UNKNOWN for check in self.checks) else PROVEN


def standings(project: Project, timeout: float, *, offline: bool) -> list[Standing]:
    subjects = [(record, subjects_of(record, project)) for record in registry_of(project).all()]
    obstacles = {subject: _obstacle(subject, offline) for _, found in subjects for subject in found}
    answers = {subject: Answer(note=obstacle) for subject, obstacle in obstacles.items()}
    answers |= indexes.ask([subject for subject, obstacle in obstacles.items() if not obstacle], project, timeout)
    return [
        Standing(record, state_of(record, project), tuple(Check(subject, answers[subject]) for subject in found))
        for record, found in subjects
    ]


def _obstacle(subject: Subject, offline: bool) -> str | None:
    if subject.obstacle:
        return subject.obstacle
    if rank(subject.baseline or "", subject.package.ecosystem) is None:
        return "its version cannot be compared with others"
    return "not asked, with --offline" if offline else None
