"""One audit, from the records to all that its report says."""

from __future__ import annotations

from apiproof.audit.comments import Comment, comments_in, unfounded
from apiproof.audit.freshness import ALREADY_STALE, NEWLY_STALE, UNKNOWN, Standing, standings
from apiproof.audit.upgrades import BREAKS, Upgrade, upgrades
from apiproof.project.project import Project
from apiproof.registry import store
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import PROVEN, REFUTED
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

GROUPS = (NEWLY_STALE, ALREADY_STALE, REFUTED, UNKNOWN, PROVEN)


class Findings(Struct):
    standings: list[Standing]
    upgrades: list[Upgrade] | None  # None unless proofs were replayed
    comments: list[Comment]
    marked: list[str]  # the records' files
    problems: list[str]

    def group(self, name: str) -> list[Standing]:
        return [standing for standing in self.standings if standing.group == name]

    @property
    def breaks(self) -> bool:
        return any(upgrade.verdict == BREAKS for upgrade in self.upgrades or ())


def audit(
    project: Project, *, offline: bool, replay: bool, mark_stale: bool, index_timeout: float, proof_timeout: float
) -> Findings:
    problems = registry_of(project).unreadable()
    comments = comments_in(project, problems.append)
    found = standings(project, index_timeout, offline=offline)
    tried = upgrades(found, project, proof_timeout) if replay else None
    marked = []
    for record in (each.record for each in found if mark_stale and each.group == NEWLY_STALE):
        try:
            store.mark_stale(project.root, record)
            marked.append(record.file)
        except (Undecided, OSError) as error:
            problems.append(f"{record.path} could not be marked stale: {getattr(error, 'strerror', error)}")
    return Findings(found, tried, unfounded(comments, found, project), marked, problems)
