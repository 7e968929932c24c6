"""One loop that is under way. A run has a stack of them: the loop that was started, then its sub-loops."""

from __future__ import annotations

from apiproof.loops.definition import Loop, State
from apiproof.loops.template import CAPTURED, CONTEXT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Frame:
    """A view of one entry in the checkpoint's stack. Every change goes straight into that entry."""

    def __init__(self, entry: dict[str, Any]) -> None:
        self.entry = entry
        self.loop_name: str = entry["loop"]["name"]
        self.loop_path: str = entry["loop"]["path"]
        self.context: dict[str, str] = entry["context"]
        self.captured: dict[str, Any] = entry["captured"]

    @classmethod
    def starting(cls, loop: Loop, context: dict[str, str]) -> Frame:
        """The entry holds the whole loop, so that a resumed run goes on with the loop as it was."""
        entry = {
            "loop": loop.to_plain(),
            "state": loop.initial,
            "context": context,
            "captured": {},
            "steps": 0,
            "progress": None,
        }
        return cls(entry)

    @property
    def state(self) -> State:
        return State(**self.entry["loop"]["states"][self.entry["state"]])

    @property
    def scope(self) -> dict[str, Any]:
        """The values that placeholders can name."""
        return {CONTEXT: self.context, CAPTURED: self.captured}

    @property
    def steps(self) -> int:
        return int(self.entry["steps"])

    @property
    def is_out_of_steps(self) -> bool:
        return bool(self.steps >= self.entry["loop"]["max_steps"])

    @property
    def is_entered(self) -> bool:
        return self.entry["progress"] is not None

    @property
    def progress(self) -> dict[str, Any]:
        """Where an entered state keeps what it must not repeat after a crash."""
        progress: dict[str, Any] = self.entry["progress"]
        return progress

    def enter(self) -> None:
        self.entry.update(progress={}, steps=self.steps + 1)

    def move_to(self, state_name: str) -> None:
        self.entry.update(state=state_name, progress=None)
