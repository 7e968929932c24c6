"""The call check on one side: what reading the packages and the type checkers say, with nothing run."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

from apiproof.calls.check import CallReader, CheckedUse
from apiproof.calls.checkers import CheckerFailed, Checkers
from apiproof.calls.problem import Job, Problem
from apiproof.impact.sides import Side
from apiproof.impact.sources import SourceFile
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Origin, Package
from apiproof.source.change import Change
from apiproof.source.code import Code
from apiproof.source.imports import Import
from apiproof.source.reference import Reference
from apiproof.support.budget import UNLIMITED


@dataclass
class Reading:
    """Of one file."""

    uses: dict[Reference, CheckedUse] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)  # the checker's
    failure: str | None = None  # of the checker

    @property
    def has_faults(self) -> bool:
        return bool(self.problems) or any(checked.verdict.fault for checked in self.uses.values())


class _WholeFile(Change):
    def likely_references(self, imports: list[Import]) -> list[Reference]:
        """The full scan has been made already, and unlike a skim it knows the guards."""
        return self.after.references()


def read(side: Side, sources: list[SourceFile]) -> dict[SourceFile, Reading]:
    jobs = {source: Job(source.path, source.code, wants_deprecations=True, is_compared=True) for source in sources}
    readings = {source: Reading() for source in sources}
    reader = CallReader()
    with closing(Checkers(side.project, UNLIMITED)) as checkers:
        checkers.submit(list(jobs.values()))
        for source, reading in readings.items():
            reading.uses = {checked.use: checked for checked in _checked_uses(reader, side, source)}
        for source, reading in readings.items():
            try:
                reading.problems = checkers.problems(jobs[source])
            except CheckerFailed as failure:
                reading.failure = str(failure)
    return readings


def _checked_uses(reader: CallReader, side: Side, source: SourceFile) -> Iterator[CheckedUse]:
    code = source.code
    packages: dict[Package, list[Origin]] = {}
    for origin in environments_of(side.project).origins(source.path, code):
        if origin.package and origin.is_a_use:
            packages.setdefault(origin.package, []).append(origin)
    change = _WholeFile(source.path, Code(code.language), code, rewrites=True)
    return reader.check(change, side.at(code.ecosystem, source.installed.scope), UNLIMITED, packages)
