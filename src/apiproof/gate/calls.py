"""Names that a change uses and the installed version does not have."""

from __future__ import annotations

import os
from collections import Counter
from functools import cache

from apiproof.calls.verdict import MISSING, UNKNOWN, Verdict
from apiproof.gate.finding import NO_SUCH_NAME, Finding
from apiproof.gate.wording import label
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Origin, Package, same_version
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.source.change import Change
from apiproof.source.code import PYPI
from apiproof.source.imports import Import
from apiproof.source.reference import Reference
from apiproof.support.budget import Budget
from apiproof.support.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from apiproof.calls.python.reader import Names

SECONDS = 0.4  # that a hook spends on reading packages, of the half second that a cold call may take


def findings(change: Change, packages: dict[Package, list[Origin]], project: Project, budget: Budget) -> list[Finding]:
    found: dict[tuple[int, str], Finding] = {}
    confirmed = cache(lambda: _new_uses(change))
    for reference, package, verdict in verdicts(change, packages, project, budget):
        if verdict.answer == MISSING and verdict.depth > reference.settled and reference in confirmed():
            message = one_line(f"{label(package)}: {verdict.fault}. {verdict.advice}", 600)
            line = 0 if verdict.fault.startswith("there is no module") else reference.line  # once, not for each name
            finding = Finding(change.path, reference.line, NO_SUCH_NAME, package, message)
            found.setdefault((line, verdict.fault), finding)
    return list(found.values())


def _new_uses(change: Change) -> set[Reference]:
    """Less those that the file already had as often, on a line that the change only touches."""
    before = Counter((it.dotted, it.keyword) for it in change.before.references()) if change.added_lines else Counter()
    after = Counter((it.dotted, it.keyword) for it in change.after.references())
    return {it for it in change.after.references() if after[it.dotted, it.keyword] > before[it.dotted, it.keyword]}


def verdicts(
    change: Change, packages: dict[Package, list[Origin]], project: Project, budget: Budget
) -> Iterator[tuple[Reference, Package, Verdict]]:
    """For each use of one of the packages that is on an added line and is not guarded."""
    imports = [origin.statement for package, origins in packages.items() if package.installed for origin in origins]
    imported = {item.module.partition(".")[0] for item in imports}
    if not imported or change.path.endswith(".pyi"):
        return
    is_python = change.after.ecosystem == PYPI
    folder = os.path.dirname(change.path)
    keys = {package.key for package in packages}
    reading = budget.share_for("reading packages", SECONDS)
    for reference in change.likely_references(imports):
        if not reference.is_checkable or reference.module.partition(".")[0] not in imported:
            continue
        start = ".".join([reference.module, *reference.names[:2]])
        origin = project.remember(_origin, project, change.after.ecosystem, change.path, start)
        if (package := origin.package) and package.installed and package.key in keys:
            verdict = (
                _in_python(reference, package, project, folder, reading)
                if is_python
                else _in_npm(reference, package, project, folder)
            )
            yield reference, package, verdict


def _origin(project: Project, ecosystem: str, path: str, module: str) -> Origin:
    return environments_of(project).at(ecosystem, os.path.dirname(path)).origins(Import(module, 1), path)[0]


def _in_python(reference: Reference, package: Package, project: Project, folder: str, budget: Budget) -> Verdict:
    from apiproof.packages.python.environment import PythonEcosystem

    prefix = project.part(PythonEcosystem).environment(folder).prefix
    verdict = project.remember(_names, project, prefix, budget).verdict(reference) if prefix else Verdict(UNKNOWN)
    if verdict.answer == UNKNOWN:
        for name, said in project.remember(_seen_missing, package, project).items():
            if f"{reference.dotted}.".startswith(f"{name}."):
                owner, _, word = name.rpartition(".")
                return Verdict(MISSING, f"{owner} has no {word}", f"A proof saw: {said}", name.count(".") + 1)
    return verdict


def _names(project: Project, prefix: str, budget: Budget) -> Names:
    from apiproof.calls.python.modules import Modules
    from apiproof.calls.python.reader import Names
    from apiproof.packages.python.installed import Installed

    return Names(Modules(prefix, project.remember(Installed, prefix).sources(), budget))


def _seen_missing(package: Package, project: Project) -> dict[str, str]:
    """What a run found absent from this very version. The record's age does not matter."""
    records = (record for record in registry_of(project).covering(package) if record.has_valid_receipt)
    covered = (each for record in records for each in record.packages if each.is_about(package))
    same = (
        each for each in covered if each.version and package.version and same_version(each.version, package.version)
    )
    return {name: said for each in same for name, said in each.missing}


def _in_npm(reference: Reference, package: Package, project: Project, folder: str) -> Verdict:
    from apiproof.calls.node import subpaths as npm
    from apiproof.packages.node.environment import NodeEcosystem
    from apiproof.packages.node.specifiers import bare

    resolver, specifier = project.part(NodeEcosystem).environment(folder), bare(reference.module)
    home = project.remember(resolver.installed_at, package.name)
    if not home or not specifier.startswith(f"{package.name}/") or resolver.has_alias_for(specifier):
        return Verdict(UNKNOWN)
    return project.remember(npm.verdict, home, package.name, specifier[len(package.name) + 1 :].rstrip("/"))
