"""Whether what each state hands on is what the later ones need. Nothing is run."""

from __future__ import annotations

from collections.abc import Iterator

from apiproof.loops.definition import BLOCKED, LEARNING, NO, PROMPT, TERMINAL, Loop, State
from apiproof.loops.graph import reachable
from apiproof.loops.library import Library
from apiproof.loops.schemas import properties_of
from apiproof.loops.template import CAPTURED, Reference
from apiproof.loops.testing.outcome import Fault


def faults(loop: Loop, library: Library) -> Iterator[Fault]:
    for state in loop.states.values():
        for reference in state.references():
            if reference.namespace == CAPTURED:
                yield from _used_before_capture(reference, state, loop)
                yield from _field_never_captured(reference, state, loop, library)
        yield from _verdicts_without_route(state, loop)


def _used_before_capture(reference: Reference, consumer: State, loop: Loop) -> Iterator[Fault]:
    reached = reachable(loop, before_capture=reference.name)
    if reference.is_optional or consumer.name not in reached:
        return
    predecessors = [state.name for state in reached.values() if consumer.name in state.routes.values()]
    previous = predecessors[0] if predecessors else "the start"
    transition = f"{previous} -> {consumer.name}"
    yield Fault(transition, f"{reference} to be captured", "a way here on which it is not", loop.path)


def _field_never_captured(reference: Reference, consumer: State, loop: Loop, library: Library) -> Iterator[Fault]:
    if not reference.keys:
        return
    for producer in loop.states.values():
        if producer.capture != reference.name:
            continue
        fields = _captured_fields(producer, loop, library)
        if fields is not None and reference.keys[0] not in fields:
            transition = f"{producer.name} -> {consumer.name}"
            yield Fault(transition, str(reference), f"only {', '.join(sorted(fields))}", loop.path)


def _captured_fields(state: State, loop: Loop, library: Library) -> set[str] | None:
    """None where only a run can tell: a shell may print any JSON."""
    fields = {"output"}
    if "on_error" in state.routes:
        fields.add("error")
    if state.kind == LEARNING:
        return fields | {"records"}
    if state.kind == PROMPT:
        return fields | set(properties_of(state.schema))
    path = library.sub_loop_path(state, loop)
    if path is None:
        return None
    fields.add("state")
    for inner_state in library.read(path).states.values():
        if inner_state.kind == TERMINAL:
            fields.update(inner_state.passes or ())
    return fields


def _verdicts_without_route(state: State, loop: Loop) -> Iterator[Fault]:
    verdicts = properties_of(state.schema).get("verdict", {}).get("enum", ())
    for outcome in (NO, BLOCKED):
        if outcome in verdicts and not state.route(outcome):
            yield Fault(f"{state.name} -> ?", f"a route for the verdict {outcome}", "none", loop.path)
