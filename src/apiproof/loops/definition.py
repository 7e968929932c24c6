"""A loop, once it has been read and checked.

Checkpoints store these fields by name and in this order, so they are part of a released format.
"""

from __future__ import annotations

from apiproof.loops import template
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The kinds of state.
LEARNING = "learning"
SHELL = "shell"
PROMPT = "prompt"
SUB_LOOP = "loop"
TERMINAL = "terminal"

# The outcomes of a state.
YES = "yes"
NO = "no"
BLOCKED = "blocked"
ERROR = "error"

ROUTE_KEYS = ("next", "on_yes", "on_no", "on_blocked", "on_error")
BUILT_IN_CONTEXT = ("run_dir", "auto_prove")

DEFAULT_MAX_STEPS = 50
DEFAULT_MAX_RETRIES = "2"
DEFAULT_MAX_TURNS = 30
DEFAULT_MAX_COST = 2  # dollars
DEFAULT_TIMEOUT = 900  # seconds

# The first of these that a state has is taken. A blocked or broken state never goes on by `next`.
_ROUTE_KEYS_BY_OUTCOME = {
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
    is_csv: bool = False  # whether each of `targets` stands for a list of targets
    max_retries: str = DEFAULT_MAX_RETRIES  # text, because it may hold a placeholder
    schema: dict[str, Any] | None = None
    tools: list[str] | None = None
    allowed_tools: list[str] | None = None
    max_turns: int = DEFAULT_MAX_TURNS
    max_cost: float = DEFAULT_MAX_COST
    timeout: float = DEFAULT_TIMEOUT
    failure: bool = False

    def route(self, outcome: str) -> str | None:
        """The name of the state that comes next."""
        for key in self._route_keys(outcome):
            if key in self.routes:
                return self.routes[key]
        return None

    def _route_keys(self, outcome: str) -> tuple[str, ...]:
        if outcome == NO and self.kind == SHELL:
            # As in little-loops, `next` with `on_error` separates a command's success from its failure.
            return ("on_no", "on_error", "next")
        if outcome == NO and self.kind == SUB_LOOP:
            # The sub-loop may be a gate, and `next` must not lead past a gate that failed.
            return ("on_no",)
        return _ROUTE_KEYS_BY_OUTCOME[outcome]

    def references(self) -> list[template.Reference]:
        """The placeholders in all of the state's texts."""
        texts = [self.action, self.max_retries]
        texts += self.targets or []
        texts += self.allowed_tools or []
        texts += (self.passes or {}).values()
        references = []
        for text in texts:
            references += template.references(text)
        return references


class Loop(Struct):
    name: str
    path: str
    initial: str
    states: dict[str, State]
    context: dict[str, str]
    required_inputs: list[str]
    max_steps: int = DEFAULT_MAX_STEPS
    description: str = ""

    def to_plain(self) -> dict[str, Any]:
        """As plain data, for the cache and for checkpoints."""
        states = {name: state.fields() for name, state in self.states.items()}
        return {**self.fields(), "states": states}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Loop:
        states = {name: State(**fields) for name, fields in plain["states"].items()}
        return cls(**{**plain, "states": states})
