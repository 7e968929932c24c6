"""Where a target stands in the registry, and the one attempt that each may get."""

from __future__ import annotations

from collections.abc import Callable

from apiproof.issues.targets import Target
from apiproof.project.package import Package
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, evidence_for, registry_of, weigh
from apiproof.registry.record import MISSING, PROVEN
from apiproof.registry.state import State, state_of
from apiproof.source.code import NPM, PYPI
from apiproof.support.errors import Undecided

NOT_TRIED, TRIED, COULD_NOT_TRY = "not tried", "tried and still unproven", "could not try"


def standing(target: Target, project: Project) -> Evidence:
    """A target's own record decides. A package's name with none is as good as the best record that covers it."""
    return project.remember(_standing, target, project)


def _standing(target: Target, project: Project) -> Evidence:
    registry = registry_of(project)
    named = Package(PYPI, target.name, target.name)
    try:
        own = None if target.package else registry.find(target.name)
    except Undecided as error:
        return Evidence(named, State(MISSING, str(error)))
    if own:
        return weigh(named, [(own, state_of(own, project))])
    if target.package:
        packages = [target.package]
    else:
        is_a_name = len(target.name.split()) == 1
        packages = [project.resolver(each, project.root).package(target.name) for each in (PYPI, NPM) if is_a_name]
        packages = [package for package in packages if package.version] or packages
    found = (evidence_for(package, project, project.root) for package in packages)
    covering = next((evidence for evidence in found if evidence.records), None)
    if covering is None:
        return Evidence(target.package or named, State(MISSING, "no record"))
    return weigh(covering.package, [(record, state_of(record, project)) for record, _ in covering.records])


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
