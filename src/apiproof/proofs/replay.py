"""Runs a record's proof again, and compares."""

from __future__ import annotations

import os

from apiproof.packages.overlays import Overlay, Overlays
from apiproof.packages.package import canonical, same_version
from apiproof.project.project import Project
from apiproof.proofs import recording
from apiproof.proofs.proof import proof_of
from apiproof.proofs.runner import TIMEOUT, Run, run_proof
from apiproof.registry import renewals
from apiproof.registry.record import FAIL, PASS, UNTESTED, Claim, Covered, Record
from apiproof.registry.state import present_versions, today
from apiproof.support import files, home
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import digest, one_line

VERIFIED, CHANGED, COULD_NOT_RUN, NO_PROOF, LIVE = "verified", "changed", "could not run", "no proof", "live"
_WORDS = {PASS: "true", FAIL: "false", UNTESTED: "untested"}


class Comparison(Struct):
    before: Claim
    after: Claim

    @property
    def outcome(self) -> str:
        """A claim that was untested and now passes breaks nothing."""
        if self.after.result == UNTESTED:
            return VERIFIED if self.before.result == UNTESTED else COULD_NOT_RUN
        is_same = self.after.result == self.before.result or FAIL not in (self.before.result, self.after.result)
        return VERIFIED if is_same else CHANGED

    def as_json(self) -> dict[str, object]:
        return {
            "claim": self.after.claim,
            "outcome": self.outcome,
            "before": self.before.result,
            "after": self.after.result,
            "observed": self.after.observed,
        }


class Replay(Struct):
    record: Record
    outcome: str
    detail: str | None = None
    claims: tuple[Comparison, ...] = ()
    packages: tuple[Covered, ...] = ()
    updated: bool = False
    output: str | None = None  # the file that holds it, if the run was not clean


def said(claim: Claim) -> str:
    return _WORDS[claim.result] + (f" ({one_line(claim.observed, 400)})" if claim.observed else "")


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
        overlay = overlays.over(proof.environment(project)) if overlays else None
        run = run_proof(proof, project, overlay.environment if overlay else proof.environment(project), timeout)
        if overlay and not run.problem:
            _require_loaded(overlay, run.packages)
        result = _compared(record, run)
        is_whole = not run.problem and all(each.outcome != COULD_NOT_RUN for each in result.claims)
        if update and is_whole:
            recording.save(record.target, proof, run, project, replayed=record)
        elif not overlays and result.outcome == CHANGED:
            renewals.revoke(record, present_versions(record, project))
        elif not overlays and is_whole and record.has_valid_receipt:
            renewals.renew(record, present_versions(record, project), today())
    except Undecided as error:
        return Replay(record, COULD_NOT_RUN, str(error))
    output = None if result.outcome == VERIFIED else _keep(run, record, project)
    return result.replace(updated=update and is_whole, output=output)


def _require_loaded(overlay: Overlay, packages: list[Covered]) -> None:
    for package in packages:
        wanted = overlay.versions.get(canonical(package.name, package.ecosystem))
        if wanted and not same_version(wanted, package.version or ""):
            raise Undecided(f"the proof loaded {package.name} {package.version}, not {wanted}")


def _compared(record: Record, run: Run) -> Replay:
    if run.problem and not run.claims:
        return Replay(record, COULD_NOT_RUN, run.problem, packages=tuple(run.packages))
    before = {claim.key: claim for claim in record.assertions if not claim.is_assumed}
    after = {claim.key: claim for claim in run.claims}
    claims = tuple(
        Comparison(
            before.get(key, Claim(claim.claim, UNTESTED)),
            after.get(key, Claim(claim.claim, UNTESTED, "the proof no longer states it")),
        )
        for key, claim in {**before, **after}.items()
    )
    outcomes = {COULD_NOT_RUN} if run.problem else {each.outcome for each in claims}
    outcome = next((each for each in (CHANGED, COULD_NOT_RUN) if each in outcomes), VERIFIED)
    return Replay(record, outcome, run.problem, claims, tuple(run.packages))


def _keep(run: Run, record: Record, project: Project) -> str | None:
    """Outside the project, which a replay does not change."""
    path = home.path("runs", f"{digest(os.path.join(project.root, record.file))[:12]}.txt")
    return path if files.try_to_write(path, run.output.encode("utf-8", "replace")) else None
