"""Reads `.ll/ll-config.json`. The gate needs it before any library is installed, so this uses none."""

from __future__ import annotations

import json
import os

from apiproof.project.root import CONFIG, configured_root
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

OFF, WARN, BLOCK = MODES = ("off", "warn", "block")
MODE_KEY = "learning_tests.discoverability.mode"
SIZE_LIMIT = files.MB
_LONGEST_QUOTE = 60


class Config(Struct):
    enabled: bool = True
    mode: str = WARN
    skip_packages: tuple[str, ...] = ()
    stale_after_days: float = 30
    version_aware_staleness: bool = True
    version_match_backstop_multiplier: float = 12
    scan_dirs: tuple[str, ...] = ()
    release_gate: str = WARN
    auto_prove: bool = True
    environment: str = ""
    baseline: tuple[str, ...] = ()
    require_receipt: bool = False
    check_names: bool = True
    lesson_trust: tuple[tuple[str, float], ...] = ()
    require_signed_lessons: bool = False
    problem: str | None = None  # why the file cannot be read; the rest are then defaults, and the mode a guess

    @property
    def is_active(self) -> bool:
        return self.enabled and self.mode != OFF


# Each of these converts a setting, or raises a ValueError that says what the setting must be.


def parse_flag(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "false", "1", "0"):
        raise ValueError("true or false")
    return word in ("true", "1")


def _mode(value: object) -> str:
    word = str(value).strip().lower()
    if word not in MODES:
        raise ValueError('"off", "warn" or "block"')
    return word


def _amount(value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = None
    if number is None or not 0 <= number < float("inf"):
        raise ValueError("a number, 0 or more")
    return number


def _path(value: object) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise ValueError("a path")
    return value.strip().replace("\\", "/")


def _names(value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        value = value.split(",")
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise ValueError("a list of strings")
    return tuple(name.strip() for name in value if name.strip())


def _paths(value: object) -> tuple[str, ...]:
    return tuple(_path(name) for name in _names(value))


def _shares(value: object) -> tuple[tuple[str, float], ...]:
    if not isinstance(value, dict) or any(_amount(share) > 1 for share in value.values()):
        raise ValueError("an object of numbers from 0 to 1")
    return tuple((name, _amount(share)) for name, share in value.items())


# Each key's last word is its field in Config.
KEYS: dict[str, Callable[[object], object]] = {
    "learning_tests.enabled": parse_flag,
    MODE_KEY: _mode,
    "learning_tests.discoverability.skip_packages": _names,
    "learning_tests.stale_after_days": _amount,
    "learning_tests.version_aware_staleness": parse_flag,
    "learning_tests.version_match_backstop_multiplier": _amount,
    "learning_tests.scan_dirs": _paths,
    "learning_tests.release_gate": _mode,
    "learning_tests.auto_prove": parse_flag,
    "apiproof.environment": _path,
    "apiproof.baseline": _names,
    "apiproof.require_receipt": parse_flag,
    "apiproof.check_names": parse_flag,
    "apiproof.lesson_trust": _shares,
    "apiproof.require_signed_lessons": parse_flag,
}
KEYS_FOR_PEOPLE = ("apiproof.skip_reasons",)  # written by apiproof, and no part of Config


def load(root: str) -> Config:
    """Never fails: a file that cannot be read gives a config with a `problem`."""
    path = f"{configured_root(root)}/{CONFIG}"
    try:
        config = from_text(files.read_text(path, SIZE_LIMIT))
    except Undecided as error:
        config = _guess_from_unreadable(files.peek(path), f"{CONFIG} {error}")
    return _with_mode_from_environment(config)


def from_text(text: str | None) -> Config:
    """What a file with this text, or no file, sets."""
    is_switched_off = False
    try:
        document = _parse(text)
        is_switched_off = str(_value_at(document, "learning_tests.enabled")).lower() == "false"
        return from_document(document)
    except Undecided as error:
        if is_switched_off:  # a slip elsewhere in the file does not switch the gate back on
            return Config(enabled=False, problem=str(error))
        return _guess_from_unreadable(text or "", str(error))


def from_document(document: dict[str, Any]) -> Config:
    fields: dict[str, Any] = {}
    for key, convert in KEYS.items():
        value = _value_at(document, key)
        if value is None:
            continue
        try:
            fields[key.rpartition(".")[2]] = convert(value)
        except ValueError as wanted:
            raise Undecided(f"{CONFIG}: {key} is {_quote(value)}, and must be {wanted}") from None
    return Config(**fields)


def read(root: str) -> tuple[files.Saved, dict[str, Any]]:
    """The file as it was saved, and the JSON object in it."""
    try:
        data = files.read_bytes(f"{configured_root(root)}/{CONFIG}", SIZE_LIMIT)
    except Undecided as error:
        raise Undecided(f"{CONFIG} {error}") from None
    if data is None:
        return files.Saved(b""), {}
    saved = files.Saved(data)
    return saved, _parse(saved.text)


def mode_asked_for(root: str) -> str | None:
    """The mode that a readable file sets, whatever APIPROOF_MODE says."""
    mode = _value_at(read(root)[1], MODE_KEY)
    return None if mode is None else _mode(mode)


def spelling_in(section: dict[str, Any], word: str) -> str:
    """The section's own spelling of a key: `Mode` or `skip-packages` will do."""
    if word in section:
        return word
    for key in section:
        if letters(key) == letters(word):
            return key
    return word


def _guess_from_unreadable(text: str, problem: str) -> Config:
    """A mistake in the file must not turn blocking off."""
    mode = BLOCK if '"block"' in text.lower() else WARN
    return Config(mode=mode, problem=problem)


def _with_mode_from_environment(config: Config) -> Config:
    mode = os.environ.get("APIPROOF_MODE", "").strip().lower()
    if not mode or not config.enabled:
        return config
    if mode not in MODES:
        return config.replace(problem=f"APIPROOF_MODE is {_quote(mode)}, and must be off, warn or block")
    return config.replace(mode=mode)


def _parse(text: str | None) -> dict[str, Any]:
    if text is None:
        return {}
    try:
        document = json.loads(text, object_pairs_hook=_without_conflicts)
    except json.JSONDecodeError as error:
        raise Undecided(f"{CONFIG} is not valid JSON: line {error.lineno}, column {error.colno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise Undecided(f"{CONFIG} is nested too deeply, or holds too long a number") from None
    except Undecided as error:
        raise Undecided(f"{CONFIG} {error}") from None
    if not isinstance(document, dict):
        raise Undecided(f"{CONFIG} must hold a JSON object")
    return document


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """As in any JSON reader the last of two equal keys wins, except that ours must not be in doubt."""
    section = dict(pairs)
    for word, value in pairs:
        is_overridden = section[word] is not value and section[word] != value  # NaN is not equal to itself
        if is_overridden and any(word in key.split(".") for key in KEYS):
            raise Undecided(f"sets {_quote(word)} twice")
    return section


def _value_at(document: dict[str, Any], key: str) -> Any:
    value: Any = document
    words = key.split(".")
    for depth, word in enumerate(words):
        if value is None:
            return None
        if not isinstance(value, dict):
            section = ".".join(words[:depth])
            raise Undecided(f"{CONFIG}: {section} is {_quote(value)}, and must be an object")
        value = value.get(spelling_in(value, word))
    return value


def letters(key: str) -> str:
    return "".join(filter(str.isalnum, key.lower()))


def _quote(value: object) -> str:
    return one_line(json.dumps(value, ensure_ascii=False), _LONGEST_QUOTE)
