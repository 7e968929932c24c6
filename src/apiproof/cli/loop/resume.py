from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from apiproof.cli.loop import progress
from apiproof.cli.options import json_option
from apiproof.loops.effects import Effects
from apiproof.loops.engine import Engine
from apiproof.loops.run import DONE, FAILED, Run, checkpoint_of, folders, is_live, require_own
from apiproof.project.project import Project
from apiproof.support.errors import Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = progress.EXIT_STATUS
    summary = "a run, or a loop's name for its latest unfinished one (default: the latest of all)"
    parser.add_argument("which", nargs="?", metavar="RUN", help=summary)
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    folder = _chosen(options.which, project.root)
    require_own(folder, project.root)
    with Run(folder, progress.tell) as this:
        Engine(this, Effects(project.root)).resume()
    return progress.report(this, options.json)


def _chosen(name: str | None, root: str) -> str:
    found, wanted = folders(root), os.path.basename((name or "").rstrip("/"))
    unfinished = [folder for folder in found if os.path.basename(folder) == wanted]
    unfinished = unfinished or [folder for folder in found if _is_unfinished(folder, wanted)]
    if not unfinished:
        raise Undecided(f"there is no unfinished run{f' of {name!r}' * bool(name)}. See: apiproof loop list --runs")
    return next((folder for folder in unfinished if not is_live(folder)), unfinished[0])


def _is_unfinished(folder: str, loop: str) -> bool:
    try:
        data = checkpoint_of(folder)
    except Undecided:
        return False
    return data["status"] not in (DONE, FAILED) and os.path.splitext(loop)[0] in ("", data["loop"])
