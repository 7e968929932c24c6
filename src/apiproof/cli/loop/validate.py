from __future__ import annotations

from argparse import ArgumentParser, Namespace
from itertools import chain

from apiproof.cli.loop.progress import LINE_LIMIT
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
    names = options.loops or sorted(library.paths)
    problems_by_loop = {name: library.problems(library.path_of(name)) for name in names}
    if options.json:
        print_json([{"loop": name, "problems": problems} for name, problems in problems_by_loop.items()])
    else:
        _print_report(problems_by_loop)
    return 1 if any(problems_by_loop.values()) else 0


def _print_report(problems_by_loop: dict[str, list[str]]) -> None:
    # A sub-loop's problem comes up once for each loop that calls it.
    distinct_problems = dict.fromkeys(chain.from_iterable(problems_by_loop.values()))
    for problem in distinct_problems:
        print(one_line(problem, LINE_LIMIT))
    if not distinct_problems:
        print(f"{count(len(problems_by_loop), 'loop')}: valid.")
