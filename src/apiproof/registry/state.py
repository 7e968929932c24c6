"""The one rule for what state a record's evidence is in."""

from __future__ import annotations

import os
import time

from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package, same_version
from apiproof.project.config import Config
from apiproof.project.project import Project
from apiproof.registry.record import FAIL, PASS, PROVEN, REFUTED, STALE, Covered, Record
from apiproof.support.home import SECONDS_A_DAY
from apiproof.support.struct import Struct
from apiproof.support.text import count, one_line, shell_word

_PROVEN_ON = "proven on "
_REASON_LENGTH = 160
_SHOWN_DATE_LENGTH = 40


class State(Struct):
    name: str
    reason: str | None = None

    @property
    def is_for_another_version(self) -> bool:
        return self.name == STALE and (self.reason or "").startswith(_PROVEN_ON)


def state_of(record: Record, project: Project, folder: str | None = None, package: Package | None = None) -> State:
    """Versions are those that code in the folder gets. `package` is the one being asked about, if there is one."""
    config = project.config
    if state := _by_content(record, config):
        return state
    present = present_versions(record, project, folder, package)
    state = _by_version(present, config, package) or _by_age(record, present, config)
    if state.name == STALE and _is_renewed(record, present, project):
        return State(PROVEN, "replayed on this machine")
    return state


def present_versions(
    record: Record, project: Project, folder: str | None = None, package: Package | None = None
) -> dict[Covered, list[str]]:
    """For each package that was proven at a version, the versions that it is known to have now."""
    folder = folder or folder_of(record, project)
    environments = environments_of(project)
    present = {}
    for covered in record.covers:
        if not covered.version:
            continue
        if package is None:
            copies = environments.packages_anywhere(covered.name, covered.ecosystem, folder)
        elif not covered.is_about(package):
            copies = environments.packages(covered.name, covered.ecosystem or package.ecosystem, folder)
        elif package.version:
            copies = [package]
        else:  # it is not installed here, so go by the copy that the proof ran against
            copies = environments.packages(covered.name, package.ecosystem, folder_of(record, project))
        present[covered] = [copy.version for copy in copies if copy.version]
    return present


def folder_of(record: Record, project: Project) -> str:
    """The folder whose packages the record is about."""
    folder = record.proof.folder if record.proof else ""
    return os.path.normpath(os.path.join(project.root, folder))


def _by_content(record: Record, config: Config) -> State | None:
    """The state that the record has whatever the date and the versions, if there is one."""
    if record.tampering:
        return State(STALE, record.tampering)
    if record.status == STALE:
        return State(STALE, "only assumed" if record.is_only_assumed else "marked stale")
    if not record.claims(PASS) and (record.status == REFUTED or record.claims(FAIL)):
        return State(REFUTED, "every claim that ran failed")
    if record.status == REFUTED:
        return State(REFUTED, "marked refuted")
    if config.require_receipt and not record.has_valid_receipt:
        return State(STALE, "it has no receipt from a run, and this project requires one")
    return None


def _by_version(present: dict[Covered, list[str]], config: Config, asked_about: Package | None) -> State | None:
    if not config.version_aware_staleness:
        return None
    for covered, versions in present.items():
        if not versions or any(same_version(covered.version or "", version) for version in versions):
            continue
        reason = f"{_PROVEN_ON}{covered.version}"
        if not (asked_about and covered.is_about(asked_about)):  # whoever asks about a package shows its version
            reason += f", and the project has {covered.name} {versions[0]}"
        return State(STALE, one_line(reason, _REASON_LENGTH))
    return None


def _by_age(record: Record, present: dict[Covered, list[str]], config: Config) -> State:
    if record.day is None:
        typed = one_line(record.date, _SHOWN_DATE_LENGTH)
        return State(STALE, f"its date, {typed!r}, is unclear: write it as YYYY-MM-DD")
    lifetime = config.stale_after_days
    if config.version_aware_staleness and present and all(present.values()):
        lifetime *= config.version_match_backstop_multiplier  # a change of version would have been noticed
    age = today() - record.day
    if age > lifetime:
        return State(STALE, f"proven {count(age, 'day')} ago")
    return State(PROVEN)


def _is_renewed(record: Record, present: dict[Covered, list[str]], project: Project) -> bool:
    """Whether the proof was replayed on this machine, on these versions, and lately enough."""
    if not record.has_valid_receipt:
        return False
    from apiproof.registry import renewals

    day = renewals.day_of(record, present, project.root)
    return day is not None and _by_age(record.replace(day=day), present, project.config).name == PROVEN


def verify_command(targets: list[str], *, update: bool) -> str:
    words = ["apiproof verify"]
    if update:
        words.append("--update")
    if any(target.startswith("-") for target in targets):
        words.append("--")
    return " ".join([*words, *map(shell_word, targets)])


def today() -> int:
    """The local date, in days since 1970."""
    return int(time.time() + time.localtime().tm_gmtoff) // SECONDS_A_DAY
