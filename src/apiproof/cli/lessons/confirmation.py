"""Gets a person's yes before a lesson leaves the private store."""

from __future__ import annotations

import sys

from apiproof.cli.output import note
from apiproof.lessons import consent, events
from apiproof.support.errors import Undecided


def confirm(question: str, action: str) -> bool:
    """At a terminal the person is asked here. In the agent's shell the hook must have asked them about `action`."""
    if consent.was_asked(action):
        return True
    if events.conversation() or not sys.stdin or not sys.stdin.isatty():
        raise Undecided("only a person can agree to this. Run it at a terminal")
    sys.stdout.flush()
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() in ("y", "yes"):
        return True
    note("Nothing was done.")
    return False
