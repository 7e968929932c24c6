"""What the commands about records share."""

from __future__ import annotations

from apiproof.cli.output import error, note
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import FAIL, Record
from apiproof.registry.state import State


def find(target: str, project: Project) -> Record | None:
    """Says so if there is none."""
    record = registry_of(project).find(target)
    if record is None:
        error(f"no record found for {target!r}")
        name_unreadable(project)
    return record


def name_unreadable(project: Project) -> None:
    for complaint in registry_of(project).unreadable():
        note(f"Warning: {complaint}")


def warn_of_config(project: Project) -> None:
    if project.config.problem:
        note(f"Warning: {project.config.problem}. States are by the default settings.")


def as_json(record: Record, state: State) -> dict[str, object]:
    """little-loops' keys in its order, then ours."""
    return {
        "target": record.target,
        "date": record.date,
        "status": record.status,
        "assertions": [
            {key: value for key, value in claim.fields().items() if value is not None} for claim in record.assertions
        ],
        "raw_output_path": record.raw_output_path,
        "proven_package": record.proven_package,
        "proven_version": record.proven_version,
        "failing_claims": len(record.claims(FAIL)),
        "state": state.name,
        "reason": state.reason,
        "path": record.path,
        "packages": [{"name": it.name, "ecosystem": it.ecosystem, "version": it.version} for it in record.packages],
    }
