"""Other tools' JSON and TOML files. They are hints, so one that is broken reads as empty."""

from __future__ import annotations

import json
import os
import re
import sys

from apiproof.support import libraries
from apiproof.support.errors import NotBuilt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from apiproof.support.cache import Inputs

_MOST_FOLDERS = 1000
_STRING = r'("(?:[^"\\\n]|\\.)*"?)'


def read_json(inputs: Inputs, path: str) -> dict[str, Any]:
    """Comments and trailing commas are allowed, as in tsconfig.json."""
    text = inputs.text(path)
    if not text:
        return {}
    found = _loads(text)
    if found is None:
        text = re.sub(_STRING + r"|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)", lambda match: match[1] or " ", text)
        found = _loads(re.sub(_STRING + r"|,(?=\s*[}\]])", lambda match: match[1] or "", text))
    return table(found)


def _loads(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def read_toml(inputs: Inputs, path: str) -> dict[str, Any]:
    text = inputs.text(path)
    if not text:
        return {}
    if sys.version_info >= (3, 11):
        import tomllib as tomli
    else:
        try:
            libraries.load()
        except NotBuilt:
            from apiproof.support.toml_outline import outline

            inputs.lasting = False
            return outline(text)
        import tomli
    try:
        return tomli.loads(text)
    except (ValueError, RecursionError):
        return {}


def expand(inputs: Inputs, home: str, pattern: str) -> list[str]:
    """The folders that a workspace pattern such as `libs/*` names. `**` goes three deep."""
    from fnmatch import fnmatchcase

    def below(folders: list[str], part: str) -> list[str]:
        paths = (
            f"{folder}/{name}"
            for folder in folders
            for name in inputs.names(folder)
            if fnmatchcase(name, part) and not name.startswith(".") and name != "node_modules"
        )
        return list(filter(os.path.isdir, paths))[:_MOST_FOLDERS]

    folders = [home]
    for part in pattern.split("/")[:20]:
        if part == "**":
            level = folders
            for _ in range(3):
                level = below(level, "*")
                folders = (folders + level)[:_MOST_FOLDERS]
        elif set(part) & set("*?["):
            folders = below(folders, part)
        else:
            folders = [os.path.normpath(os.path.join(folder, part)) for folder in folders]
    return folders


def at(document: object, *keys: str) -> object:
    for key in keys:
        document = table(document).get(key)
    return document


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def string(value: object) -> str:
    return value if isinstance(value, str) and "\0" not in value else ""


def strings(value: object) -> list[str]:
    return list(filter(None, map(string, value if isinstance(value, list) else [value])))
