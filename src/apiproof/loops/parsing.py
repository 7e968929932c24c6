"""From a loop's YAML to a `Loop`, with all that is wrong in it."""

from __future__ import annotations

import os
import re
from itertools import chain
from typing import Any

from apiproof.loops import template, validation
from apiproof.loops.definition import (
    DEFAULT_MAX_COST,
    DEFAULT_MAX_RETRIES,
    DEFAULT_MAX_STEPS,
    DEFAULT_MAX_TURNS,
    DEFAULT_TIMEOUT,
    LEARNING,
    PROMPT,
    ROUTE_KEYS,
    SHELL,
    SUB_LOOP,
    TERMINAL,
    YES,
    Loop,
    State,
)
from apiproof.loops.document import Fields
from apiproof.loops.schemas import read_schema

_LOOP_KEYS = ("name", "description", "initial", "context", "required_inputs", "max_steps", "states")
_STEP_KEYS = ("description", "type", "capture", *ROUTE_KEYS)
_ACTION_KEYS = (*_STEP_KEYS, "action", "action_type", "timeout")
_KEYS_BY_KIND = {
    TERMINAL: ("description", "type", "terminal", "failure", "output"),
    LEARNING: (*_STEP_KEYS, "learning"),
    SUB_LOOP: (*_STEP_KEYS, "loop", "with"),
    SHELL: _ACTION_KEYS,
    PROMPT: (*_ACTION_KEYS, "schema", "tools", "allowed_tools", "max_turns", "max_cost"),
}
_KEYS_OF_ANY_KIND = frozenset(chain.from_iterable(_KEYS_BY_KIND.values()))
_LEARNING_KEYS = ("targets", "targets_csv", "max_retries", "max_retries_expr")
_KIND_BY_ACTION_TYPE = {"shell": SHELL, "prompt": PROMPT, "slash_command": PROMPT}
_SLASH_COMMAND = r"/[\w:-]+(?:\s|$)"


def parse(document: dict[str, Any], path: str) -> tuple[Loop, list[str]]:
    """The loop and its problems. Even a broken document gives a loop, so that the loops it calls can be checked."""
    problems: list[str] = []
    fields = Fields(document, "", problems)
    fields.allow_only(_LOOP_KEYS)
    context = fields.text_mapping("context")
    required_inputs = fields.text_list("required_inputs") or []
    states = {}
    for name, mapping in fields.mapping("states", is_required=True).items():
        states[name] = _parse_state(name, Fields(mapping, f"state {name}: ", problems))
    loop = Loop(
        name=fields.text("name", is_required=True) or os.path.splitext(os.path.basename(path))[0],
        path=path,
        initial=fields.text("initial", is_required=True),
        states=states,
        context=dict.fromkeys(required_inputs, "") | context,
        required_inputs=required_inputs,
        max_steps=int(fields.number("max_steps", DEFAULT_MAX_STEPS)),
        description=fields.text("description"),
    )
    return loop, problems + validation.problems_in(loop)


def _parse_state(name: str, fields: Fields) -> State:
    kind = _parse_kind(fields)
    if kind is None:
        fields.add_problem("needs one of: action, loop, `type: learning`, `terminal: true`")
        fields.allow_only(_KEYS_OF_ANY_KIND)
    else:
        fields.allow_only(_KEYS_BY_KIND[kind], _KEYS_BY_KIND)
    state = State(
        name=name,
        kind=kind or "",
        routes=_parse_routes(fields),
        action=fields.text("action") or fields.text("loop"),
        capture=fields.text("capture"),
    )
    if kind == TERMINAL:
        return state.replace(passes=_parse_output(fields), failure=fields.flag("failure"))
    if kind and not state.route(YES):
        fields.add_problem("needs on_yes or next")
    if kind == LEARNING:
        return _with_learning_settings(state, fields.section("learning"))
    state = state.replace(timeout=fields.number("timeout", DEFAULT_TIMEOUT), passes=fields.text_mapping("with"))
    if kind == PROMPT:
        return _with_prompt_settings(state, fields)
    return state


def _parse_kind(fields: Fields) -> str | None:
    declared = (fields.text("action_type") or fields.text("type")).lower()
    if declared and declared not in (*_KIND_BY_ACTION_TYPE, LEARNING, TERMINAL, SUB_LOOP):
        fields.add_problem(f"the type {declared!r} is not supported")
    if fields.flag("terminal") or declared == TERMINAL:
        return TERMINAL
    if declared == LEARNING or fields.get("learning"):
        return LEARNING
    if fields.text("loop"):
        return SUB_LOOP
    action = fields.text("action")
    if not action:
        return None
    if declared in _KIND_BY_ACTION_TYPE:
        return _KIND_BY_ACTION_TYPE[declared]
    if re.match(_SLASH_COMMAND, action):
        return PROMPT
    return SHELL


def _parse_routes(fields: Fields) -> dict[str, str]:
    routes = {}
    for key in ROUTE_KEYS:
        if destination := fields.text(key):
            routes[key] = destination
    return routes


def _parse_output(fields: Fields) -> dict[str, str]:
    if isinstance(fields.get("output"), str):
        return {"output": fields.text("output")}
    return fields.text_mapping("output")


def _with_prompt_settings(state: State, fields: Fields) -> State:
    return state.replace(
        schema=read_schema(fields),
        tools=fields.text_list("tools"),
        allowed_tools=fields.text_list("allowed_tools"),
        max_turns=max(int(fields.number("max_turns", DEFAULT_MAX_TURNS)), 1),
        max_cost=fields.number("max_cost", DEFAULT_MAX_COST),
    )


def _with_learning_settings(state: State, fields: Fields) -> State:
    fields.allow_only(_LEARNING_KEYS)
    targets = fields.text_list("targets")
    has_targets = targets is not None
    has_csv = fields.get("targets_csv") is not None
    if has_targets == has_csv:
        fields.add_problem("needs either targets or targets_csv")
    max_retries = fields.text("max_retries_expr") or fields.text("max_retries") or DEFAULT_MAX_RETRIES
    if not max_retries.isdecimal() and not template.references(max_retries):
        fields.add_problem(f"max_retries is {max_retries!r}, and must be a whole number")
    if not has_targets:
        targets = fields.text_list("targets_csv", split_at_commas=False)
    return state.replace(targets=targets, is_csv=not has_targets, max_retries=max_retries)
