"""What one run has gathered, and the bounds on it."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field
from typing import TypeVar

from apiproof.support.files import MB

T = TypeVar("T")

PAGE_BYTES = 5 * MB
TOTAL_BYTES = 50 * MB
TOO_LARGE = f"is over the limit of {PAGE_BYTES // MB} MB"
_STEP_SECONDS = 30
_MOST_SKIPPED = 200


class Skip(Exception):
    """A page is left out. The message continues a sentence that starts with its address."""


@dataclass(frozen=True)
class Page:
    source: str
    text: str


@dataclass
class Harvest:
    most_pages: int
    deadline: float
    pages: list[Page] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    truncated: bool = False
    bytes_read: int = 0
    bytes_kept: int = 0

    def is_late(self) -> bool:
        return time.monotonic() >= self.deadline

    def is_full(self) -> bool:
        spent = max(self.bytes_read, self.bytes_kept) >= TOTAL_BYTES
        return spent or len(self.pages) >= self.most_pages or self.is_late()

    def keep(self, source: str, text: str) -> None:
        size = len(text.encode())
        if not text.strip():
            raise Skip("has no text (scripts are not run)")
        if size > PAGE_BYTES:
            raise Skip(TOO_LARGE)
        self.pages.append(Page(source, text))
        self.bytes_kept += size

    def skip(self, source: str, reason: str) -> None:
        if len(self.skipped) < _MOST_SKIPPED:
            self.skipped.append((source, reason))

    def in_time(self, step: Callable[[], T]) -> T:
        """No socket timeout ends a name lookup, a drip or a slow parse, so a late step is abandoned in its thread."""
        outcome: futures.Future[T] = futures.Future()

        def work() -> None:
            try:
                outcome.set_result(step())
            except Exception as error:
                outcome.set_exception(error)

        seconds = min(_STEP_SECONDS, self.deadline - time.monotonic())
        if seconds > 0:
            threading.Thread(target=work, daemon=True).start()
        if not futures.wait([outcome], max(seconds, 0)).done:
            self.truncated = True
            raise Skip("ran out of time")
        return outcome.result()
