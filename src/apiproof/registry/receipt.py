"""A receipt binds a proof to its results, date and versions. It shows an edit; it is not a signature."""

from __future__ import annotations

import hashlib
import json
import os
from typing import Any

from apiproof.git import markers
from apiproof.project.root import RECORDS
from apiproof.registry.record import OUTPUT_IN_CONFLICT, PROOF_IN_CONFLICT, PROOF_IS_GONE, UNTESTED, Record
from apiproof.support import files
from apiproof.support.cache import Inputs
from apiproof.support.errors import Undecided

PROOF_LIMIT = files.MB
_WINDOWS_1252 = {files.STAND_IN + byte: bytes([byte]).decode("cp1252", "surrogateescape") for byte in files.STRAY_BYTES}


def receipt_for(record: Record, proof: str) -> str:
    """Line ends, paths and the order of claims are left out, so that any checkout gives the same receipt.

    Receipts are stored, so what goes into the hash can never change.
    """
    results = []
    for claim in record.assertions:
        if claim.result != UNTESTED:
            results.append(_as_first_released([claim.claim, claim.result, claim.observed or "", claim.was or ""]))
    packages = []
    for package in record.packages:
        packages.append([package.name, package.ecosystem, package.version, *sorted(package.missing)])
    bound = [
        files.plain(proof).rstrip(),
        record.date,
        sorted(results),
        packages,
        [record.proven_package, record.proven_version],
    ]
    if uses := _uses(record):  # a record without them keeps the receipt that it had before claims listed any
        bound.append(uses)
    return "sha256:" + hashlib.sha256(json.dumps(_as_first_released(bound)).encode()).hexdigest()


def _uses(record: Record) -> list[list[Any]]:
    uses: list[list[Any]] = []
    for claim in record.assertions:
        if claim.result != UNTESTED and (claim.packages or claim.names):
            uses.append([claim.claim, sorted(claim.packages), sorted(claim.names)])
    return sorted(uses)


def _as_first_released(value: Any) -> Any:
    """Release 0.1.0 read bytes that are not UTF-8 as Windows-1252. They are hashed so, to keep its receipts valid."""
    if isinstance(value, str):
        return value.translate(_WINDOWS_1252)
    if isinstance(value, list | tuple):
        return [_as_first_released(item) for item in value]
    return value


def kept_proof(record: Record, root: str, inputs: Inputs | None = None) -> str | None:
    return _kept_text(record.proof.path, root, inputs) if record.proof else None


def _kept_text(relative: str, root: str, inputs: Inputs | None) -> str | None:
    """A path that leads out of the registry counts as gone."""
    if "\0" in relative:
        return None
    path = os.path.join(root, relative)
    if inputs:
        inputs.watch(path)
    if not files.is_within(os.path.realpath(path), os.path.realpath(f"{root}/{RECORDS}")):
        return None
    try:
        return files.read_text(path, PROOF_LIMIT)
    except Undecided:
        return None


def tampering(record: Record, root: str, inputs: Inputs) -> str | None:
    """Why the record's receipt no longer holds, if it does not."""
    if record.proof is None:
        return None
    proof = kept_proof(record, root, inputs)
    if proof is None:
        return PROOF_IS_GONE
    if record.proof.receipt and record.proof.receipt != receipt_for(record, proof):
        if markers.has_conflict(proof):
            return PROOF_IN_CONFLICT
        return "its proof or results were edited after the run"
    may_print_markers = markers.START in proof
    if record.raw_output_path and not may_print_markers:
        output = _kept_text(record.raw_output_path, root, inputs)
        if markers.has_conflict(output or ""):
            return OUTPUT_IN_CONFLICT
    return None
