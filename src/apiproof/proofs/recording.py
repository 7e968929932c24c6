"""From a run, or from assumptions alone, to a record."""

from __future__ import annotations

import os
from collections.abc import Sequence
from datetime import date

from apiproof.project.project import Project
from apiproof.project.root import DRAFTS
from apiproof.proofs.proof import Proof
from apiproof.proofs.runner import Run
from apiproof.proofs.secrets import Secrets
from apiproof.registry import store
from apiproof.registry.index import Registry
from apiproof.registry.receipt import receipt_for
from apiproof.registry.record import PASS, PROVEN, REFUTED, STALE, UNTESTED, Claim, KeptProof, Record
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

TARGET_LIMIT = 200
ASSUMPTION_LIMIT = 1000
_STILL_ASSUMED = " (so it is still assumed)"  # follows the reason why a test left an assumption undecided


def checked_line(text: str, what: str, limit: int, env: Sequence[str] = ()) -> str:
    """A target or an assumption, as one line that is safe to commit."""
    if len(text) > limit or not one_line(text):
        raise Undecided(f"{what} must have between 1 and {limit} characters")
    Secrets(env).refuse_in(text, what)
    return one_line(text, limit)


def assume(target: str, assumptions: Sequence[str], project: Project) -> Record:
    """Add to the record without touching its date, status or receipt."""
    with store.lock(project.root):
        registry = Registry(project.root)
        blank = Record(store.file_for(target, registry), target, str(date.today()), STALE)
        record = registry.with_target(target) or blank
        if record is blank:
            registry.require_readable(target)
        claims = _with_assumptions(record.assertions, assumptions)
        store.save_claims(project.root, record.replace(assertions=claims))
        return _read_back(record, project)


def save(
    target: str,
    proof: Proof,
    run: Run,
    project: Project,
    assumptions: Sequence[str] = (),
    replayed: Record | None = None,
) -> tuple[Record, Record | None]:
    """Return the new record and the one that it replaces. A replay is saved only over the record that it replayed."""
    with store.lock(project.root):
        registry = Registry(project.root)
        if replayed:
            old = registry.in_file(replayed.file)
            if old is None or old.proof != replayed.proof:
                raise Undecided("it was recorded again while it was being replayed")
        else:
            old = registry.with_target(target) or registry.in_conflict_with_target(target)
        record = _record_of(run, old.file if old else store.file_for(target, registry), target)
        if old:
            record = _carried_over(old, record, is_replay=replayed is not None)
            assumptions = [*_assumptions_in(old), *assumptions]
        return _write(record, proof, run, project, assumptions), old


def save_over(old: Record, proof: Proof, run: Run, project: Project, assumptions: Sequence[str]) -> Record:
    """Replace a file that is in a merge conflict. `old` stands for both of its sides."""
    record = _carried_over(old, _record_of(run, old.file, old.target), is_replay=False)
    with store.lock(project.root):
        return _write(record, proof, run, project, [*_assumptions_in(old), *assumptions])


def save_unproven(record: Record, project: Project) -> Record:
    """The same, where neither side has a proof."""
    with store.lock(project.root):
        store.save_claims(project.root, record)
        return _read_back(record, project)


def _write(record: Record, proof: Proof, run: Run, project: Project, assumptions: Sequence[str]) -> Record:
    record = record.replace(assertions=_with_assumptions(record.assertions, assumptions))
    kept_proof = KeptProof(
        path="",  # the store chooses it
        folder=project.relative(proof.folder),
        env=proof.env,
        runtime=run.runtime,
        receipt=receipt_for(record, proof.text),
    )
    store.save_run(project.root, record.replace(proof=kept_proof), proof.text, proof.suffix, run.output)
    return _read_back(record, project)


def keep_drafts_out_of_git(project: Project) -> None:
    drafts = f"{project.root}/{DRAFTS}"
    if os.path.isdir(drafts) and not os.path.exists(f"{drafts}/.gitignore"):
        files.write(files.own_path(project.root, f"{DRAFTS}/.gitignore"), b"*\n")


def keep_inconclusive(target: str, run: Run, project: Project) -> str:
    """Keep the output of a run that changes no record, and return its path."""
    with store.lock(project.root):
        file = store.file_for(target, Registry(project.root))
        return store.keep_inconclusive(project.root, file, run.output)


def _record_of(run: Run, file: str, target: str) -> Record:
    status = PROVEN if any(claim.result == PASS for claim in run.claims) else REFUTED
    record = Record(file, target, str(date.today()), status, tuple(run.claims), packages=tuple(run.packages))
    if not run.packages:
        return record
    return record.replace(proven_package=run.packages[0].name, proven_version=run.packages[0].version)


def _with_assumptions(claims: Sequence[Claim], assumptions: Sequence[str]) -> tuple[Claim, ...]:
    """An assumption that is already among the claims adds nothing."""
    stated = {claim.key for claim in claims}
    added = {}
    for text in assumptions:
        assumption = Claim(text, UNTESTED)
        if assumption.key not in stated:
            added[assumption.key] = assumption
    return (*claims, *added.values())


def _carried_over(old: Record, new: Record, *, is_replay: bool) -> Record:
    """The new record, with the old one's spelling of the target and the history of its claims."""
    claims = tuple(_with_history(claim, old, new, is_replay) for claim in new.assertions)
    return new.replace(target=old.target, assertions=claims)


def _assumptions_in(record: Record) -> list[str]:
    return [claim.claim for claim in record.assertions if _is_assumption(claim)]


def _is_assumption(claim: Claim) -> bool:
    return claim.is_assumed or _STILL_ASSUMED in (claim.observed or "")


def _with_history(claim: Claim, old: Record, new: Record, is_replay: bool) -> Claim:
    """A result that flips keeps what it was, unless the flip came from mending the proof."""
    before = _same_claim_in(old, claim)
    if before is None or (before.result == UNTESTED and claim.result != UNTESTED):
        return claim
    if claim.result == UNTESTED and _is_assumption(before):
        return claim.replace(observed=f"{claim.observed}{_STILL_ASSUMED}")
    if before.result == claim.result:
        return claim.replace(was=before.was)

    old_version = _replaced_version(old, new)
    is_same_proof = is_replay and not old.tampering
    if not old_version and claim.result != UNTESTED and not is_same_proof:
        return claim
    truth = "true" if before.result == PASS else "false"
    return claim.replace(was=f"{truth} on {old_version or old.date}")


def _same_claim_in(record: Record, claim: Claim) -> Claim | None:
    for candidate in record.assertions:
        if candidate.key == claim.key:
            return candidate
    return None


def _replaced_version(old: Record, new: Record) -> str | None:
    """The first version of the old record that the new one lacks, with its package's name if there are several."""
    new_versions = {package.version for package in new.packages}
    for package in old.covers:
        if package.version and package.version not in new_versions:
            if len(old.covers) > 1:
                return f"{package.name} {package.version}"
            return package.version
    return None


def _read_back(written: Record, project: Project) -> Record:
    record = Registry(project.root).in_file(written.file)
    if record is None:
        raise Undecided(f"{written.path} was written, and cannot be read back. Run: apiproof doctor")
    return record
