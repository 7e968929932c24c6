from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.loops.library import Library
from apiproof.project.project import Project
from apiproof.support.text import count, one_line


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 valid, 1 not."
    parser.add_argument("loops", nargs="*", metavar="NAME|FILE", help="default: every loop")
    json_option(parser)


def run(options: Namespace) -> int:
    library = Library(Project.around(".").root)
    found = {name: library.problems(library.path_of(name)) for name in options.loops or sorted(library.paths)}
    problems = list(dict.fromkeys(problem for each in found.values() for problem in each))
    if options.json:
        print_json([{"loop": name, "problems": each} for name, each in found.items()])
    else:
        print("\n".join(one_line(problem, 600) for problem in problems) or f"{count(len(found), 'loop')}: valid.")
    return int(bool(problems))
