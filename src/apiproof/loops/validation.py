"""What is wrong in a loop as a whole: its names, its routes and its placeholders."""

from __future__ import annotations

import re
from collections.abc import Iterator

from apiproof.loops import shell
from apiproof.loops.definition import BUILT_IN_CONTEXT, SHELL, TERMINAL, Loop
from apiproof.loops.graph import reachable
from apiproof.loops.template import CAPTURED, CONTEXT, Reference
from apiproof.support.errors import Undecided


def problems_in(loop: Loop) -> list[str]:
    return [*_name_problems(loop), *_route_problems(loop), *_reachability_problems(loop), *_template_problems(loop)]


def _is_name(text: str) -> bool:
    return re.fullmatch(r"[\w-]{1,100}", text) is not None


def _captures(loop: Loop) -> list[str]:
    return [state.capture for state in loop.states.values() if state.capture]


def _name_problems(loop: Loop) -> Iterator[str]:
    for name in (loop.name, *loop.states, *loop.context, *_captures(loop)):
        if not _is_name(name):
            yield f"the name {name!r} may have only letters, digits, - and _"


def _route_problems(loop: Loop) -> Iterator[str]:
    if loop.initial and loop.states and loop.initial not in loop.states:
        yield f"initial is {loop.initial!r}, which is no state"
    for state in loop.states.values():
        for key, destination in state.routes.items():
            if destination not in loop.states:
                yield f"state {state.name}: {key} is an unknown route: there is no state {destination!r}"


def _reachability_problems(loop: Loop) -> Iterator[str]:
    if loop.initial not in loop.states:
        return
    reached = reachable(loop)
    for name in loop.states:
        if name not in reached:
            yield f"state {name} is unreachable"
    if not any(state.kind == TERMINAL for state in reached.values()):
        yield "no terminal state can be reached"


def _template_problems(loop: Loop) -> Iterator[str]:
    context_names = {*loop.context, *BUILT_IN_CONTEXT}
    captures = set(_captures(loop))
    for state in loop.states.values():
        for reference in state.references():
            if problem := _reference_problem(reference, context_names, captures):
                yield f"state {state.name}: {problem}"
        if state.kind == SHELL:
            try:
                shell.check(state.action)
            except Undecided as error:
                yield f"state {state.name}: its action {error}"


def _reference_problem(reference: Reference, context_names: set[str], captures: set[str]) -> str | None:
    if reference.namespace not in (CONTEXT, CAPTURED) or not all(_is_name(word) for word in reference.words):
        return f"{reference} is not supported: only context.NAME and captured.NAME.FIELD are"
    if reference.namespace == CONTEXT and (reference.name not in context_names or reference.keys):
        return f"{reference} is an unknown context name"
    if reference.namespace == CAPTURED and reference.name not in captures:
        return f"{reference}: no state captures that"
    return None
