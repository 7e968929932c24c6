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
OUT_OF_TIME = "ran out of time"
_STEP_SECONDS = 30
_MAX_SKIPS_REPORTED = 200


class Skip(Exception):
    """A page is left out. The message continues a sentence that starts with its address."""


@dataclass(frozen=True)
class Page:
    source: str
    text: str


@dataclass(frozen=True)
class SkippedPage:
    source: str
    reason: str


@dataclass
class Harvest:
    max_pages: int
    deadline: float  # on the monotonic clock
    pages: list[Page] = field(default_factory=list)
    skipped: list[SkippedPage] = field(default_factory=list)
    truncated: bool = False  # a limit was reached, so the source may have more
    bytes_read: int = 0
    bytes_kept: int = 0

    def is_late(self) -> bool:
        return time.monotonic() >= self.deadline

    def is_full(self) -> bool:
        is_out_of_bytes = max(self.bytes_read, self.bytes_kept) >= TOTAL_BYTES
        return is_out_of_bytes or len(self.pages) >= self.max_pages or self.is_late()

    def keep(self, source: str, text: str) -> None:
        if not text.strip():
            raise Skip("has no text (scripts are not run)")
        size = len(text.encode())
        if size > PAGE_BYTES:
            raise Skip(TOO_LARGE)
        self.pages.append(Page(source, text))
        self.bytes_kept += size

    def skip(self, source: str, reason: str) -> None:
        if len(self.skipped) < _MAX_SKIPS_REPORTED:
            self.skipped.append(SkippedPage(source, reason))

    def run_in_time(self, step: Callable[[], T]) -> T:
        """Run the step in a thread, which is abandoned if it is late.

        A socket's timeout would not end a name lookup, a server that sends a byte at a time, or a slow parse.
        """
        seconds = min(_STEP_SECONDS, self.deadline - time.monotonic())
        if seconds > 0:
            outcome: futures.Future[T] = futures.Future()
            threading.Thread(target=_run_into, args=(outcome, step), daemon=True).start()
            if futures.wait([outcome], seconds).done:
                return outcome.result()
        self.truncated = True
        raise Skip(OUT_OF_TIME)


def _run_into(outcome: futures.Future[T], step: Callable[[], T]) -> None:
    try:
        outcome.set_result(step())
    except Exception as error:
        outcome.set_exception(error)
