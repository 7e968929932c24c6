from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from apiproof.cli.options import json_option
from apiproof.cli.output import print_json, print_table
from apiproof.loops.library import Library, is_built_in
from apiproof.loops.run import RUNNING, is_live, read_checkpoint, run_folders
from apiproof.project.project import Project
from apiproof.support.errors import Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--runs", action="store_true", help="list runs instead, the latest first")
    json_option(parser)


def run(options: Namespace) -> int:
    root = Project.around(".").root
    if options.runs:
        rows = [_run_row(folder) for folder in run_folders(root)]
    else:
        library = Library(root)
        rows = [_loop_row(name, library) for name in sorted(library.paths)]
    if options.json:
        print_json(rows)
    elif rows:
        headings = [key.capitalize() for key in rows[0]]
        print_table(headings, [list(row.values()) for row in rows])
    else:
        print("There are no runs.")
    return 0


def _loop_row(name: str, library: Library) -> dict[str, str]:
    path = library.paths[name]
    loop, problems = library.read_with_problems(path)
    row = {"name": name, "source": library.display_path(path), "description": loop.description}
    if is_built_in(path):
        row["source"] = "built-in"
    if problems:
        row["description"] = f"Not valid: {problems[0]}"
    return row


def _run_row(folder: str) -> dict[str, str]:
    name = os.path.basename(folder)
    try:
        checkpoint = read_checkpoint(folder)
    except Undecided:
        return {"run": name, "status": "damaged", "state": ""}
    status = checkpoint["status"]
    if status == RUNNING and not is_live(folder):
        status = "interrupted"
    return {"run": name, "status": status, "state": checkpoint["stack"][-1]["state"]}
