"""Finds and ends the processes of a run that have left its process group, as a daemon does.

A process is known by a mark that it inherited, and never by a stored pid, which may have gone to someone else since.
"""

from __future__ import annotations

import os
import resource
import signal
import subprocess
import sys
import zlib
from contextlib import suppress

VARIABLE = "APIPROOF_RUN"  # holds the run's scratch folder
# Linux has this limit and does not enforce it. It outlasts `env={}`, and a title written over the variables.
_RLIMIT_LOCKS = 10
_FAR_ABOVE_ANY_LIMIT = 1 << 62
_MOST_PASSES = 5  # a process may fork while it is being ended
_PS_TIMEOUT = 10


def mark(pid: int, scratch: str) -> None:
    """Add a second mark to a process that has just been started with `VARIABLE`."""
    if sys.platform == "linux":
        with suppress(OSError, ValueError):
            resource.prlimit(pid, _RLIMIT_LOCKS, (_limit_for(scratch), resource.RLIM_INFINITY))


def end_all(scratch: str) -> None:
    for _ in range(_MOST_PASSES):
        pids = set(_marked(scratch)) - {os.getpid()}
        if not pids:
            return
        for pid in pids:
            with suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)


def _limit_for(scratch: str) -> int:
    return _FAR_ABOVE_ANY_LIMIT + zlib.crc32(os.fsencode(scratch))


def _marked(scratch: str) -> list[int]:
    if not os.path.isdir("/proc/self"):
        return marked_according_to_ps(scratch)
    pids = [int(name) for name in os.listdir("/proc") if name.isdecimal()]
    return [pid for pid in pids if _has_mark(pid, scratch)]


def _has_mark(pid: int, scratch: str) -> bool:
    if sys.platform == "linux":
        with suppress(OSError):
            if resource.prlimit(pid, _RLIMIT_LOCKS)[0] == _limit_for(scratch):
                return True
    try:
        with open(f"/proc/{pid}/environ", "rb") as file:
            return _assignment(scratch) in file.read().split(b"\0")
    except OSError:
        return False


def marked_according_to_ps(scratch: str) -> list[int]:
    """For macOS, which has no /proc. Its ps shows each process's variables after its command."""
    try:
        listing = subprocess.run(
            ["/bin/ps", "xeww", "-o", "pid=,command="], capture_output=True, timeout=_PS_TIMEOUT, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return []
    pids = []
    for line in listing.stdout.splitlines():
        pid, _, rest = line.strip().partition(b" ")
        if pid.isdigit() and b" %s " % _assignment(scratch) in rest + b" ":
            pids.append(int(pid))
    return pids


def _assignment(scratch: str) -> bytes:
    return os.fsencode(f"{VARIABLE}={scratch}")
