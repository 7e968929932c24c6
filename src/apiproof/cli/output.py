"""How commands print. Reports go to stdout; errors and notes to stderr."""

from __future__ import annotations

import json
import os
import re
import sys

from apiproof.support import libraries
from apiproof.support.errors import NotOurs
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TextIO

_COLOURS = {"proven": "green", "stale": "yellow", "refuted": "red", "missing": "red"}
_COLOURS |= {"PASS": "green", "WARN": "yellow", "FAIL": "red"}
# Terminals obey control characters. CI runners obey `::` at a line's start, and `##[` or `##vso[` anywhere in it.
_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_MID_LINE = r"(?<=#)#(?=(?:vso)?\[)"
_OBEYED = rf"(?m)[{_CONTROLS}]|{_MID_LINE}|^[^\S\n{_CONTROLS}]*:(?=:)"


class Inert:
    """A stream on which no text is a command. What would be one gets JSON's escape, so JSON keeps its value."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        return self.stream.write(re.sub(_OBEYED, _escaped, text))

    def flush(self) -> None:
        self.stream.flush()

    def __getattr__(self, name: str) -> object:
        return getattr(self.stream, name)


def _escaped(match: re.Match[str]) -> str:
    return f"{match[0][:-1]}\\u{ord(match[0][-1]):04x}"


def print_marked_up(text: str) -> None:
    """For apiproof's own colours and annotations."""
    print(re.sub(_MID_LINE, _escaped, text), file=sys.stdout.stream if isinstance(sys.stdout, Inert) else sys.stdout)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def drop(stream: TextIO) -> None:
    """Nobody reads it any more, so what is still written to it must not fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def error(message: str) -> None:
    note(f"Error: {message}")


def note(message: str) -> None:
    print(one_line(message, 1000), file=sys.stderr)


def note_skipped(file: str, cause: Exception) -> None:
    note(f"Warning: {file} {cause}, so it was left out.")


class Unread(list[str]):
    """Names each file that a scan leaves out, and keeps those that leave its verdict in doubt."""

    def __call__(self, file: str, cause: Exception) -> None:
        note_skipped(file, cause)
        if not isinstance(cause, NotOurs):
            self.append(file)


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Fitted to a terminal. Into a pipe, each row is one line however long."""
    cells = [[one_line(cell, 1000) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
        print("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in [headings, *cells]))
        return
    libraries.load()
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold", min_width=len(heading))
    for row in cells:
        table.add_row(*(Text(cell, style=_COLOURS.get(cell, "")) for cell in row))
    console = Console()
    with console.capture() as captured:
        console.print(table)
    print_marked_up("\n".join(line.rstrip() for line in captured.get().splitlines()))
