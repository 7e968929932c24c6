"""Python packages that the project imports without declaring them, and that only an old release brought along."""

from __future__ import annotations

import os
import re

from apiproof.impact.code.reach import needed_by
from apiproof.impact.code.removals import check_removals
from apiproof.impact.report import Note, Report
from apiproof.impact.sides import Sides
from apiproof.impact.sources import SourceFile
from apiproof.packages.package import canonical
from apiproof.packages.python.environment import PythonEnvironment
from apiproof.source.code import PYPI
from apiproof.support import files

_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock")
_REQUIRED_BY_AN_EXTRA = re.compile(r"(?m)^Requires-Dist: *([\w.-]+).*\bextra *==")


def check_orphans(sources: list[SourceFile], sides: Sides, report: Report) -> None:
    """A tool with a lock file removes such a package. pip leaves it, so there it is only a note."""
    for installed in sides.environments:
        old, new = (side.at(installed.ecosystem, installed.scope) for side in (sides.old, sides.new))
        if not isinstance(old, PythonEnvironment) or not isinstance(new, PythonEnvironment):
            continue
        roots = [*sides.names, *(package.distribution for package in old.declared())]
        orphans = needed_by(roots, old) - needed_by(roots, new)
        its_sources = [source for source in sources if source.installed.identity == installed.identity]
        for name in sorted(orphans):
            removal = Report(name)
            check_removals([f"{PYPI}:{name}"], its_sources, sides.project, removal)
            if removal.findings and _is_locked(installed.folder, sides) and not _may_come_with_an_extra(name, new):
                report.findings += removal.findings
                report.moves += removal.moves
            else:
                message = (
                    f"{name} is not declared, and no longer comes with another package: a new install may lack it."
                )
                report.notes += [Note(message, finding.file, finding.line) for finding in removal.findings]


def _is_locked(folder: str, sides: Sides) -> bool:
    return any(os.path.isfile(f"{place}/{lock}") for place in sides.project.folders_above(folder) for lock in _LOCKS)


def _may_come_with_an_extra(name: str, environment: PythonEnvironment) -> bool:
    assert environment.installed
    for info in environment.installed.metadata_folders().values():
        if name in map(canonical, _REQUIRED_BY_AN_EXTRA.findall(files.peek(f"{info}/METADATA"))):
            return True
    return False
