from __future__ import annotations

import time
from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons import shared
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.lessons import approval, formats, judge, store
from apiproof.lessons import revisions as shelf
from apiproof.lessons.lesson import CANDIDATE
from apiproof.lessons.proposal import Proposal
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line
from apiproof.support.validation import validated


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 accepted, 1 skipped or refused, 2 the file is no proposal."
    parser.add_argument(
        "file", metavar="FILE", help="JSON with decision, evidence, trigger, scope, steps, verification"
    )
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    store.require_on(project)
    text = files.read_named(options.file, shelf.SIZE_LIMIT)
    try:
        proposal = validated(Proposal, formats.parse_json(text))
        new = proposal.as_lesson(project.root).replace(author=approval.person(project), made=time.time())
    except Undecided as cause:
        raise Undecided(f"the proposal {cause}") from None
    log = shared.open_log(project)
    with shelf.lock(project):
        ruling = judge.judge(proposal.decision, new, proposal.lesson, log, shared.open_shelf(project).known())
        if kept := ruling.lesson:
            shelf.save(project, kept)
    if options.json:
        print_json({"result": ruling.result, "reason": ruling.reason, "lesson": kept and shared.as_json(kept)})
    else:
        print(one_line(f"{ruling.result.capitalize()}: {ruling.reason}.", 600))
        if kept:
            print(
                f"{kept.id} is a {kept.stage}." + f" Run: apiproof lessons verify {kept.id}" * (kept.stage == CANDIDATE)
            )
    return int(ruling.result != judge.ACCEPTED)
