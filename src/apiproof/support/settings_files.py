"""An installer's settings. Unlike a hint, one that is broken is an error: ignoring it could mean another index."""

from __future__ import annotations

import os
import sys
from typing import Any

import yaml

from apiproof.support import files
from apiproof.support.documents import table
from apiproof.support.errors import Undecided

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_LIMIT = 64 * files.MB


def read_text(path: str) -> str:
    """Empty if there is no such file."""
    if not os.path.isfile(path):
        return ""
    return files.plain(files.read_named(path, _LIMIT))


def read_toml(path: str) -> dict[str, Any]:
    return parse_toml(read_text(path), path)


def parse_toml(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):  # the parser's words may quote a password
        raise Undecided(f"{name} is not valid TOML, so it is not known where packages come from") from None


def read_yaml(path: str) -> dict[str, Any]:
    try:
        return table(yaml.safe_load(read_text(path)))
    except (yaml.YAMLError, ValueError, RecursionError):
        raise Undecided(f"{path} is not valid YAML, so it is not known where packages come from") from None


def user_config_folder() -> str:
    return os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")


def is_on(value: object) -> bool:
    """For a switch from a file or a variable."""
    return str(value).lower() in ("true", "1", "yes", "on")
