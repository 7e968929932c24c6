"""What is kept from the beginning of a turn, for the Stop check at its end."""

from __future__ import annotations

import os
import time

from apiproof.git.command import HOOKS_TIMEOUT, Repository
from apiproof.git.snapshot import Snapshot, after_interruption, remove_old_copies, take_snapshot
from apiproof.hooks.event import Event
from apiproof.hooks.memory import LAST_COMMAND
from apiproof.project.config import BLOCK
from apiproof.project.project import Project
from apiproof.project.root import checkout_of, find_root, is_in_project
from apiproof.support import cache, files
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# In the session's folder.
_TURN = "turn"
_COPIES = "copies"
_GIT_IS_TOO_SLOW = "no-git"


class Turn(Struct):
    root: str
    blocks: bool  # the mode when the turn began, so that switching the gate off does not switch the Stop check off
    start: dict[str, Any]  # the fields of its snapshot
    is_open: bool = True  # it has had no Stop yet
    sent_back: bool = False

    @property
    def snapshot(self) -> Snapshot:
        return Snapshot(**self.start)


def load_turn(event: Event) -> Turn | None:
    fields = cache.load(event.memory.path(_TURN))
    return Turn(**fields) if fields else None


def save_turn(event: Event, turn: Turn) -> None:
    cache.keep(event.memory.path(_TURN), turn.fields())


def begin_turn(event: Event) -> None:
    """If no snapshot can be taken, no turn is saved, and the Stop check is silent."""
    project = _watched_project(event)
    previous = load_turn(event)
    files.remove(event.memory.path(_TURN))
    if not project or not checkout_of(project.root):
        return
    try:
        snapshot = _take_snapshot(event, project)
        if snapshot is None:
            return
        last_command = cache.stamp(event.memory.path(LAST_COMMAND))
        if previous and previous.is_open and previous.root == project.root and last_command:
            snapshot = after_interruption(previous.snapshot, snapshot, last_command_ended=last_command[0])
        remove_old_copies(snapshot)
        blocks = project.config.is_active and project.config.mode == BLOCK
        save_turn(event, Turn(project.root, blocks, snapshot.fields()))
    except OSError:
        return


def _take_snapshot(event: Event, project: Project) -> Snapshot | None:
    """The user waits for a slow git only once in a session."""
    if os.path.exists(event.memory.path(_GIT_IS_TOO_SLOW)):
        return None
    started = time.monotonic()
    snapshot = take_snapshot(Repository(project.top, event.budget), event.memory.path(_COPIES))
    if snapshot is None and time.monotonic() - started >= HOOKS_TIMEOUT:
        files.write(event.memory.path(_GIT_IS_TOO_SLOW), b"", durable=False)
    return snapshot


def _watched_project(event: Event) -> Project | None:
    """The opened folder's, wherever the agent has gone with `cd`, unless that is a worktree or it has no checkout."""
    opened_folder = event.opened_folder
    opened = Project(find_root(opened_folder, opened_folder))
    current = Project(find_root(event.cwd, opened_folder))
    is_in_worktree = current.top != opened.top and current.checkouts[-1] == opened.checkouts[-1]
    if is_in_worktree or not checkout_of(opened.root):
        if current.config.is_active and is_in_project(current.root, opened_folder):
            return current
        return None
    if opened.config.is_active or current.config.is_active:
        return opened
    return None
