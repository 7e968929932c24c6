"""The public Python API. It returns what the commands of the same names print."""

from __future__ import annotations

import os
from typing import Any

from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.state import state_of
from apiproof.registry.view import as_json
from apiproof.support.errors import Undecided

__all__ = ["Undecided", "check", "list_records"]


def check(target: str, folder: str | os.PathLike[str] = ".") -> dict[str, Any] | None:
    """The target's record with its `state`, or None. Raises `Undecided` if it or the config cannot be read."""
    project = Project.checked(os.fspath(folder))
    record = registry_of(project).find(target)
    if record is None:
        return None
    return as_json(record, state_of(record, project))


def list_records(folder: str | os.PathLike[str] = ".") -> list[dict[str, Any]]:
    """Every record that can be read, by file name."""
    project = Project.checked(os.fspath(folder))
    return [as_json(record, state_of(record, project)) for record in registry_of(project).all()]
