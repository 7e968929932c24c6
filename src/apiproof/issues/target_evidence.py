"""What the registry holds about a target, and the one attempt at proving it that a command may make."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from apiproof.issues.targets import Target
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, evidence_for_target
from apiproof.registry.record import PROVEN
from apiproof.support.errors import Undecided


def evidence_of(target: Target, project: Project) -> Evidence:
    return project.part(_EvidenceCache).get(target)


class _EvidenceCache:
    """The issues of a sprint often have the same targets."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._evidence: dict[Target, Evidence] = {}

    def get(self, target: Target) -> Evidence:
        if target not in self._evidence:
            self._evidence[target] = evidence_for_target(target.name, self._project, target.package)
        return self._evidence[target]


@dataclass(frozen=True)
class Attempt:
    description: str  # what to say of a target that is unproven afterwards
    was_prevented: bool = False  # by a failure that says nothing about the API, such as a missing client


_NOT_TRIED = Attempt("not tried")
_TRIED = Attempt("tried and still unproven")


class Attempts:
    """Gives each unproven target one try, however many issues name it."""

    def __init__(self) -> None:
        self._attempts: dict[str, Attempt] = {}

    def get(self, target: Target) -> Attempt:
        return self._attempts.get(_normalized(target.name), _NOT_TRIED)

    def prove(self, targets: list[Target], root: str, announce: Callable[[str], None]) -> None:
        project = Project(root)
        for target in targets:
            evidence = evidence_of(target, project)
            if evidence.state.name == PROVEN or _normalized(target.name) in self._attempts:
                continue
            name = _name_to_prove(target, evidence)
            if _normalized(name) not in self._attempts:
                announce(f"Proving {name!r}…")
                self._attempts[_normalized(name)] = _try_to_prove(name, project)
                project = Project(root)  # the old one does not know of the new record
            self._attempts[_normalized(target.name)] = self._attempts[_normalized(name)]


def _name_to_prove(target: Target, evidence: Evidence) -> str:
    """If a record already stands for the target, that record is renewed and no second one is made."""
    if not evidence.records:
        return target.name
    best_record, _ = evidence.records[0]
    return best_record.target


def _try_to_prove(name: str, project: Project) -> Attempt:
    from apiproof.proofs import proving, recording  # slow to import, and most commands prove nothing

    try:
        proving.prove(recording.checked_line(name, "the target", recording.TARGET_LIMIT), project)
    except Undecided as error:
        return Attempt(f"could not try: {error}", was_prevented=True)
    return _TRIED


def _normalized(name: str) -> str:
    return " ".join(name.casefold().split())
