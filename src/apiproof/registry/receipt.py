"""A receipt binds a proof to its results, date and versions. It shows an edit; it is not a signature."""

from __future__ import annotations

import hashlib
import json
import os

from apiproof.project.root import RECORDS
from apiproof.registry.record import PROOF_IS_GONE, UNTESTED, Record
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.errors import Undecided

PROOF_LIMIT = files.MB


def receipt_for(record: Record, proof: str) -> str:
    """Line ends, paths and the order of claims are left out, so that any checkout gives the same receipt."""
    bound = [
        files.plain(proof).rstrip(),
        record.date,
        sorted(
            [it.claim, it.result, it.observed or "", it.was or ""] for it in record.assertions if it.result != UNTESTED
        ),
        [[it.name, it.ecosystem, it.version, *sorted(it.missing)] for it in record.packages],
        [record.proven_package, record.proven_version],
    ]
    return "sha256:" + hashlib.sha256(json.dumps(bound).encode()).hexdigest()


def kept_proof(record: Record, root: str, inputs: Inputs | None = None) -> str | None:
    """The text of the record's proof. A path that leads out of the registry counts as gone."""
    if record.proof is None or "\0" in record.proof.path:
        return None
    path = os.path.join(root, record.proof.path)
    if inputs:
        inputs.watch(path)
    if not files.is_within(os.path.realpath(path), os.path.realpath(f"{root}/{RECORDS}")):
        return None
    try:
        return files.read_text(path, PROOF_LIMIT)
    except Undecided:
        return None


def tampering(record: Record, root: str, inputs: Inputs) -> str | None:
    if record.proof is None:
        return None
    proof = kept_proof(record, root, inputs)
    if proof is None:
        return PROOF_IS_GONE
    if record.proof.receipt and record.proof.receipt != receipt_for(record, proof):
        return "its proof or results were edited after the run"
    return None
