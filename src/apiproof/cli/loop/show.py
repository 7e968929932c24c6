from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.loops.graph import mermaid
from apiproof.loops.library import Library
from apiproof.project.project import Project


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("loop", metavar="NAME|FILE")


def run(options: Namespace) -> int:
    library = Library(Project.around(".").root)
    print(mermaid(library.load(library.path_of(options.loop))))
    return 0
