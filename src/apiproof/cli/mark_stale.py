from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli import records
from apiproof.project.project import Project
from apiproof.registry.store import mark_stale


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help="the record's target, or its file name")


def run(options: Namespace) -> int:
    project = Project.around(".")
    record = records.find(options.target, project)
    if record is None:
        return 1
    mark_stale(project.root, record)
    return 0
