from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from apiproof.cli.loop import progress
from apiproof.cli.options import json_option
from apiproof.loops.effects import Effects
from apiproof.loops.engine import Engine
from apiproof.loops.run import ENDED, Run, is_live, read_checkpoint, require_made_here, run_folders
from apiproof.project.project import Project
from apiproof.support.errors import Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = progress.EXIT_STATUS
    summary = "a run, or a loop's name for its latest unfinished one (default: the latest of all)"
    parser.add_argument("which", nargs="?", metavar="RUN", help=summary)
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    folder = _choose_run(options.which or "", project.root)
    require_made_here(folder, project.root)
    with Run(folder, progress.print_event) as loop_run:
        Engine(loop_run, Effects(project.root)).resume()
    progress.print_ending(loop_run, options.json)
    return loop_run.exit_code


def _choose_run(argument: str, root: str) -> str:
    """A live run is chosen only if there is no other, and then fails with "already running"."""
    candidates = _matching_runs(os.path.basename(argument.rstrip("/")), root)
    for folder in candidates:
        if not is_live(folder):
            return folder
    if candidates:
        return candidates[0]
    problem = "there is no unfinished run"
    if argument:
        problem += f" of {argument!r}"
    raise Undecided(f"{problem}. See: apiproof loop list --runs")


def _matching_runs(name: str, root: str) -> list[str]:
    """The run of that name, or else the unfinished runs of that loop. An empty name matches every loop."""
    folders = run_folders(root)
    for folder in folders:
        if os.path.basename(folder) == name:
            return [folder]
    loop_name = os.path.splitext(name)[0]
    return [folder for folder in folders if _is_unfinished(folder, loop_name)]


def _is_unfinished(folder: str, loop_name: str) -> bool:
    try:
        checkpoint = read_checkpoint(folder)
    except Undecided:
        return False
    if loop_name and checkpoint["loop"] != loop_name:
        return False
    return checkpoint["status"] not in ENDED
