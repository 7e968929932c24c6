"""Settings that were meant for apiproof and are not read: a misspelt key, a misplaced one, a misplaced file.

The file is shared with other tools, so outside our own sections a key must look much like one of ours to count.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from difflib import get_close_matches

from apiproof.project import config
from apiproof.project.config import KEYS, letters
from apiproof.project.root import CONFIG, HOME, configured_root
from apiproof.support import files
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SECTIONS = tuple(dict.fromkeys(key.rpartition(".")[0] for key in KEYS))
_KEY_BY_NAME = {letters(key.rpartition(".")[2]): key for key in (*KEYS, *_SECTIONS)}
_LEAST_SIMILARITY = 0.75
_DEEPEST = 5
_WRONG_FILES = ("ll-config.json", ".claude/ll-config.json", f"{HOME}/config.json", f"{HOME}/ll_config.json")


class Slip(Struct):
    written: str  # as dotted keys
    meant: str | None  # None if it is like no key of ours


def slips_in(document: dict[str, Any]) -> list[Slip]:
    """The keys that seem meant for us, and whatever else in our own sections nothing reads."""
    return list(_slips(document, ""))


def misplaced_file(root: str) -> str | None:
    """A file with our settings in it, in a project that has none where we look."""
    if os.path.exists(f"{configured_root(root)}/{CONFIG}"):
        return None
    for name in _WRONG_FILES:
        text = files.peek(f"{root}/{name}", config.SIZE_LIMIT)
        settings = config.from_text(text)
        if not settings.problem and settings != config.Config():
            return name
    return None


def _slips(section: dict[str, Any], place: str) -> Iterator[Slip]:
    key_by_word = _keys_read(section, place)
    for word, value in section.items():
        written = f"{place}.{word}" if place else word
        if word in key_by_word:
            if key_by_word[word] in _SECTIONS and isinstance(value, dict):
                yield from _slips(value, key_by_word[word])
        elif _is_comment(word):
            continue
        elif place:
            yield Slip(written, _meant_in_our_section(word, value))
        elif (meant := _most_alike(word)) and _suits(meant, value):
            yield Slip(written, meant)
        else:
            yield from _our_sections_within(value, written)


def _keys_read(section: dict[str, Any], place: str) -> dict[str, str]:
    """Our keys that belong in this section, by the section's own spelling of each."""
    key_by_word = {}
    for key in (*KEYS, *config.KEYS_FOR_PEOPLE, *_SECTIONS):
        parent, _, word = key.rpartition(".")
        if parent == place:
            key_by_word[config.spelling_in(section, word)] = key
    return key_by_word


def _is_comment(word: str) -> bool:
    return word.startswith(("$", "_", "/", "#"))


def _meant_in_our_section(word: str, value: object) -> str | None:
    if meant := _most_alike(word):
        return meant
    if value == config.BLOCK:
        return config.MODE_KEY
    if isinstance(value, dict) and "mode" in value:
        return config.MODE_KEY.rpartition(".")[0]
    return None


def _most_alike(word: str) -> str | None:
    name = letters(word.rpartition(".")[2])
    matches = get_close_matches(name, _KEY_BY_NAME, 1, _LEAST_SIMILARITY)
    return _KEY_BY_NAME[matches[0]] if matches else None


def _suits(key: str, value: object) -> bool:
    """Whether the value could be ours. Another tool's `"mode": "quick"` or `"environment": "staging"` could not."""
    if key in _SECTIONS:
        return isinstance(value, dict) and any(letters(word) in _KEY_BY_NAME for word in value)
    if key == "apiproof.environment":
        return isinstance(value, str) and ("env" in value or "/" in value)
    if key == "apiproof.baseline":
        return isinstance(value, list)
    try:
        return bool(KEYS[key](value) != getattr(config.Config, key.rpartition(".")[2]))
    except ValueError:
        return False


def _our_sections_within(value: object, place: str) -> Iterator[Slip]:
    """A brace in the wrong place puts a whole section of ours into another tool's."""
    if not isinstance(value, dict) or place.count(".") >= _DEEPEST:
        return
    for word, inner in value.items():
        key = _KEY_BY_NAME.get(letters(word), "")
        if key in _SECTIONS and _suits(key, inner):
            yield Slip(f"{place}.{word}", key)
        else:
            yield from _our_sections_within(inner, f"{place}.{word}")
