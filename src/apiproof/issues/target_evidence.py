"""Where a target stands in the registry, and the one attempt that each may get."""

from __future__ import annotations

from collections.abc import Callable

from apiproof.issues.targets import Target
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, evidence_for_target
from apiproof.registry.record import PROVEN
from apiproof.support.errors import Undecided

NOT_TRIED, TRIED, COULD_NOT_TRY = "not tried", "tried and still unproven", "could not try"


def standing(target: Target, project: Project) -> Evidence:
    return project.remember(evidence_for_target, target.name, project, target.package)


class Attempts:
    """Gives each unproven target one try, however many issues name it."""

    def __init__(self) -> None:
        self._ended: dict[str, str] = {}

    def outcome(self, target: Target) -> str:
        return self._ended.get(_key(target.name), NOT_TRIED)

    def prove(self, targets: list[Target], root: str, tell: Callable[[str], None]) -> None:
        project = Project(root)
        for target in targets:
            evidence = standing(target, project)
            if evidence.state.name == PROVEN or _key(target.name) in self._ended:
                continue
            name = evidence.records[0][0].target if evidence.records else target.name
            if _key(name) not in self._ended:
                tell(f"Proving {name!r}…")
                self._ended[_key(name)] = _attempt(name, project)
                project = Project(root)
            self._ended[_key(target.name)] = self._ended[_key(name)]


def _attempt(name: str, project: Project) -> str:
    from apiproof.proofs import proving, recording

    try:
        proving.prove(recording.checked(name, "the target", recording.TARGET_LIMIT), project)
    except Undecided as error:
        return f"{COULD_NOT_TRY}: {error}"
    return TRIED


def _key(name: str) -> str:
    return " ".join(name.casefold().split())
