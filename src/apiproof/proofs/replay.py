"""Runs a record's proof again, and compares the results with the recorded ones."""

from __future__ import annotations

import dataclasses
import os
from dataclasses import dataclass

from apiproof.packages.overlays import Overlay, Overlays
from apiproof.packages.package import canonical, same_version
from apiproof.project.project import Project
from apiproof.proofs import recording
from apiproof.proofs.proof import Proof, proof_of
from apiproof.proofs.runner import OBSERVED_LIMIT, TIMEOUT, Run, run_proof
from apiproof.registry import renewals
from apiproof.registry.record import FAIL, PASS, PROVEN, STALE, UNTESTED, Claim, Covered, Record
from apiproof.registry.reliance import Place
from apiproof.registry.state import present_versions, state_of, today
from apiproof.support import files, home
from apiproof.support.errors import Undecided
from apiproof.support.text import digest, one_line

VERIFIED = "verified"
CHANGED = "changed"
COULD_NOT_RUN = "could not run"
NO_PROOF = "no proof"
LIVE = "live"  # not replayed, because it needs a secret

RESULT_WORDS = {PASS: "true", FAIL: "false", UNTESTED: "untested"}
_OUTPUT_NAME_LENGTH = 12


@dataclass(frozen=True)
class Comparison:
    before: Claim
    after: Claim
    places: tuple[Place, ...] = ()  # the lines that use its names, once they have been looked for

    @property
    def outcome(self) -> str:
        before, after = self.before.result, self.after.result
        if after == before:
            return VERIFIED
        if after == UNTESTED:
            return COULD_NOT_RUN
        if before == UNTESTED and after == PASS:  # that breaks nothing
            return VERIFIED
        return CHANGED

    def as_json(self) -> dict[str, object]:
        return {
            "claim": self.after.claim,
            "outcome": self.outcome,
            "before": self.before.result,
            "after": self.after.result,
            "observed": self.after.observed,
            "lines": [dataclasses.asdict(place) for place in self.places],
        }


@dataclass(frozen=True)
class Replay:
    record: Record
    outcome: str
    detail: str | None = None
    claims: tuple[Comparison, ...] = ()
    packages: tuple[Covered, ...] = ()  # at the versions that were loaded
    updated: bool = False
    output: str | None = None  # the file that holds it, if the run was not clean
    notes: tuple[str, ...] = ()  # what the user should know besides
    importers: tuple[str, ...] = ()  # the files that import its packages, where no lines can be given

    @property
    def affected_files(self) -> list[str]:
        paths = set(self.importers)
        for comparison in self.claims:
            paths.update(place.file for place in comparison.places)
        return sorted(paths)


def describe_result(claim: Claim) -> str:
    """The claim's result in words, with what was observed."""
    word = RESULT_WORDS[claim.result]
    if claim.observed:
        return f"{word} ({one_line(claim.observed, OBSERVED_LIMIT)})"
    return word


def replay(
    record: Record,
    project: Project,
    *,
    update: bool = False,
    timeout: float = TIMEOUT,
    overlays: Overlays | None = None,
) -> Replay:
    if record.proof is None:
        return Replay(record, NO_PROOF)
    try:
        proof = proof_of(record, project)
        run = _run(proof, project, overlays, timeout)
        result = compare(record if update or overlays else _as_on_these_versions(record, run), run)
        result = dataclasses.replace(result, record=record)
        if overlays and _is_broken_by_overlay(result, proof, project, timeout):
            detail = f"it runs today, and not on this release: {result.detail or 'see its claims'}"
            result = dataclasses.replace(result, outcome=CHANGED, detail=detail)
        if update and ran_completely(result):
            recording.save(record.target, proof, run, project, replayed=record)
            result = dataclasses.replace(result, updated=True)
        elif overlays is None:  # a run on other versions says nothing about the installed ones
            _renew_or_revoke(result, project)
            result = dataclasses.replace(result, notes=_what_a_renewal_did(result, project))
    except Undecided as error:
        return Replay(record, COULD_NOT_RUN, str(error))
    if result.outcome == VERIFIED:
        return result
    return dataclasses.replace(result, output=_keep_output(run, record, project))


def _run(proof: Proof, project: Project, overlays: Overlays | None, timeout: float) -> Run:
    environment = proof.environment(project)
    if overlays is None:
        return run_proof(proof, project, environment, timeout)
    overlay = overlays.over(environment)
    run = run_proof(proof, project, overlay.environment, timeout)
    if not run.problem:
        _require_loaded(overlay, run.packages)
    return run


