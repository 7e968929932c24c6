"""Gets a target proven: by replay if that will do, else by the explore-api skill in a headless client."""

from __future__ import annotations

from collections.abc import Sequence

from apiproof.claude import headless
from apiproof.project.project import Project
from apiproof.project.root import DRAFTS
from apiproof.proofs.replay import Replay, replay
from apiproof.proofs.secrets import Secrets
from apiproof.registry.index import Registry
from apiproof.registry.record import MISSING, PROVEN, STALE, Record
from apiproof.registry.state import State, state_of
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

TURNS = 40
TIMEOUT = 900
_TOOLS = ("Read", "Glob", "Grep", "Write", "Edit", "Bash")
_COMMANDS = ("about", "check", "record", "verify")


class Attempt(Struct):
    record: Record | None
    state: State
    replayed: Replay | None = None
    out_of_turns: bool = False


def prove(
    target: str, project: Project, *, turns: int = TURNS, timeout: float = TIMEOUT, claims: Sequence[str] = ()
) -> Attempt:
    """The verdict is the registry's. What the model says is never read. No replay can test new `claims`."""
    before = Registry(project.root).find(target)
    if before and before.proof:
        Secrets(before.proof.env).environment()  # exploring again cannot make up for a secret that is not set
    replayed = replay(before, project, update=True) if before and before.proof else None
    if replayed and replayed.updated:
        before, state = _verdict(target, project)
        if state.name == PROVEN and not claims:
            return Attempt(before, state, replayed)
    target = before.target if before else target
    broken = f". The replay before that: {replayed.detail}" if replayed and replayed.detail else ""
    try:
        ending = _explore(target, claims, project, turns, timeout)
    except Undecided as error:
        raise Undecided(f"{error}{broken}") from None
    record, state = _verdict(target, project)
    was_run = record is not None and record != before and record.has_valid_receipt
    if ending.failure and not (was_run and state.name == PROVEN):
        raise Undecided(ending.failure + broken)
    if state.name == PROVEN and record != before and not was_run:
        state = State(STALE, "the record was typed, not run")
    elif state.name == PROVEN and replayed and not replayed.updated and not was_run:
        state = State(STALE, f"its proof could not be replayed: {replayed.detail or 'a claim could not run'}")
    return Attempt(record, state, replayed, ending.out_of_turns)


def _explore(target: str, claims: Sequence[str], project: Project, turns: int, timeout: float) -> headless.Ending:
    assumed = "".join(f" --assume {headless.quoted(claim)}" for claim in claims)
    return headless.run(
        f"/apiproof:explore-api {headless.quoted(target)}{assumed} --auto",
        cwd=project.root,
        tools=_TOOLS,
        allowed=["Read", "Glob", "Grep", f"Edit(/{DRAFTS}/**)", *(f"Bash(apiproof {name} *)" for name in _COMMANDS)],
        turns=turns,
        timeout=timeout,
    )


def _verdict(target: str, project: Project) -> tuple[Record | None, State]:
    record = Registry(project.root).find(target)
    return record, state_of(record, Project(project.root)) if record else State(MISSING, "no record was made")
