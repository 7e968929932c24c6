"""What a project's calls were like before an installer ran, and which of them it has broken since.

The old release is gone once the installer has run, so its half of the comparison is made beforehand.
"""

from __future__ import annotations

from collections.abc import Collection

from apiproof.gate.finding import NO_SUCH_NAME, CallReport, Finding
from apiproof.gate.survey import Source, Survey
from apiproof.gate.wording import label
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package, required_imports
from apiproof.project.project import Project
from apiproof.support import cache
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from apiproof.support.cache import Stamp


class Baseline(Struct):
    """Plain data, since it waits on disk while the command runs. Each table goes by a file's path."""

    root: str
    ecosystems: list[str]
    has_all_sources: bool
    stamps: dict[str, Stamp]
    installed: dict[str, dict[str, dict[str, Any]]]  # the fields of each package that it imports, by its key
    by_reading: dict[str, set[tuple[int, str]]]  # what was wrong already
    in_full: dict[str, set[tuple[int, str]]]

    def packages_of(self, path: str) -> list[Package]:
        return [Package(**fields) for fields in self.installed.get(path, {}).values()]


class VersionChange(Struct):
    package: Package  # as it was
    new_version: str | None  # None if it is no longer installed


class Breakage(Struct):
    findings: list[Finding]
    partly_checked: int  # files


def baseline_of(survey: Survey, project: Project, ecosystems: Collection[str]) -> Baseline:
    stamps = {}
    installed = {}
    for source in survey.sources:
        path = source.change.path
        stamps[path] = cache.stamp(path)
        installed[path] = {package.key: package.fields() for package in source.packages if package.installed}
    by_reading = {path: _identities(report) for path, report in survey.by_reading.items()}
    in_full = {path: _identities(report) for path, report in survey.in_full.items()}
    return Baseline(project.root, list(ecosystems), survey.has_all_sources, stamps, installed, by_reading, in_full)


def version_changes(baseline: Baseline, project: Project) -> list[VersionChange]:
    """Of the packages that the project imports."""
    changes = []
    asked = set()
    for path in baseline.installed:
        for old in baseline.packages_of(path):
            environment = environments_of(project).at(old.ecosystem, path)
            if (environment.scope, old) in asked:
                continue
            asked.add((environment.scope, old))
            new = environment.package(old.name)
            if not new.installed:
                changes.append(VersionChange(old, None))
            elif new.version != old.version:
                changes.append(VersionChange(old, new.version))
    return list({(change.package.key, change.package.version): change for change in changes}.values())


def breakage_since(baseline: Baseline, survey: Survey) -> Breakage:
    """A file that the command wrote is left to the Stop check: its lines are new ones."""
    sources = {source.change.path: source for source in survey.sources}
    findings = []
    partly_checked = 0
    for path, stamp in baseline.stamps.items():
        if cache.stamp(path) != stamp:
            continue
        if path not in baseline.in_full or path not in survey.in_full:
            partly_checked += 1
        if source := sources.get(path):
            findings += _lost_imports(source, baseline)
            findings += _new_findings(source, baseline, survey)
    return Breakage(findings, partly_checked)


def _new_findings(source: Source, baseline: Baseline, survey: Survey) -> list[Finding]:
    """Like is compared with like, or an old mistake that only the checker sees would pass for a new one."""
    path = source.change.path
    if path in baseline.in_full and path in survey.in_full:
        old, report = baseline.in_full[path], survey.in_full[path]
    elif path in baseline.by_reading and path in survey.by_reading:
        old, report = baseline.by_reading[path], survey.by_reading[path]
    else:
        return []
    just_added = {package.key for package in source.packages} - baseline.installed[path].keys()
    findings = [finding for finding in report.findings if finding.package.key not in just_added]
    return [finding for finding in findings if _identity(finding) not in old]


def _lost_imports(source: Source, baseline: Baseline) -> list[Finding]:
    """The imports of packages that were installed and are not, unless the code allows for that."""
    path = source.change.path
    old_by_name = {package.name: package for package in baseline.packages_of(path)}
    findings = []
    for package, origins in source.packages.items():
        old = old_by_name.get(package.name)
        if package.installed or old is None:
            continue
        for origin in required_imports(origins, source.change.after):
            message = f"{label(old)} is no longer installed."
            findings.append(Finding(path, origin.statement.line, NO_SUCH_NAME, old, message))
    return findings


def _identities(report: CallReport) -> set[tuple[int, str]]:
    return {_identity(finding) for finding in report.findings}


def _identity(finding: Finding) -> tuple[int, str]:
    """Not its words: each release words the same mistake in its own way, and a line that failed is no news."""
    return finding.line, finding.package.key
