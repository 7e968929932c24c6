"""What apiproof asks of the driver. `proofs/commands.py` writes it."""

from __future__ import annotations

import json
from typing import NamedTuple


class Package(NamedTuple):
    modules: list[str]
    distributions: list[str]  # the names that it may be installed under


class UsedName(NamedTuple):
    module: str
    attributes: list[str]


class Job(NamedTuple):
    proof: str
    report: str
    packages: list[Package]
    imported: dict[str, str]  # the distribution of each third-party module that the proof imports
    used_names: list[UsedName]
    pytest_folder: str | None  # None for the project's own pytest


def read_job(path: str) -> Job:
    with open(path, encoding="utf-8") as file:
        fields = json.load(file)
    return Job(
        proof=fields["proof"],
        report=fields["report"],
        packages=[Package(**package) for package in fields["packages"]],
        imported=fields["imported"],
        used_names=[UsedName(*name) for name in fields["used_names"]],
        pytest_folder=fields["pytest_folder"],
    )
