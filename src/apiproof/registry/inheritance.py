"""A new worktree has no records if git ignores them. It gets a copy of the main checkout's, as if git had made it."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress

from apiproof.git.command import HOOKS_TIMEOUT, git
from apiproof.project.project import Project
from apiproof.project.root import RECORDS, configured_root
from apiproof.support import files
from apiproof.support.budget import Budget
from apiproof.support.errors import Undecided

_DONE = ".copied"  # so that a record that is deleted afterwards does not come back


def inherit_records(project: Project) -> None:
    source = f"{configured_root(project.root)}/{RECORDS}"
    if os.path.exists(f"{project.root}/{RECORDS}/{_DONE}") or not os.path.isdir(source) or not _is_ignored(project):
        return
    with suppress(OSError, Undecided):  # the packages then count as not proven
        target = files.own_path(project.root, RECORDS)
        with files.Lock(target):
            shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True, copy_function=_copy_if_absent)
            files.write(f"{target}/{_DONE}", b"", durable=False)


def _is_ignored(project: Project) -> bool:
    question = ("--no-literal-pathspecs", "check-ignore", "-q", f"{RECORDS}/{_DONE}")
    return git(project.root, *question, budget=Budget(HOOKS_TIMEOUT)) is not None


def _copy_if_absent(source: str, target: str) -> None:
    if not os.path.lexists(target):
        shutil.copy(source, target)
