"""A run's folder: its checkpoint and its events.

The checkpoint holds the events that lead up to it and where in the log they go. It is written first, in one step, so
after a crash the log can always be made to match it.
"""

from __future__ import annotations

import json
import os
import time

from apiproof.loops.library import LOOPS
from apiproof.support import files
from apiproof.support.errors import Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from typing_extensions import Self

RUNS = f"{LOOPS}/runs"
FORMAT = 1

# The statuses of a run. A broken one met an error, and can be resumed.
RUNNING = "running"
DONE = "done"
FAILED = "failed"
BROKEN = "error"
ENDED = (DONE, FAILED)
EXIT_CODES = {DONE: 0, FAILED: 1, BROKEN: 2}

_CHECKPOINT = "state.json"
_CHECKPOINT_LIMIT = 256 * files.MB
_CHECKPOINT_TYPES = {"status": str, "loop": str, "events": str, "logged": int, "steps": int}
_FRAME_KEYS = ("context", "captured", "progress")


class Run:
    """Use it in a `with`, which locks it against any other process."""

    def __init__(self, folder: str, on_event: Callable[[dict[str, Any]], None]) -> None:
        self.folder = folder
        self.name = os.path.basename(folder)
        self.log_path = f"{folder}/events.jsonl"
        self.checkpoint: dict[str, Any] = {}
        self._on_event = on_event
        self._lock = files.Lock(folder, wait=False)
        self._pending_lines: list[str] = []
        self._log_size = 0

    def __enter__(self) -> Self:
        try:
            self._lock.__enter__()
        except BlockingIOError:
            raise Undecided(f"{self.name} is already running") from None
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.__exit__()

    @property
    def status(self) -> str:
        return str(self.checkpoint["status"])

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]

    def restore(self) -> None:
        """Reads the checkpoint, and mends the log to match it."""
        self.checkpoint = read_checkpoint(self.folder)
        self._log_size = self.checkpoint["logged"]
        self._append_to_log(self.checkpoint["events"])

    def emit(self, name: str, /, **fields: object) -> None:
        """The event is logged with the next `commit`, or never, if the step that it belongs to is lost too."""
        event = {"event": name, "ts": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), **fields}
        self._pending_lines.append(json.dumps(event) + "\n")
        self._on_event(event)

    def commit(self, *, durable: bool = True) -> None:
        events = "".join(self._pending_lines)
        self._pending_lines = []
        self.checkpoint.update(format=FORMAT, logged=self._log_size, events=events)
        files.write(f"{self.folder}/{_CHECKPOINT}", json.dumps(self.checkpoint).encode(), durable=durable)
        self._append_to_log(events)

    def _append_to_log(self, events: str) -> None:
        """Whatever a crash left past the last known size is dropped first."""
        with open(self.log_path, "ab") as log:
            size = min(log.tell(), self._log_size)
            log.truncate(size)
            self._log_size = size + log.write(events.encode())


def new_run_folder(root: str, loop_name: str) -> str:
    runs = files.own_path(root, RUNS)
    if not os.path.exists(f"{runs}/.gitignore"):
        files.write(f"{runs}/.gitignore", b"*\n", durable=False)
    started = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
    return f"{runs}/{loop_name}-{started}-{os.urandom(3).hex()}"


def run_folders(root: str) -> list[str]:
    """The latest first."""
    paths = [f"{root}/{RUNS}/{name}" for name in files.names_in(f"{root}/{RUNS}")]
    folders = [path for path in paths if os.path.isfile(f"{path}/{_CHECKPOINT}")]
    return sorted(folders, key=lambda folder: os.stat(f"{folder}/{_CHECKPOINT}").st_mtime_ns, reverse=True)


def is_live(folder: str) -> bool:
    try:
        with files.Lock(folder, wait=False):
            return False
    except BlockingIOError:
        return True


def require_made_here(folder: str, root: str) -> None:
    """A run that came with a clone would run its author's actions, and write where its links lead."""
    from apiproof.git.command import git

    name = f"{RUNS}/{os.path.basename(folder)}"
    if _has_link(folder) or git(files.own_path(root, name), "ls-files"):
        raise Undecided(f"{name} is committed or holds a link, so it was not made here, and is not resumed")


def _has_link(folder: str) -> bool:
    if os.path.islink(folder):
        return True
    for parent in (folder, f"{folder}/logs"):
        if any(os.path.islink(f"{parent}/{name}") for name in files.names_in(parent)):
            return True
    return False


def read_checkpoint(folder: str) -> dict[str, Any]:
    name = f"{RUNS}/{os.path.basename(folder)}/{_CHECKPOINT}"
    try:
        checkpoint: dict[str, Any] = json.loads(files.read_text(f"{folder}/{_CHECKPOINT}", _CHECKPOINT_LIMIT) or "")
        if checkpoint["format"] > FORMAT:
            raise Undecided("was written by a later apiproof")
        if _is_complete(checkpoint):
            return checkpoint
    except (ValueError, TypeError, KeyError):
        pass  # not JSON, or not of a checkpoint's shape
    except Undecided as error:
        raise Undecided(f"{name} {error}") from None
    raise Undecided(f"{name} is missing or damaged")


def _is_complete(checkpoint: dict[str, Any]) -> bool:
    for key, expected_type in _CHECKPOINT_TYPES.items():
        if not isinstance(checkpoint[key], expected_type):
            return False
    for frame in checkpoint["stack"]:
        if frame["state"] not in frame["loop"]["states"] or not all(key in frame for key in _FRAME_KEYS):
            return False
    return bool(checkpoint["stack"])
