"""Where a project starts, and whether a file is in it. git is never run for this."""

from __future__ import annotations

import os

from apiproof.support import files

HOME = ".ll"
CONFIG = f"{HOME}/ll-config.json"
RECORDS = f"{HOME}/learning-tests"
PROOFS = f"{RECORDS}/proofs"
RAW = f"{RECORDS}/raw"
DRAFTS = f"{RECORDS}/drafts"
LESSONS = f"{HOME}/lessons"  # private
APPROVED = f"{HOME}/approved-lessons"
_LONGEST_PATH = 4096


def find_root(start: str, fallback: str) -> str:
    """`start` and `fallback` are real paths. `start` need not exist yet."""
    for folder in files.upward(start):
        if is_set_up(folder):
            return folder
        if _is_checkout(folder):
            return _root_as_in_main_checkout(start, folder)
    opened = opened_folder()
    if opened and files.is_within(start, opened):
        return opened
    return fallback


def is_set_up(folder: str) -> bool:
    return os.path.isfile(f"{folder}/{CONFIG}") or os.path.isdir(f"{folder}/{RECORDS}")


def configured_root(root: str) -> str:
    """The folder whose config applies. A worktree lacks one that git ignores, and goes by the main checkout's."""
    if os.path.lexists(f"{root}/{CONFIG}") or not (checkout := checkout_of(root)):
        return root
    counterpart = main_checkout(checkout) + root.removeprefix(checkout)
    return counterpart if os.path.isfile(f"{counterpart}/{CONFIG}") else root


def _root_as_in_main_checkout(start: str, checkout: str) -> str:
    if os.path.isfile(f"{checkout}/.git"):
        for folder in files.upward(start, checkout):
            if configured_root(folder) != folder:
                return folder
    return checkout


def opened_folder() -> str | None:
    """The folder that Claude Code was started in. Only hooks are told."""
    folder = os.environ.get("CLAUDE_PROJECT_DIR")
    return os.path.realpath(folder) if folder else None


def checkout_of(start: str) -> str | None:
    for folder in files.upward(start):
        if _is_checkout(folder):
            return folder
    return None


def main_checkout(checkout: str) -> str:
    """The checkout that a worktree was made from; any other is its own."""
    folder, name = os.path.split(_repository(checkout))
    return folder if name == ".git" else checkout


def is_in_project(path: str, opened: str) -> bool:
    """Whether the path is under the opened folder, or in one of its repository's worktrees."""
    if files.is_within(path, opened):
        return True
    opened_checkout = checkout_of(opened)
    if opened_checkout is None:
        return False
    repository = _repository(opened_checkout)
    return any(_is_checkout(folder) and _repository(folder) == repository for folder in files.upward(path))


def _is_checkout(folder: str) -> bool:
    return os.path.exists(f"{folder}/.git")


def _repository(checkout: str) -> str:
    """The git folder that all worktrees of a repository share."""
    git_folder = f"{checkout}/.git"
    # In a worktree or a submodule, .git is a file that points to the folder. A worktree's points on to the shared one.
    if pointer := files.head(git_folder, _LONGEST_PATH).partition("gitdir:")[2].strip():
        git_folder = os.path.join(checkout, pointer)
        shared = files.head(f"{git_folder}/commondir", _LONGEST_PATH).strip()
        git_folder = os.path.join(git_folder, shared)
    return os.path.realpath(git_folder.replace("\0", ""))
