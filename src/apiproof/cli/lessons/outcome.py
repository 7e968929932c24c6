from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.lessons import shared
from apiproof.cli.options import json_option
from apiproof.cli.output import note, print_json
from apiproof.lessons import events, outcomes, store
from apiproof.lessons import revisions as shelf
from apiproof.lessons.lesson import RULE
from apiproof.project.project import Project
from apiproof.support.errors import Undecided
from apiproof.support.text import count


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Whether it was shown, applied and checked is read from the log. A neutral outcome also exits 0."
    parser.add_argument("lesson", metavar="LESSON")
    parser.add_argument("--reason", required=True, metavar="TEXT", help="how the result follows from the lesson")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    store.require_on(project)
    log = events.read(project, note)
    with shelf.lock(project):
        old = shared.open_shelf(project).get(options.lesson, ruling=True)
        if not old.is_in_force:
            raise Undecided(f"{old.id} is not in use: its stage is {old.stage}")
        conversation = events.conversation() or outcomes.latest_conversation(old, log)
        found = outcomes.outcome(old, conversation, options.reason, log)
        if (new := outcomes.after(old, found.result, conversation)) != old:
            shelf.save(project, new)
    about = {"lesson": old.id, "conversation": conversation}
    events.append(
        project, events.OUTCOME, events.TOOL, text=options.reason, result=found.result, **found.fields(), **about
    )
    if new.stage == RULE != old.stage:
        events.append(project, events.PROMOTION, events.TOOL, **about)
    if options.json:
        print_json({"result": found.result, **found.fields(), "lesson": shared.as_json(new)})
    else:
        words = {True: "yes", False: "no", None: "not measured"}
        helped = count(len(new.successes or ()), "conversation")
        parts = ", ".join(f"{part}: {words.get(value, value)}" for part, value in found.fields().items())
        print(f"{found.result.capitalize()} ({parts}). {new.id} is a {new.stage}, and has helped in {helped}.")
    return 0
