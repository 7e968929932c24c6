"""A progress bar for slow work. It is drawn only on a terminal, and is gone when the work ends."""

from __future__ import annotations

import sys

from apiproof.support import libraries
from apiproof.support.errors import NotBuilt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import TypeVar

    Item = TypeVar("Item")

MANY_FILES = 50  # fewer are done before a bar could be read


def with_bar(items: Iterable[Item], doing: str, total: int) -> Iterable[Item]:
    if not sys.stderr.isatty():
        return items
    try:
        libraries.load()
    except NotBuilt:
        return items  # the work itself may need no library
    from rich.console import Console
    from rich.progress import track

    terminal = Console(file=sys.__stderr__)  # sys.stderr lets no control character through
    if terminal.is_dumb_terminal:
        return items
    return track(items, doing, total, console=terminal, transient=True)


def over_files(files: Sequence[Item], doing: str) -> Iterable[Item]:
    """The same, if there are many."""
    if len(files) < MANY_FILES:
        return files
    return with_bar(files, doing, len(files))