def _is_broken_by_overlay(result: Replay, proof: Proof, project: Project, timeout: float) -> bool:
    """It could not run, and it does without the overlay. A kill or a timeout may be the machine's fault."""
    if result.outcome != COULD_NOT_RUN or not result.packages or "timed out" in (result.detail or ""):
        return False
    return compare(result.record, _run(proof, project, None, timeout)).outcome == VERIFIED


def _require_loaded(overlay: Overlay, packages: list[Covered]) -> None:
    for package in packages:
        wanted = overlay.versions.get(canonical(package.name, package.ecosystem))
        if wanted and not same_version(wanted, package.version or ""):
            raise Undecided(f"the proof loaded {package.name} {package.version}, not {wanted}")


def _as_on_these_versions(record: Record, run: Run) -> Record:
    """A teammate may have recorded a change on a newer version. On the old one, the claim is to be what it was."""
    expected = {}
    for package in run.packages:
        for result in (PASS, FAIL):
            expected[f"{RESULT_WORDS[result]} on {package.version}"] = result
            expected[f"{RESULT_WORDS[result]} on {package.name} {package.version}"] = result
    claims = []
    for claim in record.assertions:
        if claim.was in expected and claim.result != UNTESTED:
            claims.append(Claim(claim.claim, expected[claim.was]))
        else:
            claims.append(claim)
    return record.replace(assertions=tuple(claims))


def compare(record: Record, run: Run) -> Replay:
    packages = tuple(run.packages)
    if run.problem and not run.claims:
        return Replay(record, COULD_NOT_RUN, run.problem, packages=packages)
    comparisons = _comparisons(record, run)
    outcomes = {comparison.outcome for comparison in comparisons}
    if run.problem:
        outcome = COULD_NOT_RUN
    elif CHANGED in outcomes:
        outcome = CHANGED
    elif COULD_NOT_RUN in outcomes:
        outcome = COULD_NOT_RUN
    else:
        outcome = VERIFIED
    return Replay(record, outcome, run.problem, comparisons, packages)


def _comparisons(record: Record, run: Run) -> tuple[Comparison, ...]:
    """One for each claim of the record or of the run. The side that lacks a claim has it as untested."""
    recorded = {claim.key: claim for claim in record.assertions if not claim.is_assumed}
    replayed = {claim.key: claim for claim in run.claims}
    comparisons = []
    for key, claim in (recorded | replayed).items():
        before = recorded.get(key, Claim(claim.claim, UNTESTED))
        after = replayed.get(key, Claim(claim.claim, UNTESTED, "the proof no longer states it"))
        comparisons.append(Comparison(before, after))
    return tuple(comparisons)


def ran_completely(result: Replay) -> bool:
    """Whether the run was sound, and decided every claim that the record had decided."""
    return not result.detail and all(comparison.outcome != COULD_NOT_RUN for comparison in result.claims)


def _renew_or_revoke(result: Replay, project: Project) -> None:
    """Note on this machine, and not in the record, whether the record holds for the installed versions."""
    record = result.record
    if result.outcome == CHANGED:
        renewals.revoke(record, present_versions(record, project), project.root)
    elif result.outcome == VERIFIED and record.has_valid_receipt:
        renewals.renew(record, present_versions(record, project), project.root, today())


def _what_a_renewal_did(result: Replay, project: Project) -> tuple[str, ...]:
    record = result.record
    if result.outcome != VERIFIED or not record.has_valid_receipt:
        return ()
    state = state_of(record, project)
    if state.name == STALE and renewals.day_of(record, present_versions(record, project), project.root) is None:
        return (f"Still stale, since {home.path()} cannot be written to renew it on this machine: pass --update",)
    recorded = {(package.name, package.version) for package in record.packages}
    if state.name == PROVEN and any((package.name, package.version) not in recorded for package in result.packages):
        return ("Valid on this machine, and still for teammates on the recorded version. Once all move: --update",)
    return ()


def _keep_output(run: Run, record: Record, project: Project) -> str | None:
    """Write it outside the project, which a replay does not change, and return the path."""
    name = digest(os.path.join(project.root, record.file))[:_OUTPUT_NAME_LENGTH]
    path = home.path("runs", f"{name}.txt")
    if files.try_to_write(path, run.output.encode("utf-8", "replace")):
        return path
    return None
