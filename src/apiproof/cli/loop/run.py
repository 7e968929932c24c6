from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from apiproof.cli.loop import progress
from apiproof.cli.options import json_option
from apiproof.loops.definition import Loop
from apiproof.loops.effects import Effects
from apiproof.loops.engine import Engine, context_for
from apiproof.loops.library import Library
from apiproof.loops.run import Run, new_folder
from apiproof.project.project import Project
from apiproof.support.errors import Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = progress.EXIT_STATUS
    parser.add_argument("loop", nargs="?", default="proof-first-task", metavar="NAME|FILE", help="default: %(default)s")
    parser.add_argument("--context", action="append", default=[], metavar="KEY=VALUE", help="set a value of the loop's")
    summary = "whether to try to prove what is unproven (default: learning_tests.auto_prove)"
    parser.add_argument("--prove", action=BooleanOptionalAction, help=summary)
    json_option(parser)


def run(options: Namespace) -> int:
    project = Project.checked()
    library = Library(project.root)
    loop = library.load(library.path_of(options.loop))
    given = dict(_setting(pair, loop) for pair in options.context)
    if options.prove is not None:
        given["auto_prove"] = str(options.prove).lower()
    context = {"auto_prove": str(project.config.auto_prove).lower(), **context_for(loop, given)}
    with Run(new_folder(project.root, loop.name), progress.tell) as this:
        Engine(this, Effects(project.root)).start(loop, context)
    return progress.report(this, options.json)


def _setting(pair: str, loop: Loop) -> tuple[str, str]:
    key, equals, value = pair.partition("=")
    known = list(dict.fromkeys([*loop.context, "auto_prove"]))
    if not equals:
        raise Undecided(f"--context {pair!r} is not KEY=VALUE")
    if key.strip() not in known:
        raise Undecided(f"{key!r} is an unknown context name: {loop.name} has {', '.join(known)}")
    return key.strip(), value
