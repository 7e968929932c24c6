from __future__ import annotations

import time
from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons.display import as_json
from apiproof.cli.lessons.loading import load_log, load_revisions
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.lessons import approval, formats, revisions, store
from apiproof.lessons.judge import Result, Verdict, judge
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
    verdict = _judge_and_save(files.read_named(options.file, revisions.SIZE_LIMIT), project)
    if options.json:
        lesson = as_json(verdict.lesson) if verdict.lesson else None
        print_json({"result": verdict.result.value, "reason": verdict.reason, "lesson": lesson})
    else:
        _print_verdict(verdict)
    return 0 if verdict.result is Result.ACCEPTED else 1


def _judge_and_save(text: str, project: Project) -> Verdict:
    try:
        proposal = validated(Proposal, formats.parse_json(text))
        new = proposal.as_lesson(project.root).replace(author=approval.current_user(project), made=time.time())
    except Undecided as cause:
        raise Undecided(f"the proposal {cause}") from None
    log = load_log(project)
    with revisions.lock(project):
        verdict = judge(proposal.decision, new, proposal.lesson, log, load_revisions(project).known())
        if verdict.lesson:
            revisions.save(project, verdict.lesson)
    return verdict


def _print_verdict(verdict: Verdict) -> None:
    print(one_line(f"{verdict.result.value.capitalize()}: {verdict.reason}.", limit=600))
    lesson = verdict.lesson
    if lesson is None:
        return
    if lesson.stage == CANDIDATE:
        print(f"{lesson.id} is a {lesson.stage}. Run: apiproof lessons verify {lesson.id}")
    else:
        print(f"{lesson.id} is a {lesson.stage}.")
