"""What is kept from the beginning of a turn, for the Stop check at its end."""

from __future__ import annotations

import os
import time

from apiproof.git.command import HOOKS_TIMEOUT, Repository
from apiproof.git.snapshot import Snapshot, after_interruption, remove_old_copies, take_snapshot
from apiproof.hooks.event import Event
from apiproof.hooks.memory import LAST_COMMAND, TURNS, turn_file
from apiproof.project.config import BLOCK
from apiproof.project.project import Project
from apiproof.project.root import checkout_of, find_root, is_in_project
from apiproof.support import cache, files
from apiproof.support.struct import Struct
from apiproof.support.text import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# In the session's folder.
_COPIES = "copies"
_GIT_IS_TOO_SLOW = "no-git"


class Turn(Struct):
    """One agent's work in one checkout."""

    root: str
    blocks: bool  # the mode when the turn began, so that switching the gate off does not switch the Stop check off
    start: dict[str, Any]  # the fields of its snapshot
    agent: str = ""  # empty for the main one
    is_guest: bool = False  # a sub-agent's, in a checkout where another agent was at work before it
    is_added: bool = False  # the checkout is outside the opened project
    is_open: bool = True  # it has had no Stop yet
    sent_back: bool = False

    @property
    def snapshot(self) -> Snapshot:
        return Snapshot(**self.start)

    @property
    def top(self) -> str:
        return self.snapshot.top


def load_turns(event: Event) -> list[Turn]:
    """Those of all the conversation's agents."""
    folder = event.memory.path(TURNS)
    entries = [cache.load(f"{folder}/{name}") for name in files.names_in(folder)]
    return [Turn(**fields) for fields in entries if fields]


def own_turns(event: Event) -> list[Turn]:
    return [turn for turn in load_turns(event) if turn.agent == event.agent]


def save_turn(event: Event, turn: Turn) -> None:
    if not cache.keep(event.memory.path(turn_file(turn.agent, turn.top)), turn.fields()):
        _tell_of_unwritable_home(event)


def discard_turn(event: Event, turn: Turn) -> None:
    files.remove(event.memory.path(turn_file(turn.agent, turn.top)))
    files.remove(turn.snapshot.copies)


def begin_turn(event: Event) -> None:
    """Any other checkout is watched from the first shell command that reaches it."""
    project = _watched_project(event)
    previous = None
    for turn in own_turns(event):
        if project and turn.root == project.root:
            previous = turn
        elif turn.is_open and not event.agent and event.project_at(turn.root):  # it was interrupted, and not checked
            watch(event, Project(turn.root), turn)
        else:
            discard_turn(event, turn)
    if project and checkout_of(project.root):
        event.project_at(project.root)  # a worktree gets its records first, or they would count as the turn's work
        watch(event, project, previous)


def resume_turn(event: Event) -> None:
    """Background work has ended. What it wrote since the last Stop belongs to the turn that started it."""
    for turn in own_turns(event):
        save_turn(event, turn.replace(is_open=True, sent_back=False))


def watch(event: Event, project: Project, previous: Turn | None = None) -> None:
    """If no snapshot can be taken, no turn is saved, and the user is told."""
    files.remove(event.memory.path(turn_file(event.agent, project.top)))
    try:
        snapshot = _take_snapshot(event, project)
        if snapshot is None:
            return
        last_command = cache.stamp(event.memory.path(LAST_COMMAND))
        if previous and previous.is_open and last_command:
            snapshot = after_interruption(previous.snapshot, snapshot, last_command_ended=last_command[0])
        remove_old_copies(snapshot)
    except OSError:
        _tell_of_unwritable_home(event)
        return
    turn = Turn(
        root=project.root,
        blocks=project.config.is_active and project.config.mode == BLOCK,
        start=snapshot.fields(),
        agent=event.agent,
        is_guest=bool(event.agent) and any(other.top == project.top for other in load_turns(event)),
        is_added=not is_in_project(project.root, event.opened_folder),
    )
    save_turn(event, turn)


def _take_snapshot(event: Event, project: Project) -> Snapshot | None:
    """The user waits for a slow git only once in a session."""
    too_slow = event.memory.path(f"{_GIT_IS_TOO_SLOW}-{digest(project.top)}")
    if os.path.exists(too_slow):
        return None
    started = time.monotonic()
    copies = event.memory.path(f"{_COPIES}/{turn_file(event.agent, project.top)}")
    snapshot = take_snapshot(Repository(project.top, event.budget), copies)
    if snapshot is None:
        from apiproof.gate.shortfalls import failed_git
        from apiproof.hooks.notices import tell

        seconds = time.monotonic() - started
        tell(event, failed_git(seconds))
        if seconds >= HOOKS_TIMEOUT:
            files.write(too_slow, b"", durable=False)
    return snapshot


def _tell_of_unwritable_home(event: Event) -> None:
    from apiproof.gate.shortfalls import unwritable_home
    from apiproof.hooks.notices import announce

    announce(event, unwritable_home())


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
