"""The source `claim`: the project's proofs, replayed on both sides."""

from __future__ import annotations

from functools import partial

from apiproof.impact.report import Finding, Note, Report, Source
from apiproof.impact.sides import Side, Sides
from apiproof.packages.package import canonical
from apiproof.proofs.proof import proof_of
from apiproof.proofs.replay import CHANGED, VERIFIED, Replay, describe_result, replay
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import UNTESTED, Claim, Record
from apiproof.registry.reliance import places_relying_on
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.parallel import in_parallel

_ONLY_THE_PROOF = "No line of the project was seen to use what it tests, so this line is the proof's."


def check_claims(sides: Sides, report: Report) -> None:
    records = []
    for record in registry_of(sides.project).all():
        if record.proof is None or not _may_be_affected(record, sides):
            continue
        if record.proof.env:
            report.notes.append(Note(f'"{record.target}" was not replayed: it needs {", ".join(record.proof.env)}.'))
        else:
            records.append(record)
    if not records:
        return
    for new in in_parallel(partial(_replay, side=sides.new, sides=sides), records, "Replaying"):
        report.checked.claims += sum(comparison.after.result != UNTESTED for comparison in new.claims)
        if new.outcome != VERIFIED:
            _compare(_replay(new.record, sides.old, sides), new, sides, report)


def _may_be_affected(record: Record, sides: Sides) -> bool:
    try:
        return sides.covers(proof_of(record, sides.project).environment(sides.project))
    except Undecided:
        return True  # so that its replay reports the trouble


def _replay(record: Record, side: Side, sides: Sides) -> Replay:
    return replay(record, sides.project, overlays=side.overlays)


def _compare(old: Replay, new: Replay, sides: Sides, report: Report) -> None:
    """With the old side's run, and not with the record, which may be out of date or about the new version."""
    record = new.record
    assert record.proof
    path = record.proof.path
    package = record.covers[0].name if record.covers else sides.named_moves[0].name
    before = {comparison.after.key: comparison.after for comparison in old.claims}
    findings = []
    for comparison in new.claims:
        after = comparison.after
        earlier = before.get(after.key)
        if earlier and UNTESTED not in (earlier.result, after.result) and earlier.result != after.result:
            cause = f'the claim "{after.claim}" was {describe_result(earlier)}, and is now {describe_result(after)}'
            blamed = _blamed(after, package, sides)
            places = places_relying_on([after, earlier], record, sides.project)
            for place in places:
                findings.append(Finding(place.file, place.line, blamed, Source.CLAIM, cause))
            if not places:
                line = _line_of(after.claim, f"{sides.project.root}/{path}")
                findings.append(Finding(path, line, blamed, Source.CLAIM, cause, advice=_ONLY_THE_PROOF))
    trouble = new.detail or "some of its claims were not decided"
    if findings:
        report.findings += findings
    elif old.outcome != VERIFIED:
        report.notes.append(Note(f'"{record.target}" does not replay as recorded on either side.', path, 1))
    elif new.outcome == CHANGED or (new.packages and "timed out" not in trouble):
        cause = f'the proof of "{record.target}" no longer runs: {trouble}'
        report.findings.append(Finding(path, 1, package, Source.CLAIM, cause))
    else:
        report.gaps.append(f'the proof of "{record.target}" could not run: {trouble}')


def _blamed(claim: Claim, default: str, sides: Sides) -> str:
    """Of the packages that the claim's test used, one that was asked to move."""
    moved = {canonical(move.name) for move in sides.named_moves}
    candidates = [name for name in claim.packages if canonical(name) in moved]
    return [*candidates, *claim.packages, default][0]


def _line_of(claim: str, proof: str) -> int:
    for number, line in enumerate(files.peek(proof).split("\n"), 1):
        if claim in line:
            return number
    return 1
