"""A record and its state as plain data, for JSON and the Python API."""

from __future__ import annotations

from apiproof.registry.record import FAIL, Claim, Covered, KeptProof, Record
from apiproof.registry.state import State


def as_json(record: Record, state: State) -> dict[str, object]:
    """little-loops' keys in its order, then ours."""
    return {
        "target": record.target,
        "date": record.date,
        "status": record.status,
        "assertions": [claim.replace(packages=(), names=()).given() for claim in record.assertions],
        "raw_output_path": record.raw_output_path,
        "proven_package": record.proven_package,
        "proven_version": record.proven_version,
        "failing_claims": len(record.claims(FAIL)),
        "state": state.name,
        "reason": state.reason,
        "path": record.path,
        "packages": [_package_as_json(package) for package in record.packages],
        "proof": _proof_as_json(record.proof),
        "uses": [_uses_as_json(claim) for claim in record.assertions if claim.packages or claim.names],
    }


def _uses_as_json(claim: Claim) -> dict[str, object]:
    """Apart from `assertions`, so that a claim that passed is printed there just as little-loops prints it."""
    return {"claim": claim.claim, "packages": list(claim.packages), "names": list(claim.names)}


def _package_as_json(package: Covered) -> dict[str, object]:
    return {"name": package.name, "ecosystem": package.ecosystem, "version": package.version}


def _proof_as_json(proof: KeptProof | None) -> dict[str, object] | None:
    if proof is None:
        return None
    return {**proof.fields(), "env": list(proof.env)}
