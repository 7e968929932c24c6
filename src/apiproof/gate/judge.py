"""What a change adds that is not proven, and what is known about the packages that it uses."""

from __future__ import annotations

import os

from apiproof.gate.finding import Finding
from apiproof.gate.waivers import is_skipped, needs_proof
from apiproof.gate.wording import lack_of_proof
from apiproof.lessons import store
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Origin, Package, canonical
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, evidence_for
from apiproof.source.change import Change
from apiproof.source.code import PYPI, Code
from apiproof.source.uses import touched
from apiproof.support.budget import Budget
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from apiproof.gate.rules import LessonMatch


class Judgement(Struct):
    findings: list[Finding]
    known: list[Evidence]  # the packages with records that the change imports or uses
    lesson_matches: list[LessonMatch]


def judge(change: Change, project: Project, budget: Budget) -> Judgement:
    findings, known, folder = [], [], os.path.dirname(change.path)
    packages = packages_in(change.path, change.after, project, budget)
    for package, origins in packages.items():
        evidence = project.remember(evidence_for, package, project, folder)
        if needs_proof(evidence, project.config) and (added := _added(origins, change, project, budget)):
            absence = "" if package.installed else project.remember(_absence, package, project, folder)
            line, code = added.statement.line, evidence.state.name
            findings.append(Finding(change.path, line, code, package, lack_of_proof(evidence), evidence, absence))
        if evidence.records and touched(change, [origin.statement for origin in origins]):
            known.append(evidence)
    if project.config.check_names and any(package.installed for package in packages):
        from apiproof.gate import calls as names

        findings += names.findings(change, packages, project, budget)
    if not project.remember(store.is_used, project):
        return Judgement(findings, known, [])
    from apiproof.gate import rules

    lesson_matches = rules.on_change(change, project)
    return Judgement(
        findings + [it for each in lesson_matches for it in each.findings(change.path)], known, lesson_matches
    )


def _absence(package: Package, project: Project, folder: str) -> str:
    from apiproof.gate.install_advice import advice

    return advice(package, environments_of(project).at(package.ecosystem, folder))


def adds_a_package(change: Change, project: Project, budget: Budget) -> bool:
    """Whether there is anything to judge. This needs no records."""
    found = packages_in(change.path, change.after, project, budget)
    return any(_added(origins, change, project, budget) for origins in found.values())


def known_in(path: str, code: Code, project: Project, budget: Budget) -> list[Evidence]:
    found = (
        evidence_for(package, project, os.path.dirname(path)) for package in packages_in(path, code, project, budget)
    )
    return [evidence for evidence in found if evidence.records]


def packages_in(path: str, code: Code, project: Project, budget: Budget) -> dict[Package, list[Origin]]:
    """The third-party packages that are not skipped, each with its imports."""
    first: dict[str, Package] = {}
    found: dict[Package, list[Origin]] = {}
    for origin in environments_of(project).origins(path, code, budget):
        if origin.package and not is_skipped(origin.package, project.config):
            found.setdefault(first.setdefault(origin.package.key, origin.package), []).append(origin)
    return found


def _added(origins: list[Origin], change: Change, project: Project, budget: Budget) -> Origin | None:
    """The first import of the package's code, unless the file already had one."""
    first = next(_running(origins), None)
    if first is None or first.package is None:
        return None
    if first.package.ecosystem == PYPI and not _may_mention(change, first.package, project):
        return first
    return None if first.package.key in project.remember(_had, change.path, change.before, project, budget) else first


def _may_mention(change: Change, package: Package, project: Project) -> bool:
    """If the old text has none of the package's names, it need not be parsed."""

    if not any(change.before.parts):
        return False
    names = [*package.names, *environments_of(project).at(PYPI, os.path.dirname(change.path)).import_names(package)]
    text = change.before.text.lower()
    return not text.isascii() or any(canonical(name).partition("-")[0] in text for name in names)


def _had(path: str, code: Code, project: Project, budget: Budget) -> set[str]:
    before = environments_of(project).origins(path, code, budget)
    return {origin.package.key for origin in _running(before) if origin.package}


def _running(origins: list[Origin]) -> Iterator[Origin]:
    return (origin for origin in origins if origin.is_a_use)
