"""Settles a merge conflict in a record by running the proofs of both sides."""

from __future__ import annotations

import dataclasses
import os
from dataclasses import dataclass

from apiproof.git import markers
from apiproof.project.project import Project
from apiproof.project.root import DRAFTS, RECORDS
from apiproof.proofs import recording
from apiproof.proofs.joining import joined
from apiproof.proofs.proof import Proof, proof_of
from apiproof.proofs.replay import COULD_NOT_RUN, NO_PROOF, Replay, compare, ran_completely
from apiproof.proofs.runner import Run, run_proof
from apiproof.registry import conflicts, store
from apiproof.registry.index import SIZE_LIMIT, Registry
from apiproof.registry.receipt import kept_proof
from apiproof.registry.record import PROOF_IS_GONE, UNTESTED, Claim, Record, target_words
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.text import digest

_TAG_LENGTH = 6
_SETTLED = f"The merge conflict is settled. Tell git so with: git add {RECORDS}"
_WAY_OUT = "Mend that and try again, or record a new proof in its place"


@dataclass(frozen=True)
class _Side:
    record: Record
    proof_text: str | None


@dataclass(frozen=True)
class _Trial:
    proof: Proof
    run: Run

    @property
    def results(self) -> set[tuple[str, str]]:
        return {(claim.key, claim.result) for claim in self.run.claims if claim.result != UNTESTED}


def settle(record: Record, project: Project, timeout: float) -> list[Replay]:
    """One result for each target: `C++` on one branch and `C#` on another may have come by the same file."""
    results = []
    try:
        ours, theirs = _read_sides(record.file, project)
        if target_words(ours.record.target) == target_words(theirs.record.target):
            return [_settle([ours, theirs], project, timeout)]
        registry = Registry(project.root)
        elsewhere = registry.with_target(theirs.record.target)
        file = elsewhere.file if elsewhere else store.free_file(theirs.record.target, registry)
        results.append(_settle([_Side(theirs.record.replace(file=file), theirs.proof_text)], project, timeout))
        results.append(_settle([ours], project, timeout))
    except Undecided as error:
        results.append(Replay(record, COULD_NOT_RUN, f"its merge conflict is not settled: {error}. {_WAY_OUT}"))
    return results


def _read_sides(file: str, project: Project) -> list[_Side]:
    sides = []
    for index, record in enumerate(conflicts.sides(file, files.peek(f"{project.root}/{RECORDS}/{file}", SIZE_LIMIT))):
        text = kept_proof(record, project.root)
        if text is not None:
            text = markers.sides(text)[index]
        elif record.proof:
            raise Undecided(PROOF_IS_GONE)
        sides.append(_Side(record, text))
    return sides


def _settle(sides: list[_Side], project: Project, timeout: float) -> Replay:
    records = [side.record for side in sides]
    trials = _run_each(sides, project, timeout)
    if not trials:
        record = recording.save_unproven(_without_disputed_results(records), project)
        return Replay(record, NO_PROOF, updated=True, notes=(_SETTLED,))

    best = _with_most_claims(trials, project, timeout)
    old = _as_recorded(records, best.run)
    stated = {claim.key for claim in best.run.claims}
    left_over = [claim for claim in old.assertions if claim.key not in stated and not claim.is_assumed]
    result = compare(old.replace(assertions=tuple(claim for claim in old.assertions if claim.key in stated)), best.run)
    if not ran_completely(result):
        raise Undecided(_why_incomplete(result))

    notes = [_SETTLED]
    for trial in trials:
        if not trial.results <= best.results:
            notes.append(f"The two proofs could not be joined, so one is now {_set_aside(trial.proof, project)}")
    notes += [f"Now only assumed, since the proof does not state it: {claim.claim}" for claim in left_over]
    recording.save_over(old, best.proof, best.run, project, [claim.claim for claim in left_over])
    return dataclasses.replace(result, updated=True, notes=tuple(notes))


def _run_each(sides: list[_Side], project: Project, timeout: float) -> list[_Trial]:
    proofs = [proof_of(side.record, project, side.proof_text) for side in sides if side.record.proof]
    if len(proofs) > 1 and proofs[0].text == proofs[1].text:
        proofs = [_with_needs_of(proofs[0], proofs[1])]
    trials = []
    for proof in proofs:
        trial = _try(proof, project, timeout)
        if trial.run.problem:
            raise Undecided(trial.run.problem)
        trials.append(trial)
    return trials


def _try(proof: Proof, project: Project, timeout: float) -> _Trial:
    return _Trial(proof, run_proof(proof, project, proof.environment(project), timeout))


def _with_most_claims(trials: list[_Trial], project: Project, timeout: float) -> _Trial:
    """The joined proof counts only if it gives each claim the result that the claim's own proof gave."""
    best = max(trials, key=lambda trial: len(trial.results))
    all_results = set().union(*(trial.results for trial in trials))
    ours, theirs = trials[0].proof, trials[-1].proof
    if best.results == all_results or (ours.suffix, ours.folder) != (theirs.suffix, theirs.folder):
        return best
    proof = dataclasses.replace(_with_needs_of(ours, theirs), text=joined(ours.text, theirs.text))
    both = _try(proof, project, timeout)
    if both.run.problem or both.results != all_results:
        return best
    return both


def _with_needs_of(proof: Proof, other: Proof) -> Proof:
    packages = {package.key: package for package in (*proof.packages, *other.packages)}
    env = dict.fromkeys([*proof.env, *other.env])
    return dataclasses.replace(proof, packages=tuple(packages.values()), env=tuple(env))


def _as_recorded(records: list[Record], run: Run) -> Record:
    """A side that the run contradicts goes first, so that the change is reported and kept."""
    results = {claim.key: claim.result for claim in run.claims}
    for record in records:
        for claim in record.assertions:
            if claim.result not in (UNTESTED, results.get(claim.key, claim.result)):
                return record.with_claims_of(records)
    return records[0].with_claims_of(records)


def _without_disputed_results(records: list[Record]) -> Record:
    """With no proof to ask, a claim that one side has as true and the other as false is only assumed."""
    merged = records[0].with_claims_of(records)
    their_results = {claim.key: claim.result for claim in records[-1].assertions}
    claims = []
    for claim in merged.assertions:
        is_disputed = their_results.get(claim.key, UNTESTED) not in (UNTESTED, claim.result)
        claims.append(Claim(claim.claim, UNTESTED) if is_disputed else claim)
    return merged.replace(assertions=tuple(claims))


def _why_incomplete(result: Replay) -> str:
    undecided = [comparison.after for comparison in result.claims if comparison.outcome == COULD_NOT_RUN]
    return f"{undecided[0].claim!r} is now untested ({undecided[0].observed})"


def _set_aside(proof: Proof, project: Project) -> str:
    path = os.path.join(DRAFTS, f"merged-{digest(proof.text)[:_TAG_LENGTH]}{proof.suffix}")
    files.write(files.own_path(project.root, path), proof.text.encode("utf-8", "replace"))
    recording.keep_drafts_out_of_git(project)
    return path
