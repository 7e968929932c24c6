from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli import records
from apiproof.cli.options import json_option
from apiproof.cli.output import print_json
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.state import state_of
from apiproof.registry.view import as_json


def arguments(parser: ArgumentParser) -> None:
    json_option(parser)


def run(_: Namespace) -> int:
    project = Project.around(".")
    print_json([as_json(record, state_of(record, project)) for record in registry_of(project).all()])
    records.warn_of_config(project)
    records.warn_of_unreadable(project)
    return 0
