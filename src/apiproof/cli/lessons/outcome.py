from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from apiproof.cli.lessons.display import as_json
from apiproof.cli.lessons.loading import load_revisions, require_in_force
from apiproof.cli.options import json_option
from apiproof.cli.output import note, print_json
from apiproof.lessons import event_log, events, outcomes, revisions, store
from apiproof.lessons.lesson import Lesson
from apiproof.project.project import Project
from apiproof.support.text import count

_IN_WORDS = {True: "yes", False: "no", None: "not measured"}


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Whether it was shown, applied and checked is read from the log. A neutral outcome also exits 0."
    parser.add_argument("lesson", metavar="LESSON")
    parser.add_argument("--reason", required=True, metavar="TEXT", help="how the result follows from the lesson")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    store.require_on(project)
    log = event_log.read(project, note)
    with revisions.lock(project):
        before = load_revisions(project).get_current(options.lesson)
        require_in_force(before)
        conversation = events.conversation() or outcomes.latest_conversation(before, log)
        outcome = outcomes.measure(before, conversation, options.reason, log)
        after = outcomes.with_result(before, outcome.result, conversation)
        if after != before:
            revisions.save(project, after)

    summary = {"result": outcome.result.value, **asdict(outcome)}
    subject = {"lesson": before.id, "conversation": conversation}
    events.append(project, events.OUTCOME, events.TOOL, text=options.reason, **summary, **subject)
    if after.has_earned_rule and not before.has_earned_rule:
        events.append(project, events.PROMOTION, events.TOOL, **subject)

    if options.json:
        print_json({**summary, "lesson": as_json(after)})
    else:
        _print_outcome(outcome, after)
    return 0


def _print_outcome(outcome: outcomes.Outcome, lesson: Lesson) -> None:
    result = outcome.result.value.capitalize()
    parts = ", ".join(f"{part}: {_IN_WORDS.get(value, value)}" for part, value in asdict(outcome).items())
    conversations = count(lesson.success_count, "conversation")
    print(f"{result} ({parts}). {lesson.id} is a {lesson.stage}, and has helped in {conversations}.")
