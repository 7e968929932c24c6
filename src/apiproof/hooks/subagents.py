"""What is kept about sub-agents: when their commands ran, and what the user is still to hear about them.

Agents share a checkout and work at once. A file is a sub-agent's work if it changed while one of its commands ran.
"""

from __future__ import annotations

import os

from apiproof.hooks.event import Event
from apiproof.support import cache, files
from apiproof.support.documents import string, tables
from apiproof.support.text import digest

_ENDED = ".ended"
_NOTICES = "notices"


def note_command(event: Event) -> None:
    """The times are those of files, so that they are by the same clock as a changed file's."""
    call = digest(repr(event.payload.get("tool_use_id") or event.command))
    suffix = "" if event.name == "PreToolUse" else _ENDED
    files.try_to_write(f"{_commands_folder(event, event.agent)}/{call}{suffix}", b"")


def has_written(event: Event, agent: str, path: str) -> bool:
    changed = cache.stamp(path)
    if changed is None:
        return False
    folder = _commands_folder(event, agent)
    for name in files.names_in(folder):
        if name.endswith(_ENDED):
            continue
        began, ended = cache.stamp(f"{folder}/{name}"), cache.stamp(f"{folder}/{name}{_ENDED}")
        if began and began[0] <= changed[0] and (ended is None or changed[0] <= ended[0]):
            return True
    return False


def running(event: Event) -> set[str]:
    """Those that are still at work when the main agent stops."""
    return {string(task.get("id")) for task in tables(event.payload.get("background_tasks"))}


def keep_notice(event: Event, notice: str) -> None:
    """The client does not show the user what a hook says at the end of a background sub-agent."""
    files.try_to_write(event.memory.path(f"{_NOTICES}/{digest(notice)}"), notice.encode(errors="replace"))


def take_notices(event: Event) -> list[str]:
    folder = event.memory.path(_NOTICES)
    notices = []
    for name in files.names_in(folder):
        notices.append(files.peek(os.path.join(folder, name)))
        files.remove(os.path.join(folder, name))
    return notices


def _commands_folder(event: Event, agent: str) -> str:
    return event.memory.path(f"commands/{digest(agent)}")
