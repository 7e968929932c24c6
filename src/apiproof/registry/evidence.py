"""All that the registry says about one package."""

from __future__ import annotations

from apiproof.project.package import Package
from apiproof.project.project import Project
from apiproof.registry.index import Registry
from apiproof.registry.record import MISSING, PROVEN, REFUTED, STALE, Record
from apiproof.registry.state import State, state_of
from apiproof.support.struct import Struct

BEST_FIRST = (PROVEN, STALE, REFUTED)


class Evidence(Struct):
    package: Package
    state: State  # that of its best record
    records: tuple[tuple[Record, State], ...] = ()  # the best first


def registry_of(project: Project) -> Registry:
    return project.remember(Registry, project.root)


def evidence_for(package: Package, project: Project, folder: str) -> Evidence:
    registry = registry_of(project)
    if records := registry.covering(package):
        return weigh(package, [(record, state_of(record, project, folder, package)) for record in records])
    return Evidence(package, State(MISSING, registry.unreadable_for(package) or "no record"))


def weigh(package: Package, records: list[tuple[Record, State]]) -> Evidence:
    """A package is proven when any record that covers it is."""
    ranked = sorted(records, key=lambda pair: (BEST_FIRST.index(pair[1].name), -(pair[0].day or 0)))
    return Evidence(package, ranked[0][1], tuple(ranked))
