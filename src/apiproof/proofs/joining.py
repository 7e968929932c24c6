"""Joins two versions of a proof into one that has the tests of both. Only a run shows whether that worked."""

from __future__ import annotations

import re

# A top-level statement starts in the first column, unless that closes a bracket or goes on with the statement before.
_STATEMENT_START = re.compile(r"(?m)^(?![\s)\]}]|(?:else|elif|except|finally)\b)")
_PYTHON_TEST = re.compile(r"(?m)^(?:(?:async )?def test|class Test)\w*")
_PREFACES = ("@", "#", "//")  # decorators and comments belong to what follows them


def joined(ours: str, theirs: str) -> str:
    """Our text, followed by the statements that only they have."""
    known = {statement.strip() for statement in _statements(ours)}
    text = ours.rstrip()
    for statement in _statements(theirs):
        if statement.strip() not in known:
            text += f"\n\n\n{_with_free_name(statement, text).rstrip()}"
    return f"{text}\n"


def _statements(text: str) -> list[str]:
    statements = []
    preface = ""
    for piece in _STATEMENT_START.split(text):
        if piece.startswith(_PREFACES):
            preface += piece
        elif piece.strip():
            statements.append(preface + piece)
            preface = ""
    return statements


def _with_free_name(statement: str, text: str) -> str:
    """In Python, a second test of the same name would replace the first."""
    match = _PYTHON_TEST.search(statement)
    if match is None:
        return statement
    taken = _PYTHON_TEST.findall(text)
    heading, number = match[0], 1
    while heading in taken:
        number += 1
        heading = f"{match[0]}_{number}"
    return statement[: match.start()] + heading + statement[match.end() :]
