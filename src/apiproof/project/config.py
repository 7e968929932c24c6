"""Reads `.ll/ll-config.json`. The gate needs it before any library is installed, so this uses none."""

from __future__ import annotations

import json
import os

from apiproof.project.root import CONFIG
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

OFF, WARN, BLOCK = MODES = ("off", "warn", "block")
SIZE_LIMIT = files.MB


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
    problem: str | None = None  # why the file cannot be read; the rest are then defaults, and the mode a guess

    @property
    def is_active(self) -> bool:
        return self.enabled and self.mode != OFF


def flag(value: object) -> bool:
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
        number = -1
    if not 0 <= number < float("inf"):
        raise ValueError("a number, 0 or more")
    return number


def _path(value: object) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise ValueError("a path")
    return value.strip().replace("\\", "/")


def _names(value: object) -> tuple[str, ...]:
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ValueError("a list of strings")
    return tuple(item.strip() for item in items if item.strip())


def _paths(value: object) -> tuple[str, ...]:
    return tuple(map(_path, _names(value)))


def _shares(value: object) -> tuple[tuple[str, float], ...]:
    if not isinstance(value, dict) or any(_amount(share) > 1 for share in value.values()):
        raise ValueError("an object of numbers from 0 to 1")
    return tuple((name, _amount(share)) for name, share in value.items())


# Each key's last word is its field in Config.
KEYS: dict[str, Callable[[object], object]] = {
    "learning_tests.enabled": flag,
    "learning_tests.discoverability.mode": _mode,
    "learning_tests.discoverability.skip_packages": _names,
    "learning_tests.stale_after_days": _amount,
    "learning_tests.version_aware_staleness": flag,
    "learning_tests.version_match_backstop_multiplier": _amount,
    "learning_tests.scan_dirs": _paths,
    "learning_tests.release_gate": _mode,
    "learning_tests.auto_prove": flag,
    "apiproof.environment": _path,
    "apiproof.baseline": _names,
    "apiproof.require_receipt": flag,
    "apiproof.check_names": flag,
    "apiproof.lesson_trust": _shares,
}
_NOT_FOR_THE_GATE = ("apiproof.skip_reasons",)


def load(root: str) -> Config:
    try:
        return overridden(from_text(files.read_text(f"{root}/{CONFIG}", SIZE_LIMIT)))
    except Undecided as error:
        return overridden(_unreadable(files.peek(f"{root}/{CONFIG}"), f"{CONFIG} {error}"))


def from_text(text: str | None) -> Config:
    """What a file with this text, or no file, sets."""
    try:
        document = _parse(text)
        if str(value_at(document, "learning_tests.enabled")).lower() == "false":
            return _switched_off(document)
        return from_document(document)
    except Undecided as error:
        return _unreadable(text or "", str(error))


def _unreadable(text: str, problem: str) -> Config:
    return Config(mode=BLOCK if '"block"' in text.lower() else WARN, problem=problem)


def overridden(config: Config) -> Config:
    override = os.environ.get("APIPROOF_MODE", "").strip().lower() if config.enabled else ""
    if override in MODES:
        return config.replace(mode=override)
    if override:
        return config.replace(problem=f"APIPROOF_MODE is {_shown(override)}, and must be off, warn or block")
    return config


def _switched_off(document: dict[str, Any]) -> Config:
    """A slip elsewhere in the file does not switch the gate back on."""
    try:
        return from_document(document)
    except Undecided as error:
        return Config(enabled=False, problem=str(error))


def read(root: str) -> tuple[files.Saved, dict[str, Any]]:
    try:
        data = files.read_bytes(f"{root}/{CONFIG}", SIZE_LIMIT)
    except Undecided as error:
        raise Undecided(f"{CONFIG} {error}") from None
    saved = files.Saved(data or b"")
    return saved, _parse(None if data is None else saved.text)


def _parse(text: str | None) -> dict[str, Any]:
    try:
        document = {} if text is None else json.loads(text, object_pairs_hook=_without_conflicts)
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
    for key, value in pairs:
        if section[key] is not value and section[key] != value and any(key in known.split(".") for known in KEYS):
            raise Undecided(f"sets {_shown(key)} twice")
    return section


def from_document(document: dict[str, Any]) -> Config:
    fields: dict[str, Any] = {}
    for key, convert in KEYS.items():
        value = value_at(document, key)
        try:
            if value is not None:
                fields[key.rpartition(".")[2]] = convert(value)
        except ValueError as wanted:
            raise Undecided(f"{CONFIG}: {key} is {_shown(value)}, and must be {wanted}") from None
    return Config(**fields)


def value_at(document: dict[str, Any], key: str) -> Any:
    value: Any = document
    words = key.split(".")
    for depth, word in enumerate(words):
        if value is None:
            return None
        if not isinstance(value, dict):
            raise Undecided(f"{CONFIG}: {'.'.join(words[:depth])} is {_shown(value)}, and must be an object")
        value = value.get(as_typed(value, word))
    return value


def unknown_keys(document: dict[str, Any]) -> list[str]:
    """Keys in our sections that nothing reads, which are mostly slips of the pen."""
    known = [*KEYS, *_NOT_FOR_THE_GATE]
    sections = dict.fromkeys(key.rpartition(".")[0] for key in known)
    present = (f"{section}.{key}" for section in sections for key in value_at(document, section) or ())
    return [key for key in present if _letters(key) not in map(_letters, [*known, *sections])]


def as_typed(section: dict[str, Any], word: str) -> str:
    """The section's own spelling of a key: `Mode` or `skip-packages` will do."""
    if word in section:
        return word
    return next((key for key in section if _letters(key) == _letters(word)), word)


def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, key.lower()))


def _shown(value: object) -> str:
    return one_line(json.dumps(value, ensure_ascii=False), 60)
