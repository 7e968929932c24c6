"""A loop, once it has been read and checked. It is plain data underneath, so that a checkpoint can hold it."""

from __future__ import annotations

from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

LEARNING, SHELL, PROMPT, SUB_LOOP, TERMINAL = "learning", "shell", "prompt", "loop", "terminal"
YES, NO, BLOCKED, ERROR = "yes", "no", "blocked", "error"
ROUTES = ("next", "on_yes", "on_no", "on_blocked", "on_error")
GIVEN = ("run_dir", "auto_prove")  # in every loop's context
# For each outcome, the routes that can take it, in order. What is blocked or broken never goes on by `next`.
_TAKES = {
    YES: ("on_yes", "next"),
    NO: ("on_no", "next"),
    BLOCKED: ("on_blocked", "on_no"),
    ERROR: ("on_error",),
}


class State(Struct):
    name: str
    kind: str
    routes: dict[str, str]
    action: str = ""  # the command, the prompt or the sub-loop's name
    capture: str = ""
    passes: dict[str, str] | None = None  # a sub-loop's `with`, or a terminal's `output`
    targets: list[str] | None = None
    is_csv: bool = False  # whether each of `targets` gives a list
    max_retries: str = "2"
    schema: dict[str, Any] | None = None
    tools: list[str] | None = None
    allowed_tools: list[str] | None = None
    max_turns: int = 30
    max_cost: float = 2
    timeout: float = 900
    failure: bool = False

    def route(self, outcome: str) -> str | None:
        keys = _TAKES[outcome]
        if outcome == NO and self.kind == SHELL and "on_no" not in self.routes:
            keys = ("on_error", *keys)  # as in little-loops, `next` and `on_error` part success from failure
        elif outcome == NO and self.kind == SUB_LOOP:
            keys = ("on_no",)  # it may be a gate
        return next((self.routes[key] for key in keys if key in self.routes), None)

    def templates(self) -> Iterator[str]:
        yield from (self.action, self.max_retries, *(self.targets or ()), *(self.allowed_tools or ()))
        yield from (self.passes or {}).values()


class Loop(Struct):
    name: str
    path: str
    initial: str
    states: dict[str, State]
    context: dict[str, str]
    required_inputs: list[str]
    max_steps: int = 50
    description: str = ""

    def plain(self) -> dict[str, Any]:
        return {**self.fields(), "states": {name: state.fields() for name, state in self.states.items()}}

    @classmethod
    def from_plain(cls, fields: dict[str, Any]) -> Loop:
        return cls(**{**fields, "states": {name: State(**each) for name, each in fields["states"].items()}})
