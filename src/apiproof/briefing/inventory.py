"""A few lines on what the registry holds, for the start of a conversation."""

from __future__ import annotations

from apiproof.gate.wording import TAG
from apiproof.project.project import Project
from apiproof.registry.evidence import BEST_FIRST, registry_of
from apiproof.registry.state import state_of
from apiproof.support.text import count, fitting, one_line

_LINE_LIMIT = 400


def inventory(project: Project, room: int) -> str:
    records = registry_of(project).all()
    if not records:
        return ""
    states = [(state_of(record, project).name, record) for record in records]
    lines = [f'{TAG} This project has {count(len(records), "learning test")}. Read one with: apiproof check "TARGET"']
    for wanted in BEST_FIRST:
        if targets := [one_line(record.target, 60) for state, record in states if state == wanted]:
            lines.append(
                f"{wanted.capitalize()}: {_listed(targets, min((room - len(lines[0])) // 3 - 45, _LINE_LIMIT))}"
            )
    return "\n".join(lines)


def _listed(targets: list[str], room: int) -> str:
    shown = fitting((f"{target};" for target in targets), room)
    rest = len(targets) - len(shown)
    return " ".join([*shown, *[f"{rest}{' more' * bool(shown)} in: apiproof list"] * bool(rest)]).removesuffix(";")
