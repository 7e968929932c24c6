"""The shortfalls that can be seen beforehand. The start of a conversation and `doctor` both go by this list."""

from __future__ import annotations

from collections.abc import Iterator

from apiproof.project.project import Project
from apiproof.project.root import checkout_of
from apiproof.project.shortfall import Shortfall

SHELL_UNCHECKED = "Files written from the shell are not checked"


def shortfalls_of(project: Project) -> list[Shortfall]:
    return [*_of_git(project)]


def _of_git(project: Project) -> Iterator[Shortfall]:
    if not checkout_of(project.root):
        yield Shortfall("git", SHELL_UNCHECKED, "this is no git repository", "Run: git init")
