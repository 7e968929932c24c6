from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons.confirmation import confirm
from apiproof.cli.options import json_option
from apiproof.cli.output import note, print_json
from apiproof.lessons import event_log, events, store, transcripts
from apiproof.lessons.extraction import Extraction
from apiproof.project.project import Project
from apiproof.support.errors import Undecided
from apiproof.support.text import count, one_line


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Nothing is run. Exit status: 0 read, 1 you said no, 2 a file cannot be read, or nobody can be asked."
    )
    parser.add_argument(
        "transcripts", nargs="*", metavar="TRANSCRIPT", help="default: list this project's, and ask before reading"
    )
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    store.require_on(project)
    paths = list(dict.fromkeys(options.transcripts)) or transcripts.of_project(project)
    for path in paths:
        if not os.path.isfile(path):
            raise Undecided(f"{path} is not a file" if os.path.exists(path) else f"{path} does not exist")
    if not paths:
        note(f"There is no conversation of this project in {transcripts.clients_folder()}.")
    elif not options.transcripts and not _may_read(paths):
        return 1
    with store.lock(project, "extracting"):
        extraction = Extraction(project, event_log.read(project, note) + event_log.read_work(project, note))
        for path in paths:
            extraction.read(path)
    _print_summary(extraction, len(paths), as_json=options.json)
    return 0


def _may_read(paths: list[str]) -> bool:
    for path in paths:
        note(one_line(path, limit=1000))
    question = f"Read {count(len(paths), 'transcript')}, and keep failed commands and some of your sentences?"
    return confirm(question, "extract")


def _print_summary(extraction: Extraction, transcript_count: int, *, as_json: bool) -> None:
    kinds = {kind: number for kind, number in extraction.added.items() if kind != events.WORK}
    added = sum(kinds.values())
    if as_json:
        lines = {"skipped": extraction.skipped_lines, "other_projects": extraction.other_projects_lines}
        print_json({"transcripts": transcript_count, "added": added, "kinds": kinds, **lines})
        return
    print(f"Read {count(transcript_count, 'transcript')}, and added {count(added, 'event')}.")
    for kind, number in kinds.items():
        print(f"  {kind}: {number}")
    if extraction.skipped_lines:
        print(f"Skipped {count(extraction.skipped_lines, 'unknown or broken line')}.")
    if extraction.other_projects_lines:
        print(f"Left out {count(extraction.other_projects_lines, 'line')} from outside this project.")
    if added:
        print("To see what could be learned: apiproof lessons candidates")
