"""Answers kept on disk for as long as the files that they came from stay the same."""

from __future__ import annotations

import marshal
import os
import sys
import time

from apiproof import __version__
from apiproof.support import files, home
from apiproof.support.errors import Undecided
from apiproof.support.text import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    T = TypeVar("T")
    Stamp = tuple[int, int, int, int] | None

KEPT_DAYS = 30
_SECOND = 10**9
_DIGEST = 32


def stamp(path: str) -> Stamp:
    try:
        info = os.stat(path)
    except (OSError, ValueError):
        return None
    return info.st_ctime_ns, info.st_mtime_ns, info.st_size, info.st_ino


# Updating the plugin replaces files in these folders, and so retires all that the old code kept.
_CODE = repr(
    (
        __version__,
        sys.version_info[:2],
        [stamp(f"{home.PACKAGE}/{part}") for part in ("source", "project/python", "project/node", "registry")],
    )
)


class Inputs:
    """Reads files for a cached answer, and notes each one, present or absent."""

    def __init__(self) -> None:
        self.stamps: dict[str, Stamp] = {}
        self.lasting = True

    def watch(self, path: str) -> bool:
        """Depend on the path, and say whether it exists. Call this before reading it."""
        if path not in self.stamps:
            found = self.stamps[path] = stamp(path)
            if found and _is_unsettled(found[0]):
                self.lasting = False
        return self.stamps[path] is not None

    def text(self, path: str) -> str:
        return files.peek(path) if self.watch(path) else ""

    def names(self, folder: str) -> list[str]:
        return files.names_in(folder) if self.watch(folder) else []


def _is_unsettled(changed: int) -> bool:
    """A second change within one tick of the file system's clock could leave the same stamp."""
    tick = _SECOND // 100 if changed % _SECOND else 2 * _SECOND
    return abs(time.time_ns() - changed) <= tick


def cached(kind: str, key: str, compute: Callable[[Inputs], T], outer: Inputs | None = None) -> T:
    """What `compute` returns, which must be plain data. An answer built from this one passes its inputs as `outer`."""
    path = home.path("cache", digest(f"{_CODE}\0{kind}\0{key}"))
    inputs = Inputs()
    kept = _load(path)
    if kept and all(stamp(name) == was for name, was in kept[0].items()):
        inputs.stamps = kept[0]
        answer: T = kept[1]
    else:
        answer = compute(inputs)
        if inputs.lasting:
            _keep(path, (inputs.stamps, answer))
    if outer:
        outer.stamps.update(inputs.stamps)
        outer.lasting &= inputs.lasting
    return answer


def _load(path: str) -> Any:
    try:
        data = files.read_bytes(path, 256 * files.MB) or b""
    except Undecided:
        return None
    body = data[_DIGEST:]
    return marshal.loads(body) if data[:_DIGEST] == digest(body).encode() else None


def _keep(path: str, entry: Any) -> None:
    body = marshal.dumps(entry)
    try:
        files.write(path, digest(body).encode() + body, durable=False)
    except OSError:
        return


def sweep() -> None:
    home.sweep(home.path("cache"), KEPT_DAYS)
