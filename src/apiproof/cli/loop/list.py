from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from apiproof.cli.options import json_option
from apiproof.cli.output import print_json, print_table
from apiproof.loops.library import BUILT_IN, Library
from apiproof.loops.run import RUNNING, checkpoint_of, folders, is_live
from apiproof.project.project import Project
from apiproof.support.errors import Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--runs", action="store_true", help="list runs instead, the latest first")
    json_option(parser)


def run(options: Namespace) -> int:
    root = Project.around(".").root
    library = Library(root)
    rows = list(map(_run, folders(root))) if options.runs else [_loop(name, library) for name in sorted(library.paths)]
    if options.json:
        print_json(rows)
    elif rows:
        print_table([key.capitalize() for key in rows[0]], [list(row.values()) for row in rows])
    else:
        print("There are no runs.")
    return 0


def _loop(name: str, library: Library) -> dict[str, str]:
    path = library.paths[name]
    loop, problems = library.read(path)
    return {
        "name": name,
        "source": "built-in" if path.startswith(BUILT_IN) else library.shown(path),
        "description": f"Not valid: {problems[0]}" if problems else loop.description,
    }


def _run(folder: str) -> dict[str, str]:
    try:
        data = checkpoint_of(folder)
    except Undecided:
        return {"run": os.path.basename(folder), "status": "damaged", "state": ""}
    status = "interrupted" if data["status"] == RUNNING and not is_live(folder) else data["status"]
    return {"run": os.path.basename(folder), "status": status, "state": data["stack"][-1]["state"]}
