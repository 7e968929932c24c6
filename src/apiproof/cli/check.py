from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli import records
from apiproof.cli.options import json_option
from apiproof.cli.output import note
from apiproof.project.project import Project
from apiproof.registry.record import PROVEN
from apiproof.registry.state import state_of


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help="the record's target, or its file name")
    parser.add_argument("--stale-aware", action="store_true", help="exit 1 unless the record is proven and current")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.around(".")
    if options.stale_aware:
        project.require_config()
    record = records.find(options.target, project)
    if record is None:
        return 1
    state = state_of(record, project)
    records.print_claims(record, state)
    records.warn_of_config(project)
    if options.stale_aware and state.name != PROVEN:
        note(f"{record.target!r} is {state.name}: {state.reason}")
        return 1
    return 0
