from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.lessons import events, remarks, store
from apiproof.project.project import Project
from apiproof.support.errors import Undecided
from apiproof.support.text import one_line


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "At a terminal the note is the user's. From an agent's shell it is a tool's, and proves nothing."
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("--package", metavar="P", help="what it is about")
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    store.require_on(project)
    if not 0 < len(options.text.strip()) <= events.TEXT_LIMIT:
        raise Undecided(f"a note must have between 1 and {events.TEXT_LIMIT} characters")
    conversation = events.conversation()
    if conversation:  # the agent is speaking, and must not pass its words off as the user's
        source = events.TOOL
        kind = events.NOTE
    else:
        source = events.USER
        kind = remarks.kind_of(options.text) or events.NOTE
    package = one_line(options.package or "", limit=100)
    event = events.append(project, kind, source, text=options.text, package=package, conversation=conversation)
    if options.json:
        print_json(event)
    else:
        print(event["id"])
    return 0
