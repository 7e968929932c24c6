"""`apiproof issue …`: one module per command."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.issue import check, context, history, listing, review, targets
from apiproof.cli.options import sentence

COMMANDS = {
    "check": ("check issues' targets, blockers and citations", check.arguments, check.run),
    "targets": ("list what an issue needs proven", targets.arguments, targets.run),
    "context": ("print what is proven about an issue, for an agent", context.arguments, context.run),
    "list": ("list issues, the most urgent open one first", listing.arguments, listing.run),
    "history": ("say whether the files that fixed an issue have changed since", history.arguments, history.run),
    "ready": ("run the ready-issue skill headless", review.ready_arguments, review.ready),
    "go-no-go": ("run the go-no-go skill headless", review.arguments, review.go_no_go),
}


def arguments(parser: ArgumentParser) -> None:
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="issue_command", required=True)
    for name, (summary, add_arguments, _) in COMMANDS.items():
        add_arguments(commands.add_parser(name, help=summary, description=sentence(summary), allow_abbrev=False))


def run(options: Namespace) -> int:
    return COMMANDS[options.issue_command][2](options)
