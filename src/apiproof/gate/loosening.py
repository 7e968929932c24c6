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


def _less(old: Any, new: Any) -> bool:
    return bool(new < old)


def _more(old: Any, new: Any) -> bool:
    return bool(new > old)


def _milder(old: str, new: str) -> bool:
    return MODES.index(new) < MODES.index(old)


_IS_LOOSER: dict[str, Callable[[Any, Any], bool]] = {
    "enabled": _less,
    "mode": _milder,
    "stale_after_days": _more,
    "version_aware_staleness": _less,
    "version_match_backstop_multiplier": _more,
    "scan_dirs": lambda old, new: bool(new) and not (old and set(old) <= set(new)),
    "release_gate": _milder,
    "require_receipt": _less,
    "check_names": _less,
}
_WAIVERS = ("skip_packages", "baseline")


def loosenings(old: Config, new: Config) -> list[str]:
    """One phrase for each. A baseline that comes with a stricter mode, as from `init`, loosens nothing."""
    if new.problem and not old.problem:
        return ["it can no longer be read"]
    if not old.is_active or old.problem:
        return []
    found = []
    for field in (key.rpartition(".")[2] for key in KEYS):
        before, after = getattr(old, field), getattr(new, field)
        if field in _IS_LOOSER and _IS_LOOSER[field](before, after):
            found.append(f"{field} went from {_shown(before)} to {_shown(after)}")
        elif field in _WAIVERS and not (field == "baseline" and _milder(new.mode, old.mode)):
            had = set(map(canonical, before))
            found += [f"{field} gained {_shown(name)}" for name in after if canonical(name) not in had]
    return found


def _shown(value: object) -> str:
    return one_line(f"{value:g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False), 80)
