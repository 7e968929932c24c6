"""A few lines on what the registry holds, for the start of a conversation."""

from __future__ import annotations

from apiproof.gate.wording import TAG
from apiproof.project.project import Project
from apiproof.registry.evidence import BEST_FIRST, registry_of
from apiproof.registry.state import state_of
from apiproof.support.text import count, fitting, one_line

_TARGETS_LIMIT = 400  # characters in one line
_LINE_OVERHEAD = 45  # for the state's name before the targets, and the count of the rest after them


def inventory(project: Project, room: int) -> str:
    records = registry_of(project).all()
    if not records:
        return ""
    targets_by_state: dict[str, list[str]] = {}
    for record in records:
        targets_by_state.setdefault(state_of(record, project).name, []).append(one_line(record.target, 60))
    heading = f'{TAG} This project has {count(len(records), "record")}. Read one with: apiproof check "TARGET"'
    room_per_line = (room - len(heading)) // len(BEST_FIRST)
    room_for_targets = min(room_per_line - _LINE_OVERHEAD, _TARGETS_LIMIT)
    lines = [heading]
    for state in BEST_FIRST:
        if state in targets_by_state:
            lines.append(f"{state.capitalize()}: {_target_list(targets_by_state[state], room_for_targets)}")
    return "\n".join(lines)


def _target_list(targets: list[str], room: int) -> str:
    shown = fitting((f"{target};" for target in targets), room)
    left_out = len(targets) - len(shown)
    if not left_out:
        return " ".join(shown).removesuffix(";")
    if not shown:
        return f"{left_out} in: apiproof list"
    return f"{' '.join(shown)} {left_out} more in: apiproof list"
