"""Where a project's private lessons are kept. The switch is a file there, so each person decides alone."""

from __future__ import annotations

import os

from apiproof.project.project import Project
from apiproof.project.root import APPROVED, LESSONS
from apiproof.support import files
from apiproof.support.errors import Undecided

DRAFTS = f"{LESSONS}/drafts"


def folder(project: Project) -> str:
    """A worktree has none of what git ignores, and uses the main checkout's."""
    roots = (checkout + project.root.removeprefix(project.top) for checkout in project.checkouts)
    return next(
        (f"{root}/{LESSONS}" for root in roots if os.path.isdir(f"{root}/{LESSONS}")), f"{project.root}/{LESSONS}"
    )


def is_used(project: Project) -> bool:
    """Whether there is any reason to load the rest of this part."""
    return os.path.isdir(project.remember(folder, project)) or os.path.isdir(f"{project.root}/{APPROVED}")


def is_on(project: Project) -> bool:
    """The switch names its own folder, so that one which came with a clone is off."""
    place = project.remember(folder, project)
    return files.head(f"{place}/on", 4096).strip() == place


def require_on(project: Project) -> None:
    if not is_on(project):
        raise Undecided("lessons are off here. Run: apiproof init --lessons")


def switch(project: Project, *, on: bool) -> None:
    if on:
        files.write(path(project, "on"), os.fsencode(folder(project)) + b"\n")
        os.makedirs(path(project, "drafts"), exist_ok=True)
    elif is_on(project):
        files.remove(f"{folder(project)}/on")


def path(project: Project, name: str) -> str:
    """Where to write one of the store's files. git is told to ignore the folder before anything else is in it."""
    root = folder(project).removesuffix(f"/{LESSONS}")
    if not os.path.exists(ignore := files.own_path(root, f"{LESSONS}/.gitignore")):
        files.write(ignore, b"*\n")
    return files.own_path(root, f"{LESSONS}/{name}")


def lock(project: Project, name: str = "") -> files.Lock:
    return files.Lock(path(project, name))
