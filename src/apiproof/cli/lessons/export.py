from __future__ import annotations

import json
import os
from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons import shared
from apiproof.cli.output import note
from apiproof.lessons import (
    exchange,
)
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.text import one_line


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "It shows exactly what will leave, and asks. Exit status: 0 written, 1 not, 2 there is nobody to ask."
    )
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="default: every approved one")
    parser.add_argument(
        "--source", metavar="NAME", help="what importers will know it by (default: the project's folder)"
    )
    parser.add_argument("--dry-run", action="store_true", help="only show it")


def run(options: Namespace) -> int:
    project = Project.checked()
    found = shared.open_shelf(project)
    approved = [lesson for lesson in found.ruling().values() if lesson.approved_by]
    leaving = []
    for lesson in [found.get(name, ruling=True) for name in options.lessons] or approved:
        if reason := exchange.why_it_stays(lesson):
            note(f"{lesson.id} stays: {reason}.")
        else:
            leaving.append(lesson)
    if not leaving:
        note("There is nothing to export.")
        return 1
    text = json.dumps(
        exchange.bundle(leaving, one_line(options.source or os.path.basename(project.root), 100)), indent=2
    )
    print(text)
    if options.dry_run:
        return 0
    if not shared.confirm(one_line(f"Write exactly this to {options.file}?"), "export"):
        return 1
    files.write(os.path.realpath(options.file), text.encode() + b"\n")
    return 0
