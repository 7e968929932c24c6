"""The folder of a project's private lessons. The on switch is a file in it, so each person decides for themselves."""

from __future__ import annotations

import os

from apiproof.project.project import Project
from apiproof.project.root import APPROVED, LESSONS
from apiproof.support import files
from apiproof.support.errors import Undecided

DRAFTS = f"{LESSONS}/drafts"
_SWITCH = "on"
_LONGEST_PATH = 4096


def folder(project: Project) -> str:
    """It is looked for once. Writing cannot outdate the answer, since a new store is made at this very path."""
    return project.part(_find_folder)


def _find_folder(project: Project) -> str:
    """A worktree has none of the files that git ignores, so it uses the main checkout's store."""
    below_top = project.root.removeprefix(project.top)
    for checkout in project.checkouts:
        candidate = f"{checkout}{below_top}/{LESSONS}"
        if os.path.isdir(candidate):
            return candidate
    return f"{project.root}/{LESSONS}"


def is_used(project: Project) -> bool:
    """Whether the project has a private store or approved lessons. If not, a hook need load nothing more."""
    return os.path.isdir(folder(project)) or os.path.isdir(f"{project.root}/{APPROVED}")


def is_on(project: Project) -> bool:
    """The switch holds the path of its own folder, so a switch that came with a clone is off."""
    store = folder(project)
    return files.head(f"{store}/{_SWITCH}", _LONGEST_PATH).strip() == store


def require_on(project: Project) -> None:
    if not is_on(project):
        raise Undecided("lessons are off here. Run: apiproof init --lessons")


def switch(project: Project, *, on: bool) -> None:
    if on:
        files.write(path(project, _SWITCH), os.fsencode(folder(project)) + b"\n")
        os.makedirs(path(project, "drafts"), exist_ok=True)
    elif is_on(project):
        files.remove(f"{folder(project)}/{_SWITCH}")


def path(project: Project, name: str) -> str:
    """Where to write one of the store's files. It first makes git ignore the folder, so nothing private is seen."""
    root = folder(project).removesuffix(f"/{LESSONS}")
    gitignore = files.own_path(root, f"{LESSONS}/.gitignore")
    if not os.path.exists(gitignore):
        files.write(gitignore, b"*\n")
    return files.own_path(root, f"{LESSONS}/{name}")


def lock(project: Project, name: str = "") -> files.Lock:
    return files.Lock(path(project, name))
