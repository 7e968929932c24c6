"""Findings for the names that a change uses and the installed version does not have."""

from __future__ import annotations

import os
from collections import Counter

from apiproof.calls.check import CallChecker, CheckedUse
from apiproof.calls.verdict import UNKNOWN, Answer, FaultKind, Verdict
from apiproof.gate.finding import NO_SUCH_NAME, Finding
from apiproof.gate.wording import label
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Origin, Package, same_version
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.source.change import Change
from apiproof.source.code import PYPI
from apiproof.source.reference import Reference
from apiproof.support.budget import Budget
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_LONGEST_MESSAGE = 600


def findings(change: Change, packages: dict[Package, list[Origin]], project: Project, budget: Budget) -> list[Finding]:
    """One for each fault on each line. A missing module is reported once, however many of its names are used."""
    reported: dict[tuple[int | None, str], Finding] = {}
    new_uses = None  # worked out on first need, since it takes a parse of the whole file
    for checked in project.part(ProjectCalls).check(change, packages, budget):
        use, fault = checked.use, checked.verdict.fault
        if fault is None or not fault.is_caused_by(use):
            continue
        if new_uses is None:
            new_uses = _new_uses(change)
        if use not in new_uses:
            continue
        message = one_line(f"{label(checked.package)}: {fault.description}. {fault.advice}", _LONGEST_MESSAGE)
        finding = Finding(change.path, use.line, NO_SUCH_NAME, checked.package, message)
        line = None if fault.kind is FaultKind.NO_MODULE else use.line
        reported.setdefault((line, fault.description), finding)
    return list(reported.values())


def _new_uses(change: Change) -> set[Reference]:
    """The uses that the file now has more of. Editing the line around an old mistake does not make it a new one."""
    uses = change.after.references()
    old_uses = change.before.references() if change.added_lines else []
    added = Counter(map(_what_is_used, uses)) - Counter(map(_what_is_used, old_uses))
    return {use for use in uses if _what_is_used(use) in added}


def _what_is_used(use: Reference) -> tuple[str, str]:
    return use.dotted, use.keyword


class ProjectCalls:
    """Verdicts from reading a project's packages. Where reading cannot tell, the project's proofs may."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._checker = CallChecker()
        self._proven_missing: dict[Package, dict[str, str]] = {}

    def check(self, change: Change, packages: dict[Package, list[Origin]], budget: Budget) -> Iterator[CheckedUse]:
        environment = environments_of(self._project).at(change.after.ecosystem, os.path.dirname(change.path))
        for checked in self._checker.check(change, environment, budget, packages):
            # Only Python proofs record the names that they found missing.
            if checked.verdict.answer is Answer.UNKNOWN and environment.ecosystem == PYPI:
                yield checked.replace(verdict=self._verdict_from_proofs(checked.use, checked.package))
            else:
                yield checked

    def _verdict_from_proofs(self, use: Reference, package: Package) -> Verdict:
        if package not in self._proven_missing:
            self._proven_missing[package] = _missing_in_proofs(package, self._project)
        for name, error in self._proven_missing[package].items():
            if f"{use.dotted}.".startswith(f"{name}."):
                return Verdict.missing_attribute(name, f"A proof saw: {error}")
        return UNKNOWN


def _missing_in_proofs(package: Package, project: Project) -> dict[str, str]:
    """The names that a run found absent from this very version, each with its error. A record's age does not matter."""
    errors: dict[str, str] = {}
    for record in registry_of(project).covering(package):
        if not record.has_valid_receipt:
            continue
        for proven in record.packages:
            is_same_version = proven.version and package.version and same_version(proven.version, package.version)
            if proven.is_about(package) and is_same_version:
                errors.update(proven.missing)
    return errors
