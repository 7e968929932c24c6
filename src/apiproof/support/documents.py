"""Other tools' JSON and TOML files. They are hints, so one that is broken reads as empty."""

from __future__ import annotations

import json
import os
import re
import sys

from apiproof.support import libraries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from apiproof.support.cache import Inputs

_MOST_FOLDERS = 1000
_MOST_PATTERN_PARTS = 20
_DOUBLE_STAR_DEPTH = 3
# Each of the two patterns also matches strings, as group 1, so that nothing inside a string is touched.
_STRING = r'("(?:[^"\\\n]|\\.)*"?)'
_STRING_OR_COMMENT = _STRING + r"|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_STRING_OR_TRAILING_COMMA = _STRING + r"|,(?=\s*[}\]])"


def read_json(inputs: Inputs, path: str) -> dict[str, Any]:
    """Comments and trailing commas are allowed, as in tsconfig.json."""
    text = inputs.text(path)
    if not text:
        return {}
    document = _parse_json(text)
    if document is None:
        document = _parse_json(strict_json(text))
    return table(document)


def strict_json(text: str) -> str:
    """With blanks for comments and trailing commas, so that all else keeps its place."""
    for pattern in (_STRING_OR_COMMENT, _STRING_OR_TRAILING_COMMA):
        text = re.sub(pattern, lambda match: match[1] or re.sub(".", " ", match[0]), text)
    return text


def _parse_json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def read_toml(inputs: Inputs, path: str) -> dict[str, Any]:
    return parse_toml(inputs.text(path))


def parse_toml(text: str) -> dict[str, Any]:
    """On Python 3.10 this needs apiproof's libraries. Without them it raises `NotBuilt`, and nothing is cached."""
    if not text:
        return {}
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        libraries.load()
        import tomli as tomllib
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def expand(inputs: Inputs, home: str, pattern: str) -> list[str]:
    """The folders that a workspace pattern such as `libs/*` names. `**` goes three deep."""
    folders = [home]
    for part in pattern.split("/")[:_MOST_PATTERN_PARTS]:
        if part == "**":
            level = folders
            for _ in range(_DOUBLE_STAR_DEPTH):
                level = _matching_subfolders(inputs, level, "*")
                folders = (folders + level)[:_MOST_FOLDERS]
        elif any(wildcard in part for wildcard in "*?["):
            folders = _matching_subfolders(inputs, folders, part)
        else:
            folders = [os.path.normpath(os.path.join(folder, part)) for folder in folders]
    return folders


def _matching_subfolders(inputs: Inputs, parents: list[str], pattern: str) -> list[str]:
    from fnmatch import fnmatchcase

    subfolders = []
    for parent in parents:
        for name in inputs.names(parent):
            if name.startswith(".") or name == "node_modules":
                continue
            if fnmatchcase(name, pattern) and os.path.isdir(f"{parent}/{name}"):
                subfolders.append(f"{parent}/{name}")
    return subfolders[:_MOST_FOLDERS]


def at(document: object, *keys: str) -> object:
    """The value under these nested keys, or None."""
    for key in keys:
        document = table(document).get(key)
    return document


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[dict[str, Any]]:
    return [item for item in _as_list(value) if isinstance(item, dict)]


def string(value: object) -> str:
    """Empty if it is no string, or holds a NUL, which no path or argument may."""
    return value if isinstance(value, str) and "\0" not in value else ""


def strings(value: object) -> list[str]:
    return [item for item in _as_list(value) if string(item)]


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
