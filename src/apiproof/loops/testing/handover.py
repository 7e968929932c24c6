"""Whether what each state hands on is what the later ones need. Nothing is run."""

from __future__ import annotations

from collections.abc import Iterator

from apiproof.loops import template
from apiproof.loops.definition import BLOCKED, LEARNING, NO, PROMPT, SUB_LOOP, TERMINAL, Loop, State
from apiproof.loops.library import Library
from apiproof.loops.parsing import reachable
from apiproof.loops.testing.outcome import Fault


def faults(loop: Loop, library: Library) -> Iterator[Fault]:
    for state in loop.states.values():
        for words, is_optional in (found for text in state.templates() for found in template.references(text)):
            if words[0] == "captured":
                yield from _in_use(words, is_optional, state, loop, library)
        verdicts = ((state.schema or {}).get("properties") or {}).get("verdict", {}).get("enum", ())
        for outcome in (it for it in (NO, BLOCKED) if it in verdicts and not state.route(it)):
            yield Fault(f"{state.name} -> ?", f"a route for the verdict {outcome}", "none", loop.path)


def _in_use(words: list[str], is_optional: bool, user: State, loop: Loop, library: Library) -> Iterator[Fault]:
    wanted = f"${{{'.'.join(words)}}}"
    without = reachable(loop, loop.initial, lambda state, _: state.capture != words[1])
    if user.name in without and not is_optional:
        last = next((name for name in without if user.name in loop.states[name].routes.values()), "the start")
        yield Fault(f"{last} -> {user.name}", f"{wanted} to be captured", "a way here on which it is not", loop.path)
    for giver in (state for state in loop.states.values() if state.capture == words[1]):
        fields = _fields(giver, loop, library)
        if words[2:] and fields is not None and words[2] not in fields:
            yield Fault(f"{giver.name} -> {user.name}", wanted, f"only {', '.join(sorted(fields))}", loop.path)


def _fields(state: State, loop: Loop, library: Library) -> set[str] | None:
    """None where only a run can tell: a shell may print any JSON."""
    always = {"output", *["error"] * ("on_error" in state.routes)}
    if state.kind == LEARNING:
        return always | {"records"}
    if state.kind == PROMPT:
        return always | set((state.schema or {}).get("properties") or ())
    if state.kind == SUB_LOOP and (path := library.called_by(state, loop)):
        ends = (each for each in library.read(path)[0].states.values() if each.kind == TERMINAL)
        return always | {"state", *(name for end in ends for name in end.passes or ())}
    return None
