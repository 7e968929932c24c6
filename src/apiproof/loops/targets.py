"""The targets of a learning state, read from its list, its commas or its JSON."""

from __future__ import annotations

import json

from apiproof.loops import template
from apiproof.loops.definition import State
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_TARGETS = 200
_TEXT_LIMIT = 1000  # characters in a target or a claim


class Targets:
    """Claims by target. Targets that differ only in letter case are one, under the first spelling."""

    def __init__(self) -> None:
        self.to_prove: dict[str, list[str]] = {}
        self.to_assume: dict[str, list[str]] = {}
        self._spellings: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._spellings)

    def add(self, entry: object) -> None:
        """An entry is a name, or a mapping with `target` and perhaps `claim` and `testable`."""
        fields = entry if isinstance(entry, dict) else {"target": entry}
        target = one_line(str(fields.get("target") or ""), _TEXT_LIMIT)
        claim = one_line(str(fields.get("claim") or ""), _TEXT_LIMIT)
        if not target:
            if isinstance(entry, dict):
                raise Undecided("an entry in its list of targets has no `target`")
            return
        target = self._spellings.setdefault(target.casefold(), target)
        if not claim:
            self.to_prove.setdefault(target, [])
        elif fields.get("testable") is False:
            self.to_assume.setdefault(target, []).append(claim)
        else:
            self.to_prove.setdefault(target, []).append(claim)


def targets_of(state: State, scope: dict[str, Any]) -> Targets:
    texts = [template.fill(text, scope) for text in state.targets or ()]
    targets = Targets()
    for text in texts:
        if state.is_csv:
            for entry in _split(text):
                targets.add(entry)
        else:
            targets.add(text)
    # A value that is empty by mistake must not open a gate.
    if not targets and not all(_is_json_list(text) for text in texts):
        raise Undecided("it was given no target. To say that there are none, give []")
    if len(targets) > MAX_TARGETS:
        raise Undecided(f"it is over the limit of {MAX_TARGETS} targets")
    return targets


def _is_json_list(text: str) -> bool:
    return text.lstrip().startswith("[")


def _split(text: str) -> list[Any]:
    if not _is_json_list(text):
        return text.replace("\n", ",").split(",")
    try:
        return list(json.loads(text))
    except (ValueError, RecursionError):
        raise Undecided("its targets start with [ and are not a JSON list") from None
