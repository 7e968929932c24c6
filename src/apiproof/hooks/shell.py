"""Before and after a shell command."""

from __future__ import annotations

from apiproof.hooks import guard
from apiproof.hooks.event import SILENCE, Answer, Event
from apiproof.support import files
from apiproof.support.documents import string

LAST_COMMAND = "last-command"  # a file whose time is when the agent's latest one ended


def before(event: Event) -> Answer:
    return guard.before_shell(event, string(event.arguments.get("command"))) or SILENCE


def after(event: Event) -> Answer:
    files.try_to_write(event.memory.place(LAST_COMMAND), b"")
    guard.after(event)
    if event.name != "PostToolUse":
        return SILENCE
    from apiproof.hooks import install

    return install.answer(event)
