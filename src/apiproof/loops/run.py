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

RUNS = f"{LOOPS}/runs"
FORMAT = 1
RUNNING, DONE, FAILED, BROKEN = "running", "done", "failed", "error"
EXITS = {DONE: 0, FAILED: 1, BROKEN: 2}


class Run:
    """Use it in a `with`, which holds it against any other process."""

    def __init__(self, folder: str, tell: Callable[[dict[str, Any]], None]) -> None:
        self.folder, self.name, self._tell = folder, os.path.basename(folder), tell
        self.data: dict[str, Any] = {}
        self._lock = files.Lock(folder, wait=False)
        self._pending: list[str] = []
        self._logged = 0

    def __enter__(self) -> Run:
        try:
            self._lock.__enter__()
        except BlockingIOError:
            raise Undecided(f"{self.name} is already running") from None
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.__exit__()

    def load(self) -> None:
        self.data = checkpoint_of(self.folder)
        self._logged = self.data["logged"]
        self._append(self.data["events"])

    def emit(self, event: str, **fields: object) -> None:
        """It is logged with the next `commit`, or never, if the step that it belongs to is lost too."""
        whole = {"event": event, "ts": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), **fields}
        self._pending.append(json.dumps(whole) + "\n")
        self._tell(whole)

    def commit(self, *, durable: bool = True) -> None:
        events, self._pending = "".join(self._pending), []
        self.data.update(format=FORMAT, logged=self._logged, events=events)
        files.write(f"{self.folder}/state.json", json.dumps(self.data).encode(), durable=durable)
        self._append(events)

    def _append(self, events: str) -> None:
        with open(f"{self.folder}/events.jsonl", "ab") as log:
            size = min(log.tell(), self._logged)
            log.truncate(size)
            self._logged = size + log.write(events.encode())


def new_folder(root: str, loop: str) -> str:
    runs = files.own_path(root, RUNS)
    if not os.path.exists(f"{runs}/.gitignore"):
        files.write(f"{runs}/.gitignore", b"*\n", durable=False)
    return f"{runs}/{loop}-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{os.urandom(3).hex()}"


def require_own(folder: str, root: str) -> None:
    """A run that came with a clone would run its author's actions, and write where its links lead."""
    from apiproof.git.command import git

    inside = (f"{place}/{name}" for place in (folder, f"{folder}/logs") for name in files.names_in(place))
    name = f"{RUNS}/{os.path.basename(folder)}"
    if os.path.islink(folder) or any(map(os.path.islink, inside)) or git(files.own_path(root, name), "ls-files"):
        raise Undecided(f"{name} is committed or holds a link, so it was not made here, and is not resumed")


def checkpoint_of(folder: str) -> dict[str, Any]:
    try:
        data = json.loads(files.read_text(f"{folder}/state.json", 256 * files.MB) or "")
        if data["format"] > FORMAT:
            raise Undecided("was written by a later apiproof")
        kinds = {"status": str, "loop": str, "events": str, "logged": int, "steps": int}
        if not all(isinstance(data[key], kind) for key, kind in kinds.items()) or not data["stack"]:
            raise KeyError
        for frame in data["stack"]:
            _ = frame["loop"]["states"][frame["state"]], frame["context"], frame["captured"], frame["progress"]
    except (ValueError, TypeError, KeyError):
        raise Undecided(f"{RUNS}/{os.path.basename(folder)}/state.json is missing or damaged") from None
    except Undecided as error:
        raise Undecided(f"{RUNS}/{os.path.basename(folder)}/state.json {error}") from None
    return dict(data)


def folders(root: str) -> list[str]:
    """The latest first."""
    paths = (f"{root}/{RUNS}/{name}" for name in files.names_in(f"{root}/{RUNS}"))
    kept = [path for path in paths if os.path.isfile(f"{path}/state.json")]
    return sorted(kept, key=lambda path: -os.stat(f"{path}/state.json").st_mtime_ns)


def is_live(folder: str) -> bool:
    try:
        with files.Lock(folder, wait=False):
            return False
    except BlockingIOError:
        return True
