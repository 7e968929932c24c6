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


# Every folder with code that a cached answer may come from. A test holds this list to what the code imports.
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
    "packages/node",
    "calls",
    "calls/python",
    "calls/node",
    "registry",
    "lessons",
    "loops",
)


def _code_version() -> str:
    """An update retires all that the old code kept. git replaces files, which marks their folders; a copy marks all."""
    stamps = [stamp(f"{home.PACKAGE}/{name}") for name in ("__init__.py", *CODE_FOLDERS)]
    return repr((__version__, sys.version_info[:2], stamps))


_CODE = _code_version()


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
    path = _path(kind, key)
    inputs = Inputs()
    kept = load(path)
    if kept and all(stamp(name) == was for name, was in kept[0].items()):
        inputs.stamps = kept[0]
        answer: T = kept[1]
    else:
        answer = compute(inputs)
        if inputs.lasting:
            keep(path, (inputs.stamps, answer))
    if outer:
        outer.stamps.update(inputs.stamps)
        outer.lasting &= inputs.lasting
    return answer


class PerFile:
    """Answers about many files in one entry, each kept while its own file stays the same. Leaving a `with` saves."""

    def __init__(self, kind: str, key: str) -> None:
        self._path = _path(kind, key)
        self._kept: dict[str, tuple[Stamp, Any]] = load(self._path) or {}
        self._has_news = False

    def get(self, path: str, compute: Callable[[], T]) -> T:
        now, kept = stamp(path), self._kept.get(path)
        if kept and kept[0] == now:
            answer: T = kept[1]
            return answer
        is_lasting = now and not _is_unsettled(now[0])
        answer = compute()
        if is_lasting:
            self._kept[path], self._has_news = (now, answer), True
        return answer

    def __enter__(self) -> PerFile:
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_news:
            keep(self._path, {path: entry for path, entry in self._kept.items() if os.path.exists(path)})


def _path(kind: str, key: str) -> str:
    return home.path("cache", digest(f"{_CODE}\0{kind}\0{key}"))


def load(path: str) -> Any:
    """What `keep` wrote, or None if it is gone or damaged."""
    try:
        data = files.read_bytes(path, 256 * files.MB) or b""
    except Undecided:
        return None
    body = data[_DIGEST:]
    return marshal.loads(body) if data[:_DIGEST] == digest(body).encode() else None


def keep(path: str, entry: Any) -> None:
    body = marshal.dumps(entry)
    files.try_to_write(path, digest(body).encode() + body)


def sweep() -> None:
    home.sweep(home.path("cache"), KEPT_DAYS)
