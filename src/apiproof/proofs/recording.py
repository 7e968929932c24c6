"""From a run, or from assumptions alone, to a record."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from apiproof.project.project import Project
from apiproof.proofs.proof import Proof
from apiproof.proofs.runner import Run
from apiproof.proofs.secrets import Secrets
from apiproof.registry import store
from apiproof.registry.index import Registry
from apiproof.registry.receipt import receipt_for
from apiproof.registry.record import PASS, PROVEN, REFUTED, STALE, UNTESTED, Claim, KeptProof, Record
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

TARGET_LIMIT = 200
ASSUMPTION_LIMIT = 1000
_STILL_ASSUMED = " (so it is still assumed)"


def checked(text: str, what: str, limit: int, env: Sequence[str] = ()) -> str:
    """A target or an assumption, as one line that is safe to commit."""
    if len(text) > limit or not one_line(text):
        raise Undecided(f"{what} must have between 1 and {limit} characters")
    Secrets(env).refuse_in(text, what)
    return one_line(text, limit)


def assume(target: str, assumptions: Sequence[str], project: Project) -> Record:
    """Adds to the record without touching its date, status or receipt."""
    with store.lock(project.root):
        registry = Registry(project.root)
        new = Record(store.file_for(target, registry), target, str(date.today()), STALE)
        record = registry.with_target(target) or new
        store.save_claims(project.root, record.replace(assertions=_with(record.assertions, assumptions)))
        return _reread(target, project)


def save(
    target: str,
    proof: Proof,
    run: Run,
    project: Project,
    assumptions: Sequence[str] = (),
    replayed: Record | None = None,
) -> tuple[Record, Record | None]:
    """The new record and the one that it replaces. A replay is saved only over the record that was `replayed`."""
    with store.lock(project.root):
        registry = Registry(project.root)
        old = registry.with_target(target)
        if replayed and (old is None or old.proof != replayed.proof):
            raise Undecided("it was recorded again while it was being replayed")
        record = _record(store.file_for(target, registry), old.target if old else target, run)
        kept = (
            [claim.claim for claim in old.assertions if claim.is_assumed or _STILL_ASSUMED in (claim.observed or "")]
            if old
            else []
        )
        claims = [_remembering(claim, old, record, bool(replayed)) for claim in run.claims]
        record = record.replace(assertions=_with(claims, [*kept, *assumptions]))
        kept_proof = KeptProof(
            "", project.relative(proof.folder), proof.env, run.runtime, receipt_for(record, proof.text)
        )
        store.save_run(project.root, record.replace(proof=kept_proof), proof.text, proof.suffix, run.output)
        return _reread(target, project), old


def keep_inconclusive(target: str, run: Run, project: Project) -> str:
    with store.lock(project.root):
        return store.keep_inconclusive(project.root, store.file_for(target, Registry(project.root)), run.output)


def _record(file: str, target: str, run: Run) -> Record:
    status = PROVEN if any(claim.result == PASS for claim in run.claims) else REFUTED
    first = next(iter(run.packages), None)
    return Record(file, target, str(date.today()), status, packages=tuple(run.packages)).replace(
        proven_package=first and first.name, proven_version=first and first.version
    )


def _with(claims: Sequence[Claim], assumptions: Sequence[str]) -> tuple[Claim, ...]:
    """An assumption that is already among the claims adds nothing."""
    known = {claim.key for claim in claims}
    assumed = (Claim(text, UNTESTED) for text in assumptions)
    return (*claims, *{claim.key: claim for claim in assumed if claim.key not in known}.values())


def _remembering(claim: Claim, old: Record | None, new: Record, is_replay: bool) -> Claim:
    """A result that flips keeps what it was, unless the flip came from mending the proof."""
    before = next((each for each in old.assertions if each.key == claim.key), None) if old else None
    if old is None or before is None or (before.result == UNTESTED and claim.result != UNTESTED):
        return claim
    if claim.result == UNTESTED and (before.is_assumed or _STILL_ASSUMED in (before.observed or "")):
        return claim.replace(observed=f"{claim.observed}{_STILL_ASSUMED}")
    if before.result == claim.result:
        return claim.replace(was=before.was)
    now = {package.version for package in new.packages}
    moved = [package for package in old.covers if package.version and package.version not in now]
    if moved:
        when = f"{moved[0].name} {moved[0].version}" if old.covers[1:] else moved[0].version
    elif claim.result == UNTESTED or (is_replay and not old.tampering):
        when = old.date
    else:
        return claim
    return claim.replace(was=f"{'true' if before.result == PASS else 'false'} on {when}")


def _reread(target: str, project: Project) -> Record:
    record = Registry(project.root).with_target(target)
    if record is None:
        raise Undecided(f"the record for {target!r} was written, and cannot be read back. Run: apiproof doctor")
    return record
