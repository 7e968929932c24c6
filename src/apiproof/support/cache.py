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
_SECOND = 10**9  # in nanoseconds
_FINE_TICK = _SECOND // 100
_COARSE_TICK = 2 * _SECOND  # of a file system that keeps whole seconds only
_CHECKSUM_LENGTH = 32
_ENTRY_LIMIT = 256 * files.MB


def stamp(path: str) -> Stamp:
    """A value that changes whenever the file does. None if there is no such file."""
    try:
        info = os.stat(path)
    except (OSError, ValueError):
        return None
    return info.st_ctime_ns, info.st_mtime_ns, info.st_size, info.st_ino


# Every folder with code that a cached answer may come from. tests/support/test_cache.py checks the list.
CODE_FOLDERS = (
    "support",
    "source",
    "source/python",
    "source/javascript",
    "source/shell",
    "project",
    "git",
    "packages",
    "packages/python",
    "packages/python/drivers",
    "packages/python/sources",
    "packages/node",
    "packages/node/sources",
    "calls",
    "calls/python",
    "calls/node",
    "calls/ty",
    "calls/tsc",
    "registry",
    "lessons",
    "loops",
)


def _code_version() -> str:
    """Changes with each update of apiproof, so that no answer of the old code is used.

    git replaces files, which changes the stamps of their folders. A copy over the top changes that of `__init__.py`.
    """
    stamps = [stamp(f"{home.PACKAGE}/{name}") for name in ("__init__.py", *CODE_FOLDERS)]
    return repr((__version__, sys.version_info[:2], stamps))


_CODE_VERSION = _code_version()


class Inputs:
    """Reads files for a cached answer, and notes each one, present or absent."""

    def __init__(self) -> None:
        self.stamps: dict[str, Stamp] = {}
        self.lasting = True  # whether the answer may be kept

    def watch(self, path: str) -> bool:
        """Depend on the path, and say whether it exists. Call this before reading it."""
        if path not in self.stamps:
            self.stamps[path] = stamp(path)
            if _has_just_changed(self.stamps[path]):
                self.lasting = False
        return self.stamps[path] is not None

    def text(self, path: str) -> str:
        return files.peek(path) if self.watch(path) else ""

    def names(self, folder: str) -> list[str]:
        return files.names_in(folder) if self.watch(folder) else []

    def include(self, other: Inputs) -> None:
        self.stamps.update(other.stamps)
        if not other.lasting:
            self.lasting = False


def _has_just_changed(file_stamp: Stamp) -> bool:
    """If so, a second change within the same tick of the file system's clock could leave the same stamp."""
    if file_stamp is None:
        return False
    changed_at, *_ = file_stamp
    tick = _FINE_TICK if changed_at % _SECOND else _COARSE_TICK
    return abs(time.time_ns() - changed_at) <= tick


def cached(kind: str, key: str, compute: Callable[[Inputs], T], outer: Inputs | None = None) -> T:
    """What `compute` returns, which must be plain data. An answer built from this one passes its inputs as `outer`."""
    path = _path(kind, key)
    inputs = Inputs()
    answer: T
    if entry := _load_if_current(path):
        inputs.stamps, answer = entry
    else:
        answer = compute(inputs)
        if inputs.lasting:
            keep(path, (inputs.stamps, answer))
    if outer:
        outer.include(inputs)
    return answer


def _load_if_current(path: str) -> tuple[dict[str, Stamp], Any] | None:
    """The stamps of an entry's inputs, and its answer."""
    entry = load(path)
    if entry is None:
        return None
    stamps, answer = entry
    return (stamps, answer) if _are_current(stamps) else None


def _are_current(stamps: dict[str, Stamp]) -> bool:
    return all(stamp(path) == old_stamp for path, old_stamp in stamps.items())


class PerFile:
    """Answers about many files in one entry, each kept while its own file stays the same. Leaving a `with` saves."""

    def __init__(self, kind: str, key: str) -> None:
        self._path = _path(kind, key)
        self._entries: dict[str, tuple[Stamp, Any]] = load(self._path) or {}
        self._has_changed = False

    def get(self, path: str, compute: Callable[[], T]) -> T:
        current_stamp = stamp(path)
        answer: T
        if path in self._entries:
            old_stamp, answer = self._entries[path]
            if old_stamp == current_stamp:
                return answer
        is_lasting = current_stamp is not None and not _has_just_changed(current_stamp)  # asked before the read
        answer = compute()
        if is_lasting:
            self._entries[path] = (current_stamp, answer)
            self._has_changed = True
        return answer

    def __enter__(self) -> PerFile:
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_changed:
            keep(self._path, {path: entry for path, entry in self._entries.items() if os.path.exists(path)})


class Steps:
    """The parts of one long answer. Leaving a `with` saves those that are done, so work that is cut short goes on."""

    def __init__(self, kind: str, key: str) -> None:
        self._path = _path(kind, key)
        self._entries: dict[str, tuple[dict[str, Stamp], Any]] = load(self._path) or {}
        self._has_changed = False

    def get(self, name: str, compute: Callable[[Inputs], T], outer: Inputs) -> T:
        inputs = Inputs()
        answer: T
        if name in self._entries and _are_current(self._entries[name][0]):
            inputs.stamps, answer = self._entries[name]
        else:
            answer = compute(inputs)
            if inputs.lasting:
                self._entries[name] = (inputs.stamps, answer)
                self._has_changed = True
        outer.include(inputs)
        return answer

    def __enter__(self) -> Steps:
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_changed:
            keep(self._path, self._entries)


def _path(kind: str, key: str) -> str:
    return home.path("cache", digest(f"{_CODE_VERSION}\0{kind}\0{key}"))


def load(path: str) -> Any:
    """What `keep` wrote, or None if it is gone or damaged."""
    try:
        data = files.read_bytes(path, _ENTRY_LIMIT) or b""
    except Undecided:
        return None
    checksum, body = data[:_CHECKSUM_LENGTH], data[_CHECKSUM_LENGTH:]
    if checksum != digest(body).encode():
        return None
    return marshal.loads(body)


def keep(path: str, entry: Any) -> bool:
    """Returns whether it could be written."""
    body = marshal.dumps(entry)
    return files.try_to_write(path, digest(body).encode() + body)


def sweep() -> None:
    home.sweep(home.path("cache"), KEPT_DAYS)
