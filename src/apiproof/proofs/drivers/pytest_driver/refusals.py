"""Notices what the machine refused, which says nothing about a package."""

from __future__ import annotations

import errno
import os
import re
import sys
from typing import Any

_ERRNOS = {
    errno.EACCES,
    errno.EPERM,
    errno.EROFS,
    errno.ENOSPC,
    errno.EDQUOT,
    errno.ENOMEM,
    errno.EMFILE,
    errno.ENFILE,
    errno.EADDRINUSE,
    errno.EADDRNOTAVAIL,
    errno.EAFNOSUPPORT,
    errno.ENOSYS,
}
_WORDS = re.compile(
    r"Read-only file system|Operation not permitted|Permission denied|No space left on device|Disk quota exceeded"
    r"|Address already in use|can't start new thread|database or disk is full"
)
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_MOST_PATHS = 200


def refusal_in(text: str) -> str | None:
    """The system's words for one, as a program or a package may pass them on."""
    match = _WORDS.search(text)
    return match[0] if match else None


def is_refusal(error: BaseException) -> bool:
    if isinstance(error, OSError) and error.errno is not None:
        return error.errno in _ERRNOS
    return not isinstance(error, AssertionError) and refusal_in(str(error)) is not None


class Attempts:
    """What a test tried to write or to listen on. A package may hide a refusal, so that only an assertion fails."""

    def __init__(self, scratch: str) -> None:
        self._scratch = scratch
        self._paths: set[str] = set()
        self._families: set[int] = set()
        sys.addaudithook(self._on_event)

    def clear(self) -> None:
        self._paths.clear()
        self._families.clear()

    def _on_event(self, event: str, arguments: Any) -> None:
        if event == "socket.bind":
            self._families.add(arguments[0].family)
        elif event in ("os.mkdir", "sqlite3.connect") or (event == "open" and arguments[2] & _WRITE_FLAGS):
            path = arguments[0]
            if isinstance(path, (str, bytes, os.PathLike)) and len(self._paths) < _MOST_PATHS:
                self._paths.add(os.fsdecode(path))

    def refused(self) -> str | None:
        """One of them that this machine does not allow."""
        for path in sorted(self._paths):
            if path != ":memory:" and not path.startswith(self._scratch) and not _is_writable(path):
                return f"{path} cannot be written"
        for family in list(self._families):
            if error := self._error_on_binding(family):
                return f"no socket may listen: {error}"
        return None

    def _error_on_binding(self, family: int) -> OSError | None:
        import socket

        addresses = {socket.AF_INET: ("127.0.0.1", 0), socket.AF_INET6: ("::1", 0)}
        try:
            with socket.socket(family) as probe:
                if family in addresses:
                    probe.bind(addresses[family])  # type: ignore[index]
        except OSError as error:
            return error if is_refusal(error) else None
        return None


def _is_writable(path: str) -> bool:
    """Or could be made."""
    path = os.path.abspath(path)
    while not os.path.exists(path):
        path = os.path.dirname(path)
    return os.access(path, os.W_OK)
