"""Many slow jobs at once, with a progress bar on a terminal."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job], doing: str, at_once: int = 0) -> list[Result]:
    """The results in the jobs' order. By default, one job runs for each core."""
    with ThreadPool(at_once or _usable_cores()) as pool:
        results = pool.imap(work, jobs)
        if not sys.stderr.isatty():
            return list(results)
        from rich.console import Console
        from rich.progress import track

        terminal = Console(file=sys.__stderr__)  # sys.stderr lets no control character through
        return list(track(results, doing, len(jobs), console=terminal, transient=True))


def _usable_cores() -> int | None:
    if hasattr(os, "sched_getaffinity"):  # macOS has none
        return len(os.sched_getaffinity(0))
    return os.cpu_count()
