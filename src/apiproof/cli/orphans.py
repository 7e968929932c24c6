from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from apiproof.cli import records
from apiproof.cli.options import json_option
from apiproof.cli.output import Unread, note, print_json
from apiproof.project.project import Project
from apiproof.registry.orphans import orphans
from apiproof.registry.record import Record
from apiproof.registry.state import state_of
from apiproof.registry.view import as_json
from apiproof.support import libraries
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 1 if there are any and they were not marked, else 0."
    parser.add_argument("--mark-stale", action="store_true", help="mark them stale")
    parser.add_argument("--scope", metavar="A,B", help="the folders to look for imports in (default: the project)")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    unread = Unread()
    orphaned = orphans(project, _scope(options.scope, project), unread)
    records.warn_of_unreadable(project)
    if options.mark_stale and orphaned:
        if unread:
            raise Undecided(f"nothing was marked, since {unread[0]} may import them. Mend it, or narrow --scope")
        _mark_stale(orphaned, project)
    if options.json:
        print_json([as_json(record, state_of(record, project)) for record in orphaned])
    else:
        _print_report(orphaned, were_marked=options.mark_stale)
    if orphaned and not options.mark_stale:
        return 1
    return 0


def _mark_stale(orphaned: list[Record], project: Project) -> None:
    libraries.load()
    from apiproof.registry.store import mark_stale

    for record in orphaned:
        mark_stale(project.root, record)


def _print_report(orphaned: list[Record], *, were_marked: bool) -> None:
    if not orphaned:
        print("No orphaned records found.")
        return
    for record in orphaned:
        print(f"{one_line(record.target)}  (status: {record.status}, date: {one_line(record.date)})")
    if were_marked:
        print(f"\nMarked {len(orphaned)} record(s) stale.")
    else:
        note("Nothing imports the packages of these records. Delete them, or run: apiproof orphans --mark-stale")


def _scope(typed: str | None, project: Project) -> list[str]:
    """The folders that `--scope` names. Each is looked for from the root, and then from the working folder."""
    if typed is None:
        return []
    names = [name.strip() for name in typed.split(",") if name.strip()]
    if not names:
        raise Undecided("--scope names no folder")
    folders = []
    for name in names:
        from_root = os.path.join(project.root, name)
        folders.append(from_root if os.path.exists(from_root) else name)
    return folders
