"""Replays proofs against the newest releases, and says for each package whether its claims survive."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence

from apiproof.audit.freshness import UNKNOWN, Check, Standing
from apiproof.audit.indexes import without_credentials
from apiproof.audit.releases import is_newer
from apiproof.packages.environments import environments_of
from apiproof.packages.overlays import Overlays
from apiproof.packages.package import Package, same_version
from apiproof.project.project import Project
from apiproof.proofs.replay import CHANGED, COULD_NOT_RUN, LIVE, NO_PROOF, VERIFIED, Replay, replay
from apiproof.support.errors import Undecided
from apiproof.support.parallel import in_parallel
from apiproof.support.struct import Struct

BREAKS, SAFE, HOLDS, NOT_REPLAYED = "breaks", "safe", "holds", "not replayed"


class Upgrade(Struct):
    package: Package
    version: str | None  # that proofs are replayed on
    replays: list[Replay]  # of every record about the package

    @property
    def verdict(self) -> str:
        outcomes = {each.outcome for each in self.replays}
        if CHANGED in outcomes:
            return BREAKS
        if COULD_NOT_RUN in outcomes or self.version is None:
            return UNKNOWN
        if VERIFIED not in outcomes:
            return NOT_REPLAYED
        return HOLDS if same_version(self.version, self.package.version or "") else SAFE


def upgrades(standings: Sequence[Standing], project: Project, timeout: float) -> list[Upgrade]:
    """Only a record's own packages are upgraded for it, so that a break is blamed on no other."""
    chosen = [standing for standing in standings if standing.checks]
    with tempfile.TemporaryDirectory(prefix="apiproof-", ignore_cleanup_errors=True) as scratch:
        shared: dict[tuple[str, ...], Overlays] = {}

        def attempt(standing: Standing) -> Replay:
            record = standing.record
            if record.proof is None:
                return Replay(record, NO_PROOF)
            if record.proof.env:
                return Replay(record, LIVE, f"it needs {', '.join(record.proof.env)}")
            try:
                specs = tuple(filter(None, (_spec(check, project) for check in standing.checks)))
                overlays = shared.setdefault(specs, Overlays(specs, os.path.realpath(scratch)))
            except Undecided as error:
                return Replay(record, COULD_NOT_RUN, str(error))
            result = replay(record, project, timeout=timeout, overlays=overlays if specs else None)
            is_loaded = specs and result.packages and "timed out" not in (result.detail or "")
            if (
                result.outcome == COULD_NOT_RUN
                and is_loaded
                and replay(record, project, timeout=timeout).outcome == VERIFIED
            ):
                result = result.replace(
                    outcome=CHANGED,
                    detail=f"it runs today, and not on this release: {result.detail or 'see its claims'}",
                )
            return result.replace(detail=result.detail and without_credentials(result.detail))

        results = in_parallel(attempt, chosen, "Replaying")
    found: dict[tuple[str, str | None, str | None], Upgrade] = {}
    for standing, result in zip(chosen, results, strict=True):
        for check in standing.checks:
            package, version = check.subject.package, _wanted(check)
            upgrade = found.setdefault((package.key, package.version, version), Upgrade(package, version, []))
            upgrade.replays.append(result)
    return sorted(found.values(), key=lambda upgrade: (upgrade.verdict != BREAKS, upgrade.package.key))


def _wanted(check: Check) -> str | None:
    """The newest release, unless the project is ahead of it, on a pre-release say."""
    package, newest = check.subject.package, check.answer.newest
    return package.version if is_newer(package.version, newest, package.ecosystem) else newest


def _spec(check: Check, project: Project) -> str | None:
    """None if that release is the one installed."""
    package, version = check.subject.package, _wanted(check)
    if version is None:
        raise Undecided(f"there is no release of {package.distribution} to try: {check.answer.note}")
    if package.installed and same_version(version, package.version or ""):
        return None
    return environments_of(project).at(package.ecosystem, check.subject.folder).spec(package, version)
