"""Gets a target proven: by replay if that will do, else by the explore-api skill in a headless client."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from apiproof.claude import headless
from apiproof.project.project import Project
from apiproof.project.root import DRAFTS
from apiproof.proofs.replay import Replay, replay
from apiproof.proofs.secrets import Secrets
from apiproof.registry.index import Registry
from apiproof.registry.record import MISSING, PROVEN, STALE, Record
from apiproof.registry.state import State, state_of
from apiproof.support.errors import Undecided

TURNS = 40
TIMEOUT = 900
_TOOLS = ("Read", "Glob", "Grep", "Write", "Edit", "Bash")
_ALLOWED = (
    "Read",
    "Glob",
    "Grep",
    f"Edit(/{DRAFTS}/**)",
    "Bash(apiproof about *)",
    "Bash(apiproof check *)",
    "Bash(apiproof record *)",
    "Bash(apiproof verify *)",
)


@dataclass(frozen=True)
class Attempt:
    record: Record | None
    state: State
    replayed: Replay | None = None
    out_of_turns: bool = False


def prove(
    target: str, project: Project, *, turns: int = TURNS, timeout: float = TIMEOUT, claims: Sequence[str] = ()
) -> Attempt:
    """The verdict is the registry's. What the model says is never read. No replay can test new `claims`."""
    before = Registry(project.root).find(target)
    replayed = _replay_if_possible(before, project)
    if replayed and replayed.updated:
        before, state = _look_up(target, project)
        if state.name == PROVEN and not claims:
            return Attempt(before, state, replayed)
    if before:
        target = before.target

    try:
        ending = _explore(target, claims, project, turns, timeout)
    except Undecided as error:
        raise _failure(str(error), replayed) from None
    record, state = _look_up(target, project)
    has_changed = record != before
    was_run = record is not None and has_changed and record.has_valid_receipt
    if ending.failure and not (was_run and state.name == PROVEN):
        raise _failure(ending.failure, replayed)
    if state.name == PROVEN and not was_run:
        state = _state_without_a_run(state, has_changed, replayed)
    return Attempt(record, state, replayed, ending.out_of_turns)


def _replay_if_possible(record: Record | None, project: Project) -> Replay | None:
    if record is None or record.proof is None:
        return None
    Secrets(record.proof.env).require_set()  # exploring again cannot make up for a secret that is not set
    return replay(record, project, update=True)


def _explore(target: str, claims: Sequence[str], project: Project, turns: int, timeout: float) -> headless.Ending:
    prompt = f"/apiproof:explore-api {headless.quoted(target)}"
    for claim in claims:
        prompt += f" --assume {headless.quoted(claim)}"
    prompt += " --auto"
    return headless.run(prompt, cwd=project.root, tools=_TOOLS, allowed=_ALLOWED, turns=turns, timeout=timeout)


def _look_up(target: str, project: Project) -> tuple[Record | None, State]:
    """From disk and with a new `Project`, since the record and the installed packages may both have changed."""
    record = Registry(project.root).find(target)
    if record is None:
        return None, State(MISSING, "no record was made")
    return record, state_of(record, Project(project.root))


def _state_without_a_run(proven: State, has_changed: bool, replayed: Replay | None) -> State:
    """The state of a record that reads as proven, although the model ran no proof."""
    if has_changed:
        return State(STALE, "the record was typed, not run")
    if replayed and not replayed.updated:
        return State(STALE, f"its proof could not be replayed: {replayed.detail or 'a claim could not run'}")
    return proven


def _failure(cause: str, replayed: Replay | None) -> Undecided:
    if replayed and replayed.detail:
        return Undecided(f"{cause}. The replay before that: {replayed.detail}")
    return Undecided(cause)
