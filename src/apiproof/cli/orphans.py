from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from apiproof.cli import records
from apiproof.cli.options import json_option
from apiproof.cli.output import Unread, print_json
from apiproof.project.project import Project
from apiproof.registry.orphans import orphans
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
    found = orphans(project, _scope(options.scope, project), unread := Unread())
    records.name_unreadable(project)
    if options.mark_stale and found:
        if unread:
            raise Undecided(f"nothing was marked, since {unread[0]} may import them. Mend it, or narrow --scope")
        libraries.load()
        from apiproof.registry.store import mark_stale

        for record in found:
            mark_stale(project.root, record)
    if options.json:
        print_json([as_json(record, state_of(record, project)) for record in found])
    elif not found:
        print("No orphaned records found.")
    else:
        for record in found:
            print(f"{one_line(record.target)}  (status: {record.status}, date: {one_line(record.date)})")
        if options.mark_stale:
            print(f"\nMarked {len(found)} record(s) stale.")
    return int(bool(found) and not options.mark_stale)


def _scope(typed: str | None, project: Project) -> list[str]:
    """From the root, else from the working folder."""
    if typed is None:
        return []
    names = [name.strip() for name in typed.split(",") if name.strip()]
    if not names:
        raise Undecided("--scope names no folder")
    return [path if os.path.exists(path := os.path.join(project.root, name)) else name for name in names]
