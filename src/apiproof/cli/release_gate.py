from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli import records
from apiproof.cli.options import json_option
from apiproof.cli.output import Unread, print_json, print_table
from apiproof.gate.release import Doubt, doubts
from apiproof.gate.wording import explore_command, replay_command
from apiproof.project.config import BLOCK, WARN
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import STALE
from apiproof.registry.state import today
from apiproof.support.text import count, one_line


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 in warn mode. In block mode, 1 if any is listed, and 2 if a file cannot be read."
    parser.add_argument("--mode", choices=(WARN, BLOCK), type=str.lower, help="default: learning_tests.release_gate")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    blocks = (options.mode or project.config.release_gate) == BLOCK
    found = doubts(project, unread := Unread())
    faults = [doubt for doubt in found if not doubt.is_note]
    records.name_unreadable(project)
    if options.json:
        print_json(list(map(_as_json, found)))
    else:
        _print(faults, [doubt for doubt in found if doubt.is_note], blocks)
    return (1 if faults else 2 * bool(unread or registry_of(project).unreadable())) if blocks else 0


def _as_json(doubt: Doubt) -> dict[str, object]:
    return {
        "package": doubt.package.distribution,
        "target": doubt.record.target,
        "status": doubt.state.name,
        "reason": doubt.state.reason,
        "date": doubt.record.date,
        "days": None if doubt.record.day is None else today() - doubt.record.day,
        "note": doubt.is_note,
    }


def _print(faults: list[Doubt], notes: list[Doubt], blocks: bool) -> None:
    if faults:
        columns = ("package", "status", "date", "days", "target", "reason")
        rows = [["?" if row[key] is None else str(row[key]) for key in columns] for row in map(_as_json, faults)]
        print_table(("Package", "Status", "Record date", "Days since proven", "Target", "Reason"), rows)
        print()
    for doubt in notes:
        refuted = f"refuted, and {doubt.package.name} has a current proof"
        print(
            one_line(
                f'Note: "{doubt.record.target}" is {"only assumed" if doubt.state.name == STALE else refuted}.', 1000
            )
        )
    if not faults:
        print("No package that the project imports rests on a stale or refuted record.")
        return
    named = {doubt.record: doubt.state for doubt in faults}
    effect = "This blocks the release." if blocks else "This only warns, unless you pass --mode block."
    print(f"{count(len(named), 'record')} not current. {effect}")
    replayable = [record for record, state in named.items() if state.name == STALE and record.is_replayable]
    for record in (record for record in named if record not in replayable):
        print(f"Prove anew: {explore_command(record.target)}")
    if replayable:
        print(f"Renew: {replay_command(*replayable)}")
