"""The code that a replay's changes reach."""

from __future__ import annotations

from dataclasses import replace

from apiproof.packages.scan import Skipped
from apiproof.packages.usage import Usage, usages
from apiproof.project.project import Project
from apiproof.proofs.replay import CHANGED, COULD_NOT_RUN, VERIFIED, Replay
from apiproof.registry.record import Record
from apiproof.registry.reliance import places_relying_on
from apiproof.registry.state import present_versions


def with_affected_code(results: list[Replay], project: Project, skipped: Skipped) -> list[Replay]:
    """Each claim that changed or broke gets its lines. A record that lacks names, or any line, gets its importers."""
    if not any(map(_is_broken, results)):
        return results
    all_usages = usages(project, skipped)
    return [_located(result, all_usages, project) if _is_broken(result) else result for result in results]


def _is_broken(result: Replay) -> bool:
    return result.outcome in (CHANGED, COULD_NOT_RUN) and bool(result.packages)


def _located(result: Replay, all_usages: list[Usage], project: Project) -> Replay:
    comparisons = []
    lacks_names = False
    for comparison in result.claims:
        places = []
        if comparison.outcome != VERIFIED and comparison.before.names:
            places = places_relying_on([comparison.after, comparison.before], result.record, project)
        elif comparison.outcome != VERIFIED:
            lacks_names = True
        comparisons.append(replace(comparison, places=tuple(places)))
    result = replace(result, claims=tuple(comparisons))
    if result.affected_files and not lacks_names:
        return result
    return replace(result, importers=_importers(result.record, all_usages, project))


def _importers(record: Record, all_usages: list[Usage], project: Project) -> tuple[str, ...]:
    """The files that import the same copy of the record's packages."""
    files = set()
    for covered, versions in present_versions(record, project).items():
        for usage in all_usages:
            may_be_same_copy = not versions or usage.package.version is None or usage.package.version in versions
            if may_be_same_copy and covered.is_about(usage.package):
                files.update(usage.files)
    return tuple(sorted(files))
