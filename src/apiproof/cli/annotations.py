"""Annotations for GitHub Actions."""

from __future__ import annotations

import os

from apiproof.project.project import Project

_SPECIAL_IN_MESSAGE = "%\r\n"
_SPECIAL_IN_PROPERTY = "%\r\n:,"


def annotation(
    level: str, title: str, message: str, project: Project, path: str | None = None, line: int | None = None
) -> str:
    """GitHub wants the path from the top of the checkout, and its own escapes."""
    place = ""
    if path:
        file = os.path.relpath(os.path.join(project.root, path), project.top)
        place = f"file={_escape(file, _SPECIAL_IN_PROPERTY)},line={line or 1},"
    return f"::{level} {place}title={_escape(title, _SPECIAL_IN_PROPERTY)}::{_escape(message, _SPECIAL_IN_MESSAGE)}"


def _escape(text: str, special: str) -> str:
    """Control characters that have no escape are dropped."""
    pieces = []
    for character in text:
        if character in special:
            pieces.append(f"%{ord(character):02X}")
        elif character.isprintable():
            pieces.append(character)
    return "".join(pieces)
