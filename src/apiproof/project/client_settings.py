"""The project's settings for Claude Code, as far as they bear on apiproof."""

from __future__ import annotations

from apiproof.support.cache import Inputs
from apiproof.support.documents import at, read_json, string
from apiproof.support.struct import Struct

SHARED = ".claude/settings.json"
LOCAL = ".claude/settings.local.json"


class Setting(Struct):
    file: str
    value: object


def setting(root: str, *keys: str) -> Setting | None:
    """From the file that counts, if both set it."""
    for file in (LOCAL, SHARED):
        value = at(read_json(Inputs(), f"{root}/{file}"), *keys)
        if value is not None:
            return Setting(file, value)
    return None


def mode_override(root: str) -> Setting | None:
    override = setting(root, "env", "APIPROOF_MODE")
    if override is None:
        return None
    return override.replace(value=string(override.value).strip().lower())
