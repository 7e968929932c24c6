"""The hook's note that it has asked the user about the agent's command. If the command then runs, they said yes."""

from __future__ import annotations

import os

from apiproof.lessons.events import conversation
from apiproof.support import files, home


def asked(session: object, about: list[str]) -> None:
    """Each command replaces the note, so that a refusal leaves nothing for a later one to use."""
    path = _path(session)
    if about:
        files.try_to_write(path, "\n".join(about).encode(errors="replace"))
    elif os.path.lexists(path):
        files.remove(path)


def was_asked(about: str) -> bool:
    return bool(conversation()) and about in files.peek(_path(None)).split("\n")


def _path(session: object) -> str:
    return home.path("sessions", f"consent-{conversation(session)}")
