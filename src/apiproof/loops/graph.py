"""A loop as a Mermaid graph."""

from __future__ import annotations

from apiproof.loops.definition import SUB_LOOP, TERMINAL, Loop


def mermaid(loop: Loop) -> str:
    """Nodes are numbered, since Mermaid reserves words such as `end`."""
    ids = {name: f"s{number}" for number, name in enumerate(loop.states)}
    lines = ["flowchart TD", f"    start(( )) --> {ids[loop.initial]}"]
    for name, state in loop.states.items():
        called = "".join(mark for mark in state.action if mark.isalnum() or mark in "-_./")
        kind = f"loop {called}" if state.kind == SUB_LOOP else state.kind
        end = f'(["{name}{" (failure)" * state.failure}"])'
        lines.append(f"    {ids[name]}" + (end if state.kind == TERMINAL else f'["{name}<br/>{kind}"]'))
        lines += [f"    {ids[name]} -->|{key}| {ids[route]}" for key, route in state.routes.items()]
    return "\n".join(lines)
