"""The one rule for what state a record's evidence is in."""

from __future__ import annotations

import time

from apiproof.project.package import Package, same_version
from apiproof.project.project import Project
from apiproof.registry.record import FAIL, PASS, PROVEN, REFUTED, STALE, Covered, Record
from apiproof.support.struct import Struct
from apiproof.support.text import count, one_line


class State(Struct):
    name: str
    reason: str | None = None


def state_of(record: Record, project: Project, folder: str | None = None, package: Package | None = None) -> State:
    """Versions are those that code in the folder gets. `package` is the one being asked about, if there is one."""
    if record.status == STALE:
        return State(STALE, "marked stale")
    if record.status == REFUTED or (record.claims(FAIL) and not record.claims(PASS)):
        return State(REFUTED, "every claim that ran failed" if not record.claims(PASS) else "marked so")
    config = project.config
    matches = []
    for covered in record.covers if config.version_aware_staleness else ():
        if covered.version:
            asked = package is not None and covered.is_about(package)
            present = [package.version] if package and asked else _versions(covered, project, folder, package)
            known = [version for version in present if version]
            if known and not any(same_version(covered.version, version) for version in known):
                now = "" if asked else f", and the project has {covered.name} {known[0]}"
                return State(STALE, one_line(f"proven on {covered.version}{now}", 160))
            matches.append(bool(known))
    if record.day is None:
        return State(STALE, f"its date, {one_line(record.date, 40)!r}, is unclear: write it as YYYY-MM-DD")
    age = today() - record.day
    multiplier = config.version_match_backstop_multiplier if matches and all(matches) else 1
    if age > config.stale_after_days * multiplier:
        return State(STALE, f"proven {count(age, 'day')} ago")
    return State(PROVEN)


def today() -> int:
    """The local date, in days since 1970."""
    return int(time.time() + time.localtime().tm_gmtoff) // 86400


def _versions(covered: Covered, project: Project, folder: str | None, asked: Package | None) -> list[str | None]:
    ecosystem = covered.ecosystem or (asked.ecosystem if asked else None)
    return [package.version for package in project.packages(covered.name, ecosystem, folder or project.root)]
