"""A loop as a graph: which states can be reached, and how Mermaid draws them."""

from __future__ import annotations

from collections import deque

from apiproof.loops.definition import SUB_LOOP, TERMINAL, Loop, State


def reachable(loop: Loop, *, before_capture: str | None = None) -> dict[str, State]:
    """The states that a run can enter, nearest first. With `before_capture`, only while that is not yet captured."""
    reached = {loop.initial: loop.states[loop.initial]}
    pending = deque(reached.values())
    while pending:
        state = pending.popleft()
        if state.capture == before_capture:
            continue
        for name in state.routes.values():
            if name in loop.states and name not in reached:
                reached[name] = loop.states[name]
                pending.append(loop.states[name])
    return reached


def mermaid(loop: Loop) -> str:
    """Nodes are numbered, since Mermaid reserves words such as `end`."""
    ids = {name: f"s{number}" for number, name in enumerate(loop.states)}
    lines = ["flowchart TD", f"    start(( )) --> {ids[loop.initial]}"]
    for name, state in loop.states.items():
        lines.append(f"    {ids[name]}{_node(state)}")
        for key, destination in state.routes.items():
            lines.append(f"    {ids[name]} -->|{key}| {ids[destination]}")
    return "\n".join(lines)


def _node(state: State) -> str:
    if state.kind == TERMINAL and state.failure:
        return f'(["{state.name} (failure)"])'
    if state.kind == TERMINAL:
        return f'(["{state.name}"])'
    if state.kind == SUB_LOOP:
        sub_loop = "".join(character for character in state.action if character.isalnum() or character in "-_./")
        return f'["{state.name}<br/>loop {sub_loop}"]'
    return f'["{state.name}<br/>{state.kind}"]'
