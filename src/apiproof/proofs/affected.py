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
    """Each claim that changed or broke gets its lines. Where names are lacking, its record gets the importing files."""
    if not any(map(_is_broken, results)):
        return results
    all_usages = usages(project, skipped)
    return [_located(result, all_usages, project) if _is_broken(result) else result for result in results]


def _is_broken(result: Replay) -> bool:
    return result.outcome in (CHANGED, COULD_NOT_RUN) and bool(result.packages)


def _located(result: Replay, all_usages: list[Usage], project: Project) -> Replay:
    comparisons = []
    for comparison in result.claims:
        places = None
        if comparison.outcome != VERIFIED and comparison.before.names:
            places = places_relying_on([comparison.after, comparison.before], result.record, project)
        comparisons.append(replace(comparison, places=places))
    result = replace(result, claims=tuple(comparisons))
    broken = [comparison for comparison in comparisons if comparison.outcome != VERIFIED]
    if broken and all(comparison.places is not None for comparison in broken):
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
