"""The top-level help, and the answer to a command that does not exist."""

from __future__ import annotations

from collections.abc import Collection
from difflib import get_close_matches

from apiproof.cli.commands import COMMANDS, JOBS, MOST_NEEDED, SUBCOMMANDS, example_of
from apiproof.support.text import one_line

_OPENING = """\
usage: apiproof [-h] [--version] COMMAND ...

Checks code against the packages that are installed, and proves how they behave.
"""
_CLOSING = """\
For a command's options and an example, run: apiproof COMMAND --help
Exit status: 0 done, or it holds; 1 it does not hold; 2 it could not be decided.
"""
# What people try that is spelt like no command.
_MEANT = {
    "help": "apiproof --help",
    "version": "apiproof --version",
    "upgrade": "apiproof impact, or /apiproof:upgrade in Claude Code",
    "explore": "apiproof prove, or /apiproof:explore-api in Claude Code",
    "explore-api": "apiproof prove, or /apiproof:explore-api in Claude Code",
    "ready-issue": "apiproof issue ready",
    "learn": "apiproof lessons, or /apiproof:learn in Claude Code",
    "replay": "apiproof verify",
    "scan": "apiproof gate",
    "lint": "apiproof gate",
}


def overview() -> str:
    lines = [_OPENING, "Start with these:"]
    width = max(len(example_of(name)) for name in MOST_NEEDED)
    for name, purpose in MOST_NEEDED.items():
        lines.append(f"  {example_of(name):{width}}  {purpose}")
    width = max(map(len, COMMANDS))
    for job, commands in JOBS.items():
        lines += ["", f"{job}:"]
        for name, command in commands.items():
            lines.append(f"    {name:{width}}  {command.summary}")
        lines.append(f"  e.g. {example_of(_first_not_on_top(commands))}")
    return "\n".join([*lines, "", _CLOSING])


def _first_not_on_top(names: Collection[str]) -> str:
    return next(name for name in names if name not in MOST_NEEDED)


def unknown_command(program: str, typed: str, names: Collection[str]) -> str:
    """`program` is what was typed before it, such as "apiproof lessons"."""
    complaint = f"{one_line(typed, 100)!r} is not a command of {program}."
    if meant := _meant(program, typed.lower(), names):
        return f"{complaint} Did you mean: {meant}"
    return f"{complaint} To list them, run: {program} --help"


def _meant(program: str, typed: str, names: Collection[str]) -> str | None:
    if program == "apiproof" and typed not in names:
        if typed in _MEANT:
            return _MEANT[typed]
        for command, subcommands in SUBCOMMANDS.items():
            if typed in subcommands:
                return f"apiproof {command} {typed}"
    if close := get_close_matches(typed, names, n=1):
        return f"{program} {close[0]}"
    return None
