from __future__ import annotations

import json
import os
from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons.confirmation import confirm
from apiproof.cli.lessons.loading import load_revisions
from apiproof.cli.output import note
from apiproof.lessons import exchange
from apiproof.lessons.lesson import Lesson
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
    lessons = _select_exportable(options.lessons, project)
    if not lessons:
        note("There is nothing to export.")
        return 1
    source = one_line(options.source or os.path.basename(project.root), limit=100)
    text = json.dumps(exchange.bundle(lessons, source), indent=2)
    print(text)
    if options.dry_run:
        return 0
    if not confirm(one_line(f"Write exactly this to {options.file}?"), "export"):
        return 1
    files.write(os.path.realpath(options.file), text.encode() + b"\n")
    return 0


def _select_exportable(names: list[str], project: Project) -> list[Lesson]:
    """The named lessons, or else all approved ones. The user is told of each one that must stay."""
    stored = load_revisions(project)
    if names:
        wanted = [stored.get_current(name) for name in names]
    else:
        wanted = [lesson for lesson in stored.current().values() if lesson.approved_by]
    exportable = []
    for approved in wanted:
        lesson = exchange.with_script_reference(approved, project)
        if obstacle := exchange.export_obstacle(lesson):
            note(f"{lesson.id} stays: {obstacle}.")
        else:
            exportable.append(lesson)
    return exportable
