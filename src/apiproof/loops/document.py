"""Typed values from the YAML of a loop or a scenario, where every scalar is read as text."""

from __future__ import annotations

import builtins
import json
from collections.abc import Collection, Mapping
from typing import Any

from apiproof.project import config
from apiproof.support import files, markdown
from apiproof.support.errors import Undecided

SIZE_LIMIT = files.MB
_INSTEAD = {"on_success": "on_yes", "on_failure": "on_no", "max_iterations": "max_steps", "input_key": "context"}
_LITTLE_LOOPS = """
agent backoff category circuit context_passthrough default_timeout evaluate fragment fragments from import input_key
labels llm maintain max_iterations max_retries model on_cannot_judge on_failure on_handoff on_maintain on_max_steps
on_partial on_rate_limit_exhausted on_retry_exhausted on_success on_timeout parameters params route scope session_mode
singleton timeout visibility worktree
"""
_NOT_TEXT = "minItems maxItems minLength maxLength minimum maximum multipleOf uniqueItems additionalProperties"


def read(path: str) -> dict[str, Any]:
    text = files.read_text(path, SIZE_LIMIT)
    if text is None:
        raise Undecided("does not exist")
    return markdown.read_yaml(text)


class Fields:
    """Notes each problem and goes on, so that one run of `validate` names them all."""

    def __init__(self, fields: object, place: str, problems: builtins.list[str]) -> None:
        self._place, self._problems = place, problems
        if not isinstance(fields, dict | None):
            self.problem("must be `key: value` lines")
        pairs = fields.items() if isinstance(fields, dict) else ()
        self._fields = {str(key).strip().lower().replace("-", "_"): value for key, value in pairs}

    def problem(self, text: str) -> None:
        if self._place + text not in self._problems:
            self._problems.append(self._place + text)

    def only(self, keys: Collection[str], others: Mapping[str, Collection[str]] | None = None) -> None:
        for key in (key for key in self._fields if key not in keys):
            if kinds := [kind for kind, own in (others or {}).items() if key in own]:
                self.problem(f"{key} belongs to a {kinds[0]} state")
            elif key in _LITTLE_LOOPS.split():
                instead = f": use {_INSTEAD[key]}" if key in _INSTEAD else ""
                self.problem(f"{key} is a little-loops key that is not supported{instead}")
            else:
                self.problem(f"{key} is an unknown key, and is not supported")

    def get(self, key: str) -> Any:
        return self._fields.get(key)

    def text(self, key: str, *, is_required: bool = False) -> str:
        value = self._of(key, str, "one value", is_required)
        return "" if value is None else str(value).strip()

    def flag(self, key: str) -> bool:
        word = self.text(key).lower()
        try:
            return config.flag({"yes": "true", "no": "false", "": "false"}.get(word, word))
        except ValueError as wanted:
            self.problem(f"{key} must be {wanted}")
            return False

    def number(self, key: str, default: float) -> float:
        try:
            if 0 < (value := float(self.text(key) or default)) < 10**7:
                return value
        except ValueError:
            pass
        self.problem(f"{key} must be a number above 0")
        return default

    def list(self, key: str, *, split: bool = True) -> builtins.list[str] | None:
        value = self.get(key)
        if isinstance(value, str):
            return [item.strip() for item in (value.split(",") if split else [value]) if item.strip()]
        if value is None or (isinstance(value, list) and all(isinstance(item, str) for item in value)):
            return value
        self.problem(f"{key} must be a list of texts")
        return []

    def mapping(self, key: str, *, is_required: bool = False) -> dict[str, Any]:
        found = self._of(key, dict, "`key: value` lines", is_required) or {}
        return {str(name): value for name, value in found.items()}

    def texts(self, key: str) -> dict[str, str]:
        """A list stands for its JSON, which is how lists are handed on."""
        values = self.mapping(key).items()
        return {
            name: it if isinstance(it, str) else "" if it is None else json.dumps(it, default=str)
            for name, it in values
        }

    def inner(self, key: str) -> Fields:
        return Fields(self.get(key), f"{self._place}{key}: ", self._problems)

    def _of(self, key: str, kind: type, wanted: str, is_required: bool) -> Any:
        value = self.get(key)
        if is_required and not value:
            self.problem(f"the required key {key} is missing")
        elif value is not None and not isinstance(value, kind):
            self.problem(f"{key} must be {wanted}")
            return None
        return value


def typed_schema(schema: dict[str, Any], fields: Fields) -> dict[str, Any]:
    if schema and schema.get("type") != "object":
        fields.problem("schema must have `type: object`")
    if _is_a_schema(schema):
        return dict(_schema(schema))
    fields.problem("schema is not a JSON Schema: each property needs `{type: …}`, and required and enum are lists")
    return {}


def _is_a_schema(part: object) -> bool:
    if not isinstance(part, dict) or not all(isinstance(part.get(key, []), list) for key in ("required", "enum")):
        return False
    properties = part.get("properties", {})
    return isinstance(properties, dict) and all(
        map(_is_a_schema, [*properties.values(), *filter(None, [part.get("items")])])
    )


def _schema(part: Any) -> Any:
    if isinstance(part, list):
        return list(map(_schema, part))
    if not isinstance(part, dict):
        return part if isinstance(part, str | None) else str(part)
    found = {
        str(key): _literal(it) if key in _NOT_TEXT.split() and isinstance(it, str) else _schema(it)
        for key, it in part.items()
    }
    return {**found, "enum": [typed(it, part) for it in part["enum"]]} if isinstance(part.get("enum"), list) else found


def typed(value: Any, schema: Any) -> Any:
    """The value with numbers and truth values where the schema wants them."""
    schema = schema if isinstance(schema, dict) else {}
    if isinstance(value, dict):
        return {key: typed(inner, (schema.get("properties") or {}).get(key)) for key, inner in value.items()}
    if isinstance(value, list):
        return [typed(inner, schema.get("items")) for inner in value]
    return (
        _literal(value) if isinstance(value, str) and schema.get("type") in ("boolean", "integer", "number") else value
    )


def _literal(text: str) -> Any:
    try:
        return json.loads(text.lower())
    except ValueError:
        return text
