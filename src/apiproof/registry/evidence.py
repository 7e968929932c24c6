"""All that the registry says about one package."""

from __future__ import annotations

from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.registry.index import Registry
from apiproof.registry.record import MISSING, PROVEN, REFUTED, STALE, Record
from apiproof.registry.state import State, state_of
from apiproof.source.code import NPM, PYPI
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

BEST_FIRST = (PROVEN, STALE, REFUTED)


class Evidence(Struct):
    package: Package
    state: State  # that of its best record
    records: tuple[tuple[Record, State], ...] = ()  # the best first

    @property
    def is_blank(self) -> bool:
        """Assumptions are no evidence, for or against."""
        return all(record.is_only_assumed for record, _ in self.records)


def registry_of(project: Project) -> Registry:
    return project.part(_read_registry)


def _read_registry(project: Project) -> Registry:
    return Registry(project.root)


def evidence_for(package: Package, project: Project, folder: str) -> Evidence:
    registry = registry_of(project)
    if records := registry.covering(package):
        return weigh(package, [(record, state_of(record, project, folder, package)) for record in records])
    return Evidence(package, State(MISSING, registry.unreadable_for(package) or "no record"))


def evidence_for_target(target: str, project: Project, package: Package | None = None) -> Evidence:
    """A target's own record decides. A package's name with none is as good as the best record that covers it."""
    registry = registry_of(project)
    named = Package(PYPI, target, target)
    try:
        own = None if package else registry.find(target)
    except Undecided as error:
        return Evidence(named, State(MISSING, str(error)))
    if own and not (own.is_only_assumed and len(target.split()) == 1):
        return weigh(named, [(own, state_of(own, project))])
    if package:
        packages = [package]
    else:
        is_a_name = len(target.split()) == 1
        packages = [
            environments_of(project).at(each, project.root).package(target) for each in (PYPI, NPM) if is_a_name
        ]
        packages = [each for each in packages if each.version] or packages
    found = (evidence_for(each, project, project.root) for each in packages)
    covering = next((evidence for evidence in found if evidence.records), None)
    if covering is None and own:
        return weigh(named, [(own, state_of(own, project))])
    if covering is None:
        return Evidence(package or named, State(MISSING, "no record"))
    return weigh(covering.package, [(record, state_of(record, project)) for record, _ in covering.records])


def weigh(package: Package, records: list[tuple[Record, State]]) -> Evidence:
    """A package is proven when any record that covers it is."""
    ranked = sorted(records, key=lambda pair: (BEST_FIRST.index(pair[1].name), -(pair[0].day or 0)))
    return Evidence(package, ranked[0][1], tuple(ranked))
