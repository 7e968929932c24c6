"""`apiproof release-gate`: the stale and refuted records of what the project imports."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli import records
from apiproof.cli.options import json_option
from apiproof.cli.output import Unread, print_json, print_table
from apiproof.gate.release import UnprovenRecord, unproven_records
from apiproof.gate.wording import explore_command, is_renewable, replay_command
from apiproof.project.config import BLOCK, WARN
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import STALE
from apiproof.registry.state import today
from apiproof.support.text import count, one_line

_COLUMNS = {  # each heading, by its key in the JSON
    "package": "Package",
    "status": "Status",
    "date": "Record date",
    "days": "Days since proven",
    "target": "Target",
    "reason": "Reason",
}


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 in warn mode. In block mode, 1 if any is listed, and 2 if a file cannot be read."
    parser.add_argument("--mode", choices=(WARN, BLOCK), type=str.lower, help="default: learning_tests.release_gate")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    blocks = (options.mode or project.config.release_gate) == BLOCK
    unread = Unread()
    unproven = unproven_records(project, unread)
    faults = [entry for entry in unproven if not entry.is_note]
    records.warn_of_unreadable(project)
    if options.json:
        print_json([_as_json(entry) for entry in unproven])
    else:
        _print_report(faults, [entry for entry in unproven if entry.is_note], blocks)
    if not blocks:
        return 0
    if faults:
        return 1
    return 2 if unread or registry_of(project).unreadable() else 0


def _as_json(entry: UnprovenRecord) -> dict[str, object]:
    return {
        "package": entry.package.distribution,
        "target": entry.record.target,
        "status": entry.state.name,
        "reason": entry.state.reason,
        "date": entry.record.date,
        "days": None if entry.record.day is None else today() - entry.record.day,
        "note": entry.is_note,
    }


def _as_row(entry: UnprovenRecord) -> list[str]:
    fields = _as_json(entry)
    return ["?" if fields[key] is None else str(fields[key]) for key in _COLUMNS]


def _as_note(entry: UnprovenRecord) -> str:
    if entry.state.name == STALE:
        description = "only assumed"
    else:
        description = f"refuted, and {entry.package.name} has a current proof"
    return one_line(f'Note: "{entry.record.target}" is {description}.', 1000)


def _print_report(faults: list[UnprovenRecord], notes: list[UnprovenRecord], blocks: bool) -> None:
    if faults:
        print_table(list(_COLUMNS.values()), [_as_row(fault) for fault in faults])
        print()
    for entry in notes:
        print(_as_note(entry))
    if faults:
        _print_remedies(faults, blocks)
    else:
        print("No package that the project imports rests on a stale or refuted record.")


def _print_remedies(faults: list[UnprovenRecord], blocks: bool) -> None:
    states = {fault.record: fault.state for fault in faults}  # a record of several packages counts once
    effect = "This blocks the release." if blocks else "This only warns, unless you pass --mode block."
    print(f"{count(len(states), 'record')} not current. {effect}")
    renewable = []
    for record, state in states.items():
        if is_renewable(record, state):
            renewable.append(record)
        else:
            print(f"Prove anew: {explore_command(record.target)}")
    if renewable:
        print(f"Renew: {replay_command(*renewable)}")
