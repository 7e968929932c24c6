"""A record and its state as plain data, for JSON and the Python API."""

from __future__ import annotations

from apiproof.registry.record import FAIL, Record
from apiproof.registry.state import State


def as_json(record: Record, state: State) -> dict[str, object]:
    """little-loops' keys in its order, then ours."""
    return {
        "target": record.target,
        "date": record.date,
        "status": record.status,
        "assertions": [claim.given() for claim in record.assertions],
        "raw_output_path": record.raw_output_path,
        "proven_package": record.proven_package,
        "proven_version": record.proven_version,
        "failing_claims": len(record.claims(FAIL)),
        "state": state.name,
        "reason": state.reason,
        "path": record.path,
        "packages": [{"name": it.name, "ecosystem": it.ecosystem, "version": it.version} for it in record.packages],
        "proof": record.proof and {**record.proof.fields(), "env": list(record.proof.env)},
    }
