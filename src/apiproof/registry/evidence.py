"""All that the registry says about one package."""

from __future__ import annotations

from apiproof.packages.environments import ECOSYSTEMS, environments_of
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.registry.index import Registry
from apiproof.registry.record import MISSING, PROVEN, REFUTED, STALE, Record
from apiproof.registry.state import State, state_of
from apiproof.source.code import PYPI
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

BEST_FIRST = (PROVEN, STALE, REFUTED)
NO_RECORD = "no record"


class Evidence(Struct):
    package: Package
    state: State  # that of its best record
    records: tuple[tuple[Record, State], ...] = ()  # the best first

    @property
    def is_blank(self) -> bool:
        """Whether it has no record but assumptions, which count neither for nor against."""
        return all(record.is_only_assumed for record, _ in self.records)


def registry_of(project: Project) -> Registry:
    return project.part(_read_registry)


def _read_registry(project: Project) -> Registry:
    if project.inherits_config:
        from apiproof.registry.inheritance import inherit_records

        inherit_records(project)
    return Registry(project.root)


def evidence_for(package: Package, project: Project, folder: str) -> Evidence:
    """About the package as code in the folder gets it."""
    registry = registry_of(project)
    if records := registry.covering(package):
        return weigh(package, [(record, state_of(record, project, folder, package)) for record in records])
    return _without_records(package, registry)


def _without_records(package: Package, registry: Registry) -> Evidence:
    reason = NO_RECORD
    if any(record.is_about(package) for record in registry.listing(package.names)):
        reason = "a proof imports it, but decided no claim about it"
    return Evidence(package, State(MISSING, registry.unreadable_for(package) or reason))


def evidence_for_target(target: str, project: Project, package: Package | None = None) -> Evidence:
    """A target's own record decides. If it has none and is a package's name, the records that cover the package do.

    With `package`, the target is known to mean that package, and its own record counts only as one of those.
    """
    registry = registry_of(project)
    if package:
        return _by_covering_records([package], project) or _without_records(package, registry)
    placeholder = Package(PYPI, target, target)
    try:
        record = registry.find(target)
    except Undecided as error:
        return Evidence(placeholder, State(MISSING, str(error)))
    may_be_a_package = len(target.split()) == 1
    if may_be_a_package and (record is None or record.is_only_assumed):
        evidence = _by_covering_records(_packages_called(target, project), project)
        if evidence:
            return evidence
    if may_be_a_package and record and len(record.packages) > 1:
        for named in filter(record.is_about, _packages_called(target, project)):
            if record.narrowed_to(named.names) != record:  # some of its claims are about other packages
                return evidence_for_target(target, project, named)
    if record is None:
        return Evidence(placeholder, State(MISSING, NO_RECORD))
    return weigh(placeholder, [(record, state_of(record, project))])


def _packages_called(name: str, project: Project) -> list[Package]:
    """The package of that name in each ecosystem; if the project has some of them, only those."""
    environments = environments_of(project)
    packages = [environments.at(ecosystem, project.root).package(name) for ecosystem in ECOSYSTEMS]
    return [package for package in packages if package.version] or packages


def _by_covering_records(packages: list[Package], project: Project) -> Evidence | None:
    """For the first package that has records, even broken ones. Each is judged by the versions in its own folder."""
    for package in packages:
        evidence = evidence_for(package, project, project.root)
        if evidence.records:
            return weigh(package, [(record, state_of(record, project)) for record, _ in evidence.records])
        if registry_of(project).unreadable_for(package):
            return evidence
    return None


def weigh(package: Package, records: list[tuple[Record, State]]) -> Evidence:
    """A package is proven when any record that covers it is."""
    ranked = sorted(records, key=_best_and_newest_first)
    _, best_state = ranked[0]
    return Evidence(package, best_state, tuple(ranked))


def _best_and_newest_first(judged: tuple[Record, State]) -> tuple[int, int]:
    record, state = judged
    return BEST_FIRST.index(state.name), -(record.day or 0)
