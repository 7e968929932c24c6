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

LINE_LENGTH = 1000  # of a note, or a cell of a table
_COLOURS = {
    "proven": "green",
    "stale": "yellow",
    "refuted": "red",
    "missing": "red",
    "true": "green",
    "false": "red",
    "untested": "yellow",
    "PASS": "green",
    "WARN": "yellow",
    "FAIL": "red",
}
# Terminals obey control characters. CI runners obey `::` at a line's start, and `##[` or `##vso[` anywhere in it.
# In each pattern, the last character that is matched is the one to escape.
_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_HASH_COMMAND = r"(?<=#)#(?=(?:vso)?\[)"
_COLON_COMMAND = rf"^[^\S\n{_CONTROLS}]*:(?=:)"
_ANY_COMMAND = rf"(?m)[{_CONTROLS}]|{_HASH_COMMAND}|{_COLON_COMMAND}"


class Inert:
    """A stream that escapes whatever a terminal or CI runner would obey. JSON that is printed keeps its value."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        return self.stream.write(re.sub(_ANY_COMMAND, _escape_last, text))

    def flush(self) -> None:
        self.stream.flush()

    def __getattr__(self, name: str) -> object:
        return getattr(self.stream, name)


def _escape_last(match: re.Match[str]) -> str:
    start, last = match[0][:-1], match[0][-1]
    return f"{start}\\u{ord(last):04x}"


def print_marked_up(text: str) -> None:
    """Print text that holds apiproof's own colours or `::` annotations, which are meant to be obeyed."""
    stream = sys.stdout.stream if isinstance(sys.stdout, Inert) else sys.stdout
    print(re.sub(_HASH_COMMAND, _escape_last, text), file=stream)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def silence(stream: TextIO) -> None:
    """Send the stream to /dev/null, so that writes do not fail once its reader has gone."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def error(message: str) -> None:
    note(f"Error: {message}")


def note(message: str) -> None:
    print(one_line(message, LINE_LENGTH), file=sys.stderr)


def note_skipped(file: str, cause: Exception) -> None:
    note(f"Warning: {file} {cause}, so it was left out.")


class Unread(list[str]):
    """Pass it to a scan: it warns of each file that is left out, and collects those that put the verdict in doubt."""

    def __call__(self, file: str, cause: Exception) -> None:
        note_skipped(file, cause)
        if not isinstance(cause, NotOurs):
            self.append(file)


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Fitted to a terminal. Into a pipe, each row is one line however long."""
    clean_rows = [_on_one_line(row) for row in rows]
    if sys.stdout.isatty():
        _print_fitted_table(headings, clean_rows)
    else:
        _print_plain_table([headings, *clean_rows])


def _on_one_line(row: Sequence[str]) -> list[str]:
    return [one_line(cell, LINE_LENGTH) for cell in row]


def _print_plain_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        print("  ".join(cells).rstrip())


def _print_fitted_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    libraries.load()
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold", min_width=len(heading))
    for row in rows:
        table.add_row(*(Text(cell, style=_COLOURS.get(cell, "")) for cell in row))
    console = Console()
    with console.capture() as captured:
        console.print(table)
    print_marked_up("\n".join(line.rstrip() for line in captured.get().splitlines()))
