"""Tries each package's newest release: do its claims survive, and does the project's code?"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from apiproof.audit.freshness import AuditedPackage, AuditedRecord
from apiproof.audit.indexes import without_credentials
from apiproof.audit.releases import is_newer
from apiproof.packages.environments import environments_of
from apiproof.packages.overlays import Overlays
from apiproof.packages.package import Package, same_version
from apiproof.project.project import Project
from apiproof.proofs.affected import with_affected_code
from apiproof.proofs.replay import CHANGED, COULD_NOT_RUN, LIVE, NO_PROOF, VERIFIED, Replay, replay
from apiproof.support.errors import Undecided
from apiproof.support.parallel import in_parallel
from apiproof.support.scratch import scratch_folder


class Verdict(Enum):
    BREAKS = "breaks"
    NOTHING_FOUND = "safe"  # programs read this value, so only the report's wording could change
    HOLDS = "holds"  # the project already has the newest release
    UNKNOWN = "unknown"
    NOT_REPLAYED = "not replayed"


@dataclass(frozen=True)
class BrokenLine:
    file: str | None
    line: int | None
    message: str


@dataclass(frozen=True)
class CodeCheck:
    """What a release does to the project's imports and calls."""

    broken_lines: tuple[BrokenLine, ...] = ()
    gaps: tuple[str, ...] = ()  # what could not be looked at


CheckCode = Callable[[list[str]], list[CodeCheck]]  # one result for each spec


@dataclass(frozen=True)
class Upgrade:
    package: Package
    target_version: str | None  # the one that proofs are replayed on
    replays: list[Replay]  # of every record about the package
    code: CodeCheck = CodeCheck()

    @property
    def changes_version(self) -> bool:
        return self.target_version is not None and not same_version(self.target_version, self.package.version or "")

    @property
    def breaks_a_claim(self) -> bool:
        return any(result.outcome == CHANGED for result in self.replays)

    @property
    def verdict(self) -> Verdict:
        outcomes = {result.outcome for result in self.replays}
        if self.breaks_a_claim or self.code.broken_lines:
            return Verdict.BREAKS
        if COULD_NOT_RUN in outcomes or self.code.gaps or self.target_version is None:
            return Verdict.UNKNOWN
        if VERIFIED not in outcomes:
            return Verdict.NOT_REPLAYED
        if not self.changes_version:
            return Verdict.HOLDS
        return Verdict.NOTHING_FOUND


def try_upgrades(
    records: Sequence[AuditedRecord], project: Project, timeout: float, check_code: CheckCode
) -> list[Upgrade]:
    """One upgrade for each package, with those that break something first."""
    about_packages = [audited for audited in records if audited.packages]
    with scratch_folder() as scratch:
        replayer = _Replayer(project, scratch, timeout)
        results = in_parallel(replayer.replay_on_newest, about_packages, "Replaying")
    results = with_affected_code(results, project, lambda file, error: None)  # the search for comments names it
    upgrades = _with_code_checked(_group_by_package(about_packages, results), project, check_code)
    return sorted(upgrades, key=lambda upgrade: (upgrade.verdict is not Verdict.BREAKS, upgrade.package.key))


def _with_code_checked(upgrades: list[Upgrade], project: Project, check_code: CheckCode) -> list[Upgrade]:
    """Claims can all hold while the project no longer even imports."""
    specs = {}
    for position, upgrade in enumerate(upgrades):
        if upgrade.target_version and upgrade.changes_version and upgrade.package.installed:
            environment = environments_of(project).at(upgrade.package.ecosystem, project.root)
            specs[position] = environment.spec(upgrade.package, upgrade.target_version)
    checked = list(upgrades)
    for position, code in zip(specs, check_code(list(specs.values())), strict=True):
        checked[position] = replace(upgrades[position], code=code)
    return checked


def _group_by_package(records: list[AuditedRecord], results: list[Replay]) -> list[Upgrade]:
    upgrades = {}
    for audited_record, result in zip(records, results, strict=True):
        for audited_package in audited_record.packages:
            package = audited_package.recorded.package
            target_version = _target_version(audited_package)
            key = (package.key, package.version, target_version)
            if key not in upgrades:
                upgrades[key] = Upgrade(package, target_version, replays=[])
            upgrades[key].replays.append(result)
    return list(upgrades.values())


def _target_version(audited: AuditedPackage) -> str | None:
    """The newest release, unless the project is ahead of it, on a pre-release say."""
    package = audited.recorded.package
    if is_newer(package.version, audited.releases.newest, package.ecosystem):
        return package.version
    return audited.releases.newest


class _Replayer:
    """Only a record's own packages are upgraded for it, so that a break is blamed on no other."""

    def __init__(self, project: Project, scratch: str, timeout: float) -> None:
        self._project = project
        self._scratch = scratch
        self._timeout = timeout
        self._overlays_by_specs: dict[tuple[str, ...], Overlays] = {}

    def replay_on_newest(self, audited: AuditedRecord) -> Replay:
        record = audited.record
        if record.proof is None:
            return Replay(record, NO_PROOF)
        if record.proof.env:
            return Replay(record, LIVE, f"it needs {', '.join(record.proof.env)}")
        try:
            overlays = self._overlays_for(audited.packages)
        except Undecided as error:
            return Replay(record, COULD_NOT_RUN, str(error))
        result = replay(record, self._project, timeout=self._timeout, overlays=overlays)
        if result.detail:
            result = replace(result, detail=without_credentials(result.detail))
        return result

    def _overlays_for(self, packages: Sequence[AuditedPackage]) -> Overlays | None:
        """None if the project already has every release that is to be tried."""
        specs = self._specs_to_install(packages)
        if not specs:
            return None
        # `setdefault` is one step, so threads that need the same releases share one build.
        return self._overlays_by_specs.setdefault(specs, Overlays(specs, self._scratch))

    def _specs_to_install(self, packages: Sequence[AuditedPackage]) -> tuple[str, ...]:
        specs = []
        for audited in packages:
            package = audited.recorded.package
            version = _target_version(audited)
            if version is None:
                raise Undecided(f"there is no release of {package.distribution} to try: {audited.releases.note}")
            if package.installed and same_version(version, package.version or ""):
                continue
            environment = environments_of(self._project).at(package.ecosystem, audited.recorded.folder)
            specs.append(environment.spec(package, version))
        return tuple(specs)
