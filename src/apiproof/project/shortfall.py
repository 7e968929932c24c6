"""The one way to say that a check is off, weaker than the config asks, or was cut short.

One that can be seen beforehand is listed by `gate/shortfalls.py`, for the start of a conversation and for `doctor`.
One that a hook meets on its way is passed to `hooks.notices.tell`.
"""

from __future__ import annotations

from apiproof.support import cache, files, home
from apiproof.support.struct import Struct
from apiproof.support.text import digest, one_line

_CAUSE_LIMIT = 400  # characters
_KEPT_DAYS = 1


class Shortfall(Struct):
    check: str  # its row in `doctor`, such as "git"
    loss: str  # "Files written from the shell are not checked"
    cause: str  # "this is no git repository"
    remedy: str = ""  # "Run: git init". Empty only if the cause ends with its own
    is_fault: bool = False  # something is broken or mistaken, so `doctor` exits 1

    @property
    def text(self) -> str:
        statement = f"{self.loss}: {one_line(self.cause, _CAUSE_LIMIT)}"
        return f"{statement}. {self.remedy}" if self.remedy else statement


def remember(root: str, shortfall: Shortfall) -> None:
    """Keep it for `doctor`, which cannot see by itself what a hook ran into."""
    cache.keep(f"{_folder(root)}/{digest(shortfall.text)}", shortfall.fields())


def recent(root: str) -> list[Shortfall]:
    """What hooks ran into in this project in the last day."""
    folder = _folder(root)
    home.sweep(folder, _KEPT_DAYS)
    entries = [cache.load(f"{folder}/{name}") for name in files.names_in(folder)]
    return [Shortfall(**fields) for fields in entries if fields]


def _folder(root: str) -> str:
    return home.path("cache", f"shortfalls-{digest(root)}")
