"""The results of replays, as text and as JSON."""

from __future__ import annotations

from collections import Counter

from apiproof.packages.package import canonical
from apiproof.proofs.replay import CHANGED, COULD_NOT_RUN, NO_PROOF, VERIFIED, Replay, describe_result
from apiproof.proofs.runner import PROBLEM_LIMIT
from apiproof.registry.record import PASS, STALE, Record
from apiproof.support.text import count, listed, one_line, shell_word

_MOST_FILES = 10
_MOST_PLACES = 20
_LIST_LIMIT = 1000
_OUTCOME_WIDTH = 14


def print_report(results: list[Replay], tried: dict[str, str] | None) -> None:
    """`tried` holds the versions that `--with` put in place of the project's, and is None without that option."""
    if not results:
        print("There are no records to verify.")
        return
    if tried:
        releases = ", ".join(f"{name} {version}" for name, version in sorted(tried.items()))
        print(one_line(f"With {releases}:", _LIST_LIMIT))
    for result in results:
        print("\n".join(result_lines(result)))
    print(f"\n{_totals(results)}")
    if tried is None:
        _print_next_step(results)
    elif tried and not _is_any_about(results, tried):
        print("No proof is about these packages themselves, so this says little about the upgrade.")


def _totals(results: list[Replay]) -> str:
    outcomes = Counter(result.outcome for result in results)
    by_outcome = ", ".join(f"{number} {outcome}" for outcome, number in outcomes.most_common())
    by_outcome = by_outcome.replace(NO_PROOF, f"with {NO_PROOF}")
    totals = f"{count(len(results), 'record')}: {by_outcome}."
    updated = [result for result in results if result.updated]
    if updated:
        totals += f" {len(updated)} updated."
    return totals


def _print_next_step(results: list[Replay]) -> None:
    changed = [result for result in results if result.outcome == CHANGED]
    if not changed:
        return
    if all(result.updated for result in changed):
        print("The records now say what changed. Check the places above for code that relies on it.")
    else:
        print("Mend the code that relies on what changed, then record it with: apiproof verify --update")


def _is_any_about(results: list[Replay], tried: dict[str, str]) -> bool:
    for result in results:
        for package in result.packages:
            if canonical(package.name, package.ecosystem) in tried:
                return True
    return False


def result_lines(result: Replay) -> list[str]:
    lines = [_heading(result)]
    if result.detail:
        lines.append(f"  {one_line(result.detail, PROBLEM_LIMIT)}")
    for comparison in result.claims:
        if comparison.outcome != VERIFIED:
            lines.append(f"  - {one_line(comparison.after.claim)}")
            lines.append(f"    before: {describe_result(comparison.before)}")
            lines.append(f"    after:  {describe_result(comparison.after)}")
            if comparison.places:
                lines.append(f"    used at: {one_line(listed(comparison.places, _MOST_PLACES), _LIST_LIMIT)}")
        elif comparison.after.result == PASS and comparison.after.observed:
            lines.append(f"  - {one_line(comparison.after.claim)}: {describe_result(comparison.after)}")
    if result.importers:
        lines.append(f"  imported by: {one_line(listed(result.importers, _MOST_FILES), _LIST_LIMIT)}")
    if result.outcome == VERIFIED and not result.updated:
        if result.record.tampering:
            lines.append(f"  still stale, since {result.record.tampering}: pass --update")
        elif result.record.status == STALE:
            lines.append("  still stale, since it is marked stale: pass --update")
    lines += [f"  {one_line(note, _LIST_LIMIT)}" for note in result.notes]
    if result.outcome == COULD_NOT_RUN and result.output:
        lines.append(f"  output: {result.output}")
    return lines


def _heading(result: Replay) -> str:
    heading = result.outcome.ljust(_OUTCOME_WIDTH) + one_line(result.record.target)
    if result.packages:
        heading += f" ({one_line(_versions(result))})"
    if result.outcome == NO_PROOF:
        heading += f": run /apiproof:explore-api {shell_word(result.record.target)}"
    return heading


def _versions(result: Replay) -> str:
    recorded_versions = _recorded_versions(result.record)
    versions = []
    for package in result.packages:
        recorded = recorded_versions.get(package.name)
        if recorded in (None, package.version):
            versions.append(f"{package.name} {package.version}")
        else:
            versions.append(f"{package.name} {recorded} -> {package.version}")
    return ", ".join(versions)


def _recorded_versions(record: Record) -> dict[str, str | None]:
    return {package.name: package.version for package in record.packages}


def as_json(result: Replay) -> dict[str, object]:
    recorded_versions = _recorded_versions(result.record)
    packages = []
    for package in result.packages:
        fields = package.replace(missing=()).given()
        packages.append({**fields, "recorded": recorded_versions.get(package.name)})
    return {
        "target": result.record.target,
        "path": result.record.path,
        "outcome": result.outcome,
        "detail": result.detail,
        "updated": result.updated,
        "notes": list(result.notes),
        "packages": packages,
        "claims": [comparison.as_json() for comparison in result.claims],
        "files": result.affected_files,
    }
