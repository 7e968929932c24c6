"""Typed values from the YAML of a loop or a scenario, where every scalar is read as text."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from typing import Any

from apiproof.project import config
from apiproof.support import files, markdown
from apiproof.support.errors import Undecided

SIZE_LIMIT = files.MB
_NUMBER_LIMIT = 10**7
_FLAG_SPELLINGS = {"yes": "true", "no": "false", "": "false"}
_LITTLE_LOOPS_KEYS = """
agent backoff category circuit context_passthrough default_timeout evaluate fragment fragments from import input_key
labels llm maintain max_iterations max_retries model on_cannot_judge on_failure on_handoff on_maintain on_max_steps
on_partial on_rate_limit_exhausted on_retry_exhausted on_success on_timeout parameters params route scope session_mode
singleton timeout visibility worktree
"""
_OUR_KEY_FOR = {"on_success": "on_yes", "on_failure": "on_no", "max_iterations": "max_steps", "input_key": "context"}


def read(path: str) -> dict[str, Any]:
    text = files.read_text(path, SIZE_LIMIT)
    if text is None:
        raise Undecided("does not exist")
    return markdown.read_yaml(text)


class Fields:
    """One YAML mapping. It notes each problem and goes on, so that one run of `validate` names them all."""

    def __init__(self, mapping: object, prefix: str, problems: list[str]) -> None:
        self._prefix = prefix
        self._problems = problems
        self._values: dict[str, Any] = {}
        if isinstance(mapping, dict):
            self._values = {_normalized(key): value for key, value in mapping.items()}
        elif mapping is not None:
            self.add_problem("must be `key: value` lines")

    def add_problem(self, text: str) -> None:
        problem = self._prefix + text
        if problem not in self._problems:
            self._problems.append(problem)

    def allow_only(self, keys: Collection[str], keys_by_kind: Mapping[str, Collection[str]] | None = None) -> None:
        """With `keys_by_kind`, a key of another kind of state is reported as such."""
        for key in self._values:
            if key not in keys:
                self.add_problem(_why_not_allowed(key, keys_by_kind or {}))

    def get(self, key: str) -> Any:
        return self._values.get(key)

    def text(self, key: str, *, is_required: bool = False) -> str:
        value = self._of_type(key, str, "one value", is_required)
        if value is None:
            return ""
        return str(value).strip()

    def flag(self, key: str) -> bool:
        word = self.text(key).lower()
        try:
            return config.parse_flag(_FLAG_SPELLINGS.get(word, word))
        except ValueError as expected:
            self.add_problem(f"{key} must be {expected}")
            return False

    def number(self, key: str, default: float) -> float:
        try:
            number = float(self.text(key) or default)
        except ValueError:
            number = None
        if number is not None and 0 < number < _NUMBER_LIMIT:
            return number
        self.add_problem(f"{key} must be a number above 0")
        return default

    def text_list(self, key: str, *, split_at_commas: bool = True) -> list[str] | None:
        """None if the key is absent."""
        value = self.get(key)
        if value is None:
            return None
        if isinstance(value, str):
            items = value.split(",") if split_at_commas else [value]
            return [item.strip() for item in items if item.strip()]
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return value
        self.add_problem(f"{key} must be a list of texts")
        return []

    def mapping(self, key: str, *, is_required: bool = False) -> dict[str, Any]:
        mapping = self._of_type(key, dict, "`key: value` lines", is_required) or {}
        return {str(name): value for name, value in mapping.items()}

    def text_mapping(self, key: str) -> dict[str, str]:
        return as_text_mapping(self.mapping(key))

    def section(self, key: str) -> Fields:
        return Fields(self.get(key), f"{self._prefix}{key}: ", self._problems)

    def _of_type(self, key: str, expected_type: type, description: str, is_required: bool) -> Any:
        value = self.get(key)
        if is_required and not value:
            self.add_problem(f"the required key {key} is missing")
        elif value is not None and not isinstance(value, expected_type):
            self.add_problem(f"{key} must be {description}")
            return None
        return value


def as_text_mapping(mapping: object) -> dict[str, str]:
    """Empty for anything but a mapping. A list or mapping inside becomes its JSON, which is how those are handed on."""
    if not isinstance(mapping, dict):
        return {}
    return {str(name): _as_text(value) for name, value in mapping.items()}


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    return json.dumps(value, default=str)


def _normalized(key: object) -> str:
    return str(key).strip().lower().replace("-", "_")


def _why_not_allowed(key: str, keys_by_kind: Mapping[str, Collection[str]]) -> str:
    for kind, keys in keys_by_kind.items():
        if key in keys:
            return f"{key} belongs to a {kind} state"
    if key not in _LITTLE_LOOPS_KEYS.split():
        return f"{key} is an unknown key, and is not supported"
    problem = f"{key} is a little-loops key that is not supported"
    if key in _OUR_KEY_FOR:
        problem += f": use {_OUR_KEY_FOR[key]}"
    return problem
