"""Packages that need no proof."""

from __future__ import annotations

from apiproof.packages.package import Package, canonical
from apiproof.project.config import Config
from apiproof.registry.evidence import Evidence
from apiproof.registry.record import PROVEN
from apiproof.source.code import PYPI

SKIPPED, BASELINE = "skipped", "baseline"


def is_skipped(package: Package, config: Config) -> bool:
    return package.key == "pypi:typing-extensions" or is_listed(package, config.skip_packages)


def waiver(evidence: Evidence, config: Config) -> str | None:
    if is_skipped(evidence.package, config):
        return SKIPPED
    return BASELINE if evidence.is_blank and is_listed(evidence.package, config.baseline) else None


def needs_proof(evidence: Evidence, config: Config) -> bool:
    return evidence.state.name != PROVEN and not waiver(evidence, config)


def is_listed(package: Package, patterns: tuple[str, ...]) -> bool:
    """By any of its names, in any spelling, or by a glob. A namespace (`google.cloud`) lists all that is in it."""
    names = {canonical(name) for name in package.names}
    if package.ecosystem == PYPI:
        words = package.name.split(".")
        names.update(canonical(".".join(words[:length])) for length in range(1, len(words)))
    for pattern in map(canonical, patterns):
        if pattern in names:
            return True
        if "*" in pattern or "?" in pattern or "[" in pattern:
            from fnmatch import fnmatchcase

            if any(fnmatchcase(name, pattern) for name in names):
                return True
    return False
