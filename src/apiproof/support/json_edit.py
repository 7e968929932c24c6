"""Sets one value in a JSON text, and leaves every other character as it was."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from apiproof.support.documents import strict_json
from apiproof.support.errors import Undecided

_SEPARATORS = re.compile(r"[\s,:]*")
_DEFAULT_INDENT = "  "


@dataclass(frozen=True)
class _Member:
    value: object
    start: int  # of the value, in the text
    end: int


def with_value(text: str, keys: Sequence[str], value: object) -> str:
    """Raises `Undecided`, with words that can follow the file's name, if the text has no place for the value."""
    if not text.strip():
        return json.dumps(_nested(keys, value), indent=_DEFAULT_INDENT) + "\n"
    strict = strict_json(text)
    _require_object(strict)
    brace = strict.index("{")
    for depth, key in enumerate(keys):
        inner_keys = keys[depth + 1 :]
        member = _members(strict, brace).get(key)
        if member is None:
            return _insert(text, strict, brace, key, _nested(inner_keys, value))
        if not inner_keys and member.value == value:
            break
        if not inner_keys or member.value is None:
            replacement = _format(_nested(inner_keys, value), text, _margin_at(text, member.start))
            return text[: member.start] + replacement + text[member.end :]
        if not isinstance(member.value, dict):
            raise Undecided(f"must have an object as {key}")
        brace = member.start
    return text


def _require_object(text: str) -> None:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise Undecided(f"is not valid JSON: line {error.lineno}, column {error.colno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise Undecided("is nested too deeply, or holds too long a number") from None
    if not isinstance(document, dict):
        raise Undecided("must hold a JSON object")


def _members(text: str, brace: int) -> dict[str, _Member]:
    """Of the object that opens there."""
    decoder = json.JSONDecoder()
    members = {}
    position = _next_token(text, brace + 1)
    while text[position] != "}":
        key, position = decoder.raw_decode(text, position)
        start = _next_token(text, position)
        value, end = decoder.raw_decode(text, start)
        members[key] = _Member(value, start, end)
        position = _next_token(text, end)
    return members


def _next_token(text: str, position: int) -> int:
    separators = _SEPARATORS.match(text, position)
    return separators.end() if separators else position


def _insert(text: str, strict: str, brace: int, key: str, value: object) -> str:
    """As the first member, so that no old line has to gain a comma."""
    before, after = text[: brace + 1], text[brace + 1 :]
    first = _next_token(strict, brace + 1)
    name = json.dumps(key)
    if strict[first] == "}":
        margin = _margin_at(text, brace)
        inner_margin = margin + indent_of(text)
        closing = "" if "\n" in text[brace:first] else f"\n{margin}"
        return f"{before}\n{inner_margin}{name}: {_format(value, text, inner_margin)}{closing}{after}"
    if "\n" not in text[brace:first]:
        return f"{before}{name}: {json.dumps(value)}, {after}"
    margin = _margin_at(text, first)
    return f"{before}\n{margin}{name}: {_format(value, text, margin)},{after}"


def _nested(keys: Sequence[str], value: object) -> object:
    for key in reversed(keys):
        value = {key: value}
    return value


def _format(value: object, text: str, margin: str) -> str:
    return json.dumps(value, indent=indent_of(text)).replace("\n", f"\n{margin}")


def _margin_at(text: str, position: int) -> str:
    line = text[:position].rpartition("\n")[2]
    return line.removesuffix(line.lstrip())


def indent_of(text: str) -> str:
    first_indent = re.search(r"^[ \t]+(?=\")", text, re.MULTILINE)
    return first_indent[0] if first_indent else _DEFAULT_INDENT
