"""`apiproof prove`: replay a target's proof or, failing that, explore it with Claude Code."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli import records, replays
from apiproof.cli.options import json_option, timeout_option
from apiproof.cli.output import note
from apiproof.project.project import Project
from apiproof.proofs import proving, recording
from apiproof.proofs.replay import VERIFIED
from apiproof.registry.record import PROVEN
from apiproof.support.errors import Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 it ends proven, 1 it does not, 2 Claude Code is missing or failed."
    parser.add_argument("target", metavar="TARGET", help='what to prove, such as "httpx query params"')
    parser.add_argument("--max-turns", type=int, default=proving.TURNS, metavar="N", help=f"default: {proving.TURNS}")
    timeout_option(parser, proving.TIMEOUT, "for Claude Code")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    if options.max_turns < 1:
        raise Undecided("--max-turns must be 1 or more")
    target = recording.checked_line(options.target, "the target", recording.TARGET_LIMIT)
    attempt = proving.prove(target, project, turns=options.max_turns, timeout=options.timeout)

    if attempt.replayed and attempt.replayed.outcome != VERIFIED:
        for line in replays.result_lines(attempt.replayed):
            note(line)
    if attempt.record:
        records.print_claims(attempt.record, attempt.state)
    if attempt.state.name == PROVEN:
        return 0
    message = f"{target!r} is not proven: {attempt.state.reason}."
    if attempt.out_of_turns:
        message += f" Claude Code used all {options.max_turns} turns (see --max-turns)."
    note(message)
    return 1
