"""From a loop's YAML to a `Loop`, with all that is wrong in it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from apiproof.loops import shell, template
from apiproof.loops.definition import GIVEN, LEARNING, PROMPT, ROUTES, SHELL, SUB_LOOP, TERMINAL, Loop, State
from apiproof.loops.document import Fields, typed_schema
from apiproof.support.errors import Undecided

_OF_A_LOOP = ("name", "description", "initial", "context", "required_inputs", "max_steps", "states")
_OF_ANY = ("description", "type", "capture", *ROUTES)
_OF_A_STATE = {
    TERMINAL: ("description", "type", "terminal", "failure", "output"),
    LEARNING: (*_OF_ANY, "learning"),
    SUB_LOOP: (*_OF_ANY, "loop", "with"),
    SHELL: (*_OF_ANY, "action", "action_type", "timeout"),
    PROMPT: (*_OF_ANY, "action", "action_type", "timeout", "schema", "tools", "allowed_tools", "max_turns", "max_cost"),
}
_OF_LEARNING = ("targets", "targets_csv", "max_retries", "max_retries_expr")
_ACTION_TYPES = {"shell": SHELL, "prompt": PROMPT, "slash_command": PROMPT}
_NAME = r"[\w-]{1,100}"


def parse(document: dict[str, Any], path: str) -> tuple[Loop, list[str]]:
    problems: list[str] = []
    top = Fields(document, "", problems)
    top.only(_OF_A_LOOP)
    context = top.texts("context")
    required = top.list("required_inputs") or []
    states = {
        name: _state(name, Fields(fields, f"state {name}: ", problems))
        for name, fields in top.mapping("states", is_required=True).items()
    }
    name = top.text("name", is_required=True) or os.path.splitext(os.path.basename(path))[0]
    initial, most = top.text("initial", is_required=True), int(top.number("max_steps", Loop.max_steps))
    loop = Loop(
        name, path, initial, states, dict.fromkeys(required, "") | context, required, most, top.text("description")
    )
    names = [name, *states, *loop.context, *(state.capture for state in states.values() if state.capture)]
    problems += [
        f"the name {it!r} may have only letters, digits, - and _" for it in names if not re.fullmatch(_NAME, it)
    ]
    return loop, [*problems, *_in_routes(loop), *_in_templates(loop)]


def _state(name: str, fields: Fields) -> State:
    kind = _kind(fields)
    if kind is None:
        fields.problem("needs one of: action, loop, `type: learning`, `terminal: true`")
    fields.only(_OF_A_STATE[kind] if kind else [key for keys in _OF_A_STATE.values() for key in keys], _OF_A_STATE)
    routes = {key: route for key in ROUTES if (route := fields.text(key))}
    state = State(name, kind or "", routes, fields.text("action") or fields.text("loop"), fields.text("capture"))
    if kind == TERMINAL:
        is_one = isinstance(fields.get("output"), str)
        output = {"output": fields.text("output")} if is_one else fields.texts("output")
        return state.replace(failure=fields.flag("failure"), passes=output)
    if kind and not state.route("yes"):
        fields.problem("needs on_yes or next")
    if kind == LEARNING:
        return _learning(state, fields.inner("learning"))
    state = state.replace(timeout=fields.number("timeout", State.timeout), passes=fields.texts("with"))
    if kind != PROMPT:
        return state
    return state.replace(
        schema=typed_schema(fields.mapping("schema"), fields) or None,
        tools=fields.list("tools"),
        allowed_tools=fields.list("allowed_tools"),
        max_turns=max(int(fields.number("max_turns", State.max_turns)), 1),
        max_cost=fields.number("max_cost", State.max_cost),
    )


def _kind(fields: Fields) -> str | None:
    stated = (fields.text("action_type") or fields.text("type")).lower()
    if stated and stated not in (*_ACTION_TYPES, LEARNING, TERMINAL, SUB_LOOP):
        fields.problem(f"the type {stated!r} is not supported")
    if fields.flag("terminal") or stated == TERMINAL:
        return TERMINAL
    if stated == LEARNING or fields.get("learning"):
        return LEARNING
    if fields.text("loop"):
        return SUB_LOOP
    is_command = re.match(r"/[\w:-]+(?:\s|$)", fields.text("action"))
    return _ACTION_TYPES.get(stated, PROMPT if is_command else SHELL) if fields.text("action") else None


def _learning(state: State, fields: Fields) -> State:
    fields.only(_OF_LEARNING)
    listed = fields.list("targets")
    is_csv = listed is None
    if is_csv == (fields.get("targets_csv") is None):
        fields.problem("needs either targets or targets_csv")
    retries = fields.text("max_retries_expr") or fields.text("max_retries") or State.max_retries
    if not retries.isdecimal() and not template.references(retries):
        fields.problem(f"max_retries is {retries!r}, and must be a whole number")
    return state.replace(
        targets=fields.list("targets_csv", split=False) if is_csv else listed, is_csv=is_csv, max_retries=retries
    )


def _in_routes(loop: Loop) -> Iterator[str]:
    if loop.initial and loop.states and loop.initial not in loop.states:
        yield f"initial is {loop.initial!r}, which is no state"
    for state in loop.states.values():
        for key, route in state.routes.items():
            if route not in loop.states:
                yield f"state {state.name}: {key} is an unknown route: there is no state {route!r}"
    if loop.initial in loop.states:
        reached = reachable(loop, loop.initial)
        yield from (f"state {name} is unreachable" for name in loop.states if name not in reached)
        if not any(loop.states[name].kind == TERMINAL for name in reached):
            yield "no terminal state can be reached"


def reachable(loop: Loop, start: str, goes_on: Callable[[State, str], bool] = lambda *_: True) -> list[str]:
    found = {start: None}
    pending = [start]
    for state in map(loop.states.__getitem__, pending):
        for key, name in state.routes.items():
            if name in loop.states and name not in found and goes_on(state, key):
                found[name] = None
                pending.append(name)
    return pending


def _in_templates(loop: Loop) -> Iterator[str]:
    known = {"context": {*loop.context, *GIVEN}, "captured": {state.capture for state in loop.states.values()}}
    for state in loop.states.values():
        for words, _ in (found for text in state.templates() for found in template.references(text)):
            shown = f"state {state.name}: ${{{'.'.join(words)}}}"
            if words[0] not in known or not all(re.fullmatch(_NAME, word) for word in words):
                yield f"{shown} is not supported: only context.NAME and captured.NAME.FIELD are"
            elif words[1] not in known[words[0]] or (words[0] == "context" and words[2:]):
                yield (
                    f"{shown} is an unknown context name"
                    if words[0] == "context"
                    else f"{shown}: no state captures that"
                )
        try:
            shell.check(state.action if state.kind == SHELL else "")
        except Undecided as error:
            yield f"state {state.name}: its action {error}"
