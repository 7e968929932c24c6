"""What the commands about records share."""

from __future__ import annotations

from apiproof.cli.output import error, note, print_json
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import FAIL, Claim, Record
from apiproof.registry.state import State
from apiproof.registry.view import as_json
from apiproof.support.text import count


def find(target: str, project: Project) -> Record | None:
    """The target's record. If there is none, an error is printed."""
    record = registry_of(project).find(target)
    if record is None:
        error(f"no record found for {target!r}")
        warn_of_unreadable(project)
    return record


def warn_of_unreadable(project: Project) -> None:
    for complaint in registry_of(project).unreadable():
        note(f"Warning: {complaint}")


def warn_of_config(project: Project) -> None:
    if project.config.problem:
        note(f"Warning: {project.config.problem}. States are by the default settings.")


def print_claims(record: Record, state: State) -> None:
    """As `check` prints: the record on stdout, and its failing claims on stderr."""
    print_json(as_json(record, state))
    if failing := record.claims(FAIL):
        note(f"{count(len(failing), 'failing claim')} in {record.target!r}:")
        for claim in failing:
            note(claim_line(claim))


def claim_line(claim: Claim) -> str:
    line = f"- {claim.claim}"
    if claim.observed:
        line += f" | {claim.observed}"
    if claim.was:
        line += f" | was {claim.was}"
    return line
