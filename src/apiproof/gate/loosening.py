"""The ways in which one config lets through more than another."""

from __future__ import annotations

import json

from apiproof.packages.package import canonical
from apiproof.project.config import KEYS, MODES, Config
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _is_switched_off(old: bool, new: bool) -> bool:
    return old and not new


def _is_raised(old: float, new: float) -> bool:
    return new > old


def _is_milder(old: str, new: str) -> bool:
    return MODES.index(new) < MODES.index(old)


def _is_narrower(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """An empty list of folders stands for the whole project."""
    if not new:
        return False
    return not old or not set(old) <= set(new)


_IS_LOOSER: dict[str, Callable[[Any, Any], bool]] = {
    "enabled": _is_switched_off,
    "mode": _is_milder,
    "stale_after_days": _is_raised,
    "version_aware_staleness": _is_switched_off,
    "version_match_backstop_multiplier": _is_raised,
    "scan_dirs": _is_narrower,
    "release_gate": _is_milder,
    "require_receipt": _is_switched_off,
    "check_names": _is_switched_off,
    "require_signed_lessons": _is_switched_off,
}


def loosenings(old: Config, new: Config) -> list[str]:
    """One phrase for each, in the order of the config's keys."""
    if new.problem and not old.problem:
        return ["it can no longer be read"]
    if not old.is_active or old.problem:
        return []
    # `init --mode block` lists what the project already imports as its baseline. On balance that loosens nothing.
    has_stricter_mode = _is_milder(new.mode, old.mode)
    phrases = []
    for key in KEYS:
        field = key.rpartition(".")[2]
        before, after = getattr(old, field), getattr(new, field)
        if field in _IS_LOOSER and _IS_LOOSER[field](before, after):
            phrases.append(f"{field} went from {_as_text(before)} to {_as_text(after)}")
        elif field == "skip_packages" or (field == "baseline" and not has_stricter_mode):
            phrases += [f"{field} gained {_as_text(name)}" for name in _added_names(before, after)]
    return phrases


def _added_names(old: tuple[str, ...], new: tuple[str, ...]) -> list[str]:
    old_names = {canonical(name) for name in old}
    return [name for name in new if canonical(name) not in old_names]


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    return one_line(json.dumps(value, ensure_ascii=False), 80)
