"""Picks the command, and is the one boundary for errors."""

from __future__ import annotations

import argparse
import gc
import io
import sys
from contextlib import redirect_stderr, redirect_stdout

from apiproof import __version__
from apiproof.cli.options import add_commands
from apiproof.cli.output import Inert, error, silence
from apiproof.project.leftovers import remove_leftovers
from apiproof.support import files, home, libraries, sandbox
from apiproof.support.errors import Undecided

COMMANDS = {
    "status": "show the evidence for each package that the project imports",
    "init": "set this project up, and choose warn or block",
    "sync": "install the project's packages for apiproof, if they are not on this disk",
    "check": "print one record and its state, as JSON",
    "list": "print every record and its state, as JSON",
    "about": "show what is known about a target, and where its package is installed",
    "record": "run a proof, grade its claims and write the record",
    "verify": "replay proofs, and show which claims have changed",
    "prove": "replay a target's proof or, failing that, explore it with Claude Code",
    "impact": "show which lines another version of a package would break",
    "audit": "ask the package indexes for newer releases, and report what is stale",
    "scrape-docs": "copy a documentation site or folder into the project, as Markdown",
    "issue": "check that an issue rests on nothing unproven",
    "loop": "run workflows that prove their assumptions first",
    "lessons": "turn verified mistakes into rules",
    "gate": "judge files or a diff as the hook would",
    "release-gate": "list stale and refuted records of packages that the project imports",
    "orphans": "list records of packages that nothing imports",
    "mark-stale": "mark a record as needing a new proof",
    "skip": "waive the proof for a package",
    "imports": "list imports, and where each comes from",
    "doctor": "check the installation and the project's files",
    "plugin-dir": "print where the plugin's files are",
    "hook": "answer one Claude Code event, read from stdin",
}
_NEED_LIBRARIES = ("about", "issue", "lessons", "mark-stale", "record", "verify", "prove", "impact", "sync")
_EPILOG = "Exit status: 0 done, or it holds; 1 it does not hold; 2 it could not be decided."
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


def _parser_for(arguments: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="apiproof", description="Evidence of what a project's third-party packages do.", epilog=_EPILOG
    )
    vars(parser)["color"] = False  # Python 3.14 colours its help, and our streams let no control character through
    parser.add_argument("--version", action="version", version=f"apiproof {__version__}")
    if arguments and arguments[0] in _NEED_LIBRARIES:
        libraries.load()
    add_commands(parser, COMMANDS, "apiproof.cli", arguments)
    return parser
