"""The one rule for what state a record's evidence is in."""

from __future__ import annotations

import os
import time

from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package, same_version
from apiproof.project.config import Config
from apiproof.project.project import Project
from apiproof.registry.record import FAIL, PASS, PROVEN, REFUTED, STALE, Covered, Record
from apiproof.support.struct import Struct
from apiproof.support.text import count, one_line


class State(Struct):
    name: str
    reason: str | None = None


def state_of(record: Record, project: Project, folder: str | None = None, package: Package | None = None) -> State:
    """Versions are those that code in the folder gets. `package` is the one being asked about, if there is one."""
    if record.tampering:
        return State(STALE, record.tampering)
    if record.status == STALE:
        return State(STALE, "only assumed" if record.is_only_assumed else "marked stale")
    if record.status == REFUTED or (record.claims(FAIL) and not record.claims(PASS)):
        return State(REFUTED, "every claim that ran failed" if not record.claims(PASS) else "marked so")
    if project.config.require_receipt and not record.has_valid_receipt:
        return State(STALE, "it has no receipt from a run, and this project requires one")
    present = present_versions(record, project, folder, package)
    state = _by_version(present, project.config, package) or _by_age(record, present, project.config)
    if state.name == STALE and record.has_valid_receipt:
        from apiproof.registry import renewals

        day = renewals.day_of(record, present)
        if day is not None and _by_age(record.replace(day=day), present, project.config).name == PROVEN:
            return State(PROVEN, "replayed on this machine")
    return state


def present_versions(
    record: Record, project: Project, folder: str | None = None, package: Package | None = None
) -> dict[Covered, list[str]]:
    """For each package that was proven at a version, those that it is known to have now."""
    folder = folder or folder_of(record, project)
    present = {}
    for covered in (each for each in record.covers if each.version):
        if package and covered.is_about(package):
            # Where it is not installed, the copy that the proof ran against is the one to go by.
            own = folder_of(record, project)
            found = (
                [package]
                if package.version
                else environments_of(project).packages(covered.name, package.ecosystem, own)
            )
        elif package:
            found = environments_of(project).packages(covered.name, covered.ecosystem or package.ecosystem, folder)
        else:
            found = environments_of(project).packages_anywhere(covered.name, covered.ecosystem, folder)
        present[covered] = [each.version for each in found if each.version]
    return present


def folder_of(record: Record, project: Project) -> str:
    """The folder whose packages the record is about."""
    return os.path.normpath(os.path.join(project.root, record.proof.folder if record.proof else ""))


def _by_version(present: dict[Covered, list[str]], config: Config, asked: Package | None) -> State | None:
    for covered, versions in present.items() if config.version_aware_staleness else ():
        if versions and not any(same_version(covered.version or "", version) for version in versions):
            now = "" if asked and covered.is_about(asked) else f", and the project has {covered.name} {versions[0]}"
            return State(STALE, one_line(f"proven on {covered.version}{now}", 160))
    return None


def _by_age(record: Record, present: dict[Covered, list[str]], config: Config) -> State:
    if record.day is None:
        return State(STALE, f"its date, {one_line(record.date, 40)!r}, is unclear: write it as YYYY-MM-DD")
    is_known = config.version_aware_staleness and present and all(present.values())
    age = today() - record.day
    if age > config.stale_after_days * (config.version_match_backstop_multiplier if is_known else 1):
        return State(STALE, f"proven {count(age, 'day')} ago")
    return State(PROVEN)


def today() -> int:
    """The local date, in days since 1970."""
    return int(time.time() + time.localtime().tm_gmtoff) // 86400
