"""Many slow jobs at once, with a progress bar on a terminal."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from apiproof.support.progress import with_bar

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job], doing: str, at_once: int = 0) -> list[Result]:
    """The results in the jobs' order. By default, one job runs for each core."""
    with ThreadPool(at_once or _usable_cores()) as pool:
        return list(with_bar(pool.imap(work, jobs), doing, len(jobs)))


def _usable_cores() -> int | None:
    if hasattr(os, "sched_getaffinity"):  # macOS has none
        return len(os.sched_getaffinity(0))
    return os.cpu_count()
