"""Picks the command, and is the one boundary for errors."""

from __future__ import annotations

import argparse
import gc
import io
import sys
from contextlib import redirect_stderr, redirect_stdout

from apiproof import __version__
from apiproof.cli.commands import COMMANDS, example_of
from apiproof.cli.options import add_commands
from apiproof.cli.output import Inert, error, silence
from apiproof.project.leftovers import remove_leftovers
from apiproof.support import files, home, libraries, sandbox
from apiproof.support.errors import Undecided

_NEED_LIBRARIES = ("about", "issue", "lessons", "mark-stale", "record", "verify", "prove", "impact", "sync")
_HELP_FLAGS = ("-h", "--help")
_UNDECIDED = 2
_INTERRUPTED = 130  # as a shell reports SIGINT
_PIPE_CLOSED = 141  # and SIGPIPE
_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # scans make millions of objects and few cycles


def run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    with redirect_stdout(Inert(sys.stdout)), redirect_stderr(Inert(sys.stderr)):
        return _run_and_report_errors(arguments)


def _run_and_report_errors(arguments: list[str]) -> int:
    try:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        if not arguments or arguments[0] in _HELP_FLAGS:
            return _print_overview(was_asked_for=bool(arguments))
        options = _parser_for(arguments).parse_args(arguments)
        remove_leftovers()
        status: int = options.run(options)
        sys.stdout.flush()
        return status
    except Undecided as cause:
        error(sandbox.with_network_advice(str(cause)))
    except BrokenPipeError:
        silence(sys.stdout)
        return _PIPE_CLOSED
    except OSError as cause:
        error(_describe(cause))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception:
        error(home.log_bug())
    return _UNDECIDED


def _describe(cause: OSError) -> str:
    if sandbox.is_on() and files.is_within(str(cause.filename), home.path()):
        return f"{cause.filename}: {cause.strerror}. {sandbox.home_advice()}"
    if cause.filename:
        return f"{cause.filename}: {cause.strerror}"
    return str(cause.strerror or cause)


def _print_overview(*, was_asked_for: bool) -> int:
    from apiproof.cli.help import overview

    if was_asked_for:
        print(overview(), end="", flush=True)
        return 0
    print(overview(), end="", file=sys.stderr)
    return _UNDECIDED


def _parser_for(arguments: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="apiproof")
    vars(parser)["color"] = False  # Python 3.14 colours its help, and our streams let no control character through
    parser.add_argument("--version", action="version", version=f"apiproof {__version__}")
    name = arguments[0]
    if name in _NEED_LIBRARIES:
        libraries.load()
    summaries = {name: command.summary for name, command in COMMANDS.items()}
    if chosen := add_commands(parser, summaries, "apiproof.cli", arguments):
        chosen.add_argument_group("example", example_of(name))
    return parser
