from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli import records
from apiproof.project.project import Project
from apiproof.support import libraries


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help="the record's target, or its file name")


def run(options: Namespace) -> int:
    project = Project.around(".")
    record = records.find(options.target, project)
    if record is None:
        return 1
    libraries.load()
    from apiproof.registry.store import mark_stale

    mark_stale(project.root, record)
    return 0
