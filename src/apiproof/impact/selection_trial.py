"""A set of releases that is tried together."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Trial:
    """Each side is the installed environment with some specs put over it, and with no specs it is that environment."""

    specs: tuple[str, ...]  # the new side
    label: str
    before: tuple[str, ...] = ()  # the old side
    folder: str | None = None  # an absolute path, if it is only about the code in and below one folder
    problem: str | None = None  # why the releases could not be chosen: nothing is tried, and the verdict is unknown
    notes: tuple[str, ...] = ()  # what was left out on purpose, for the report
