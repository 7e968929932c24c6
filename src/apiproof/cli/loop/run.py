from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from apiproof.cli.loop import progress
from apiproof.cli.options import json_option
from apiproof.loops.definition import Loop
from apiproof.loops.effects import Effects
from apiproof.loops.engine import Engine, context_for
from apiproof.loops.library import Library
from apiproof.loops.run import Run, new_run_folder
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
    overrides = dict(_parse_setting(setting, loop) for setting in options.context)
    if options.prove is not None:
        overrides["auto_prove"] = str(options.prove).lower()
    context = {"auto_prove": str(project.config.auto_prove).lower(), **context_for(loop, overrides)}
    with Run(new_run_folder(project.root, loop.name), progress.print_event) as loop_run:
        Engine(loop_run, Effects(project.root)).start(loop, context)
    progress.print_ending(loop_run, options.json)
    return loop_run.exit_code


def _parse_setting(setting: str, loop: Loop) -> tuple[str, str]:
    if "=" not in setting:
        raise Undecided(f"--context {setting!r} is not KEY=VALUE")
    key, value = setting.split("=", 1)
    known_names = list(loop.context)
    if "auto_prove" not in known_names:
        known_names.append("auto_prove")
    if key.strip() not in known_names:
        raise Undecided(f"{key!r} is an unknown context name: {loop.name} has {', '.join(known_names)}")
    return key.strip(), value
