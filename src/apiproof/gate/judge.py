"""What a change adds that is not proven, and what is known about the packages that it uses."""

from __future__ import annotations

import os

from apiproof.gate.finding import Finding
from apiproof.gate.waivers import is_skipped, needs_proof
from apiproof.gate.wording import lack_of_proof
from apiproof.lessons import store
from apiproof.project.package import Origin, Package, canonical
from apiproof.project.project import Project
from apiproof.registry.evidence import Evidence, evidence_for
from apiproof.source.change import Change
from apiproof.source.code import PYPI, Code
from apiproof.source.uses import touched
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from apiproof.gate.rules import Bearing

MOST_IMPORTS = 2000


class Judgement(Struct):
    findings: list[Finding]
    known: list[Evidence]  # the packages with records that the change imports or uses
    bearings: list[Bearing]


def judge(change: Change, project: Project, most: int | None = MOST_IMPORTS) -> Judgement:
    """A command, which has time, passes no limit on the number of imports."""
    findings, known, folder = [], [], os.path.dirname(change.path)
    packages = packages_in(change.path, change.after, project, most)
    for package, origins in packages.items():
        evidence = project.remember(evidence_for, package, project, folder)
        if needs_proof(evidence, project.config) and (added := _added(origins, change, project, most)):
            absence = "" if package.installed else project.remember(_absence, package, project, folder)
            line, code = added.statement.line, evidence.state.name
            findings.append(Finding(change.path, line, code, package, lack_of_proof(evidence), evidence, absence))
        if evidence.records and touched(change, [origin.statement for origin in origins]):
            known.append(evidence)
    if project.config.check_names and any(package.installed for package in packages):
        from apiproof.gate import names

        findings += names.findings(change, packages, project, is_hurried=most is not None)
    if not project.remember(store.is_used, project):
        return Judgement(findings, known, [])
    from apiproof.gate import rules

    bearings = rules.on_change(change, project)
    return Judgement(findings + [it for each in bearings for it in each.findings(change.path)], known, bearings)


def _absence(package: Package, project: Project, folder: str) -> str:
    from apiproof.gate.absent import advice

    return advice(package, project, folder)


def adds_a_package(change: Change, project: Project) -> bool:
    """Whether there is anything to judge. This needs no records."""
    found = packages_in(change.path, change.after, project)
    return any(_added(origins, change, project, MOST_IMPORTS) for origins in found.values())


def known_in(path: str, code: Code, project: Project) -> list[Evidence]:
    found = (evidence_for(package, project, os.path.dirname(path)) for package in packages_in(path, code, project))
    return [evidence for evidence in found if evidence.records]


def packages_in(
    path: str, code: Code, project: Project, most: int | None = MOST_IMPORTS
) -> dict[Package, list[Origin]]:
    """The third-party packages that are not skipped, each with its imports."""
    first: dict[str, Package] = {}
    found: dict[Package, list[Origin]] = {}
    for origin in project.origins(path, code, most):
        if origin.package and not is_skipped(origin.package, project.config):
            found.setdefault(first.setdefault(origin.package.key, origin.package), []).append(origin)
    return found


def _added(origins: list[Origin], change: Change, project: Project, most: int | None) -> Origin | None:
    """The first import of the package's code, unless the file already had one."""
    first = next(_running(origins), None)
    if first is None or first.package is None:
        return None
    if first.package.ecosystem == PYPI and not _may_mention(change, first.package, project):
        return first
    return None if first.package.key in project.remember(_had, change.path, change.before, project, most) else first


def _may_mention(change: Change, package: Package, project: Project) -> bool:
    """If the old text has none of the package's names, it need not be parsed."""
    from apiproof.project.python.resolver import PythonResolver

    if not any(change.before.parts):
        return False
    installed = project.remember(PythonResolver, project, os.path.dirname(change.path)).installed()
    names = [*package.names, *(installed.modules_of(package.distribution) if installed else ())]
    text = change.before.text.lower()
    return not text.isascii() or any(canonical(name).partition("-")[0] in text for name in names)


def _had(path: str, code: Code, project: Project, most: int | None) -> set[str]:
    before = project.origins(path, code, most)
    return {origin.package.key for origin in _running(before) if origin.package}


def _running(origins: list[Origin]) -> Iterator[Origin]:
    return (origin for origin in origins if origin.is_a_use)
