"""The hook's note that it asked the user about the agent's command. If that command then runs, the user said yes."""

from __future__ import annotations

import os

from apiproof.lessons.events import conversation
from apiproof.support import files, home


def record_question(session: object, about: list[str]) -> None:
    """Every command replaces the note, so a question that was refused cannot pass for consent to a later command."""
    path = _note_path(session)
    if about:
        files.try_to_write(path, "\n".join(about).encode(errors="replace"))
    elif os.path.lexists(path):
        files.remove(path)


def was_asked(about: str) -> bool:
    """Whether the hook asked about this before the running command. At a terminal it never has."""
    if not conversation():
        return False
    return about in files.peek(_note_path()).split("\n")


def _note_path(session: object = None) -> str:
    return home.path("sessions", f"consent-{conversation(session)}")
