"""Packages that need no proof."""

from __future__ import annotations

from apiproof.packages.package import Package, canonical
from apiproof.project.config import Config
from apiproof.registry.evidence import Evidence
from apiproof.registry.record import PROVEN
from apiproof.source.code import PYPI

SKIPPED = "skipped"
BASELINE = "baseline"
_ALWAYS_SKIPPED = "pypi:typing-extensions"
_ONLY_LOAD_IN_THEIR_OWN_RUNNER = ("npm:vitest", "npm:@jest/globals")  # so a proof cannot import them


def needs_proof(evidence: Evidence, config: Config) -> bool:
    return evidence.state.name != PROVEN and not waiver(evidence, config)


def waiver(evidence: Evidence, config: Config) -> str | None:
    """Why the package needs no proof. The baseline excuses a missing record, but not a stale or refuted one."""
    if is_skipped(evidence.package, config):
        return SKIPPED
    if evidence.is_blank and is_listed(evidence.package, config.baseline):
        return BASELINE
    if evidence.is_blank and evidence.package.key in _ONLY_LOAD_IN_THEIR_OWN_RUNNER:
        return SKIPPED
    return None


def is_skipped(package: Package, config: Config) -> bool:
    return package.key == _ALWAYS_SKIPPED or is_listed(package, config.skip_packages)


def is_listed(package: Package, patterns: tuple[str, ...]) -> bool:
    """By any of its names, in any spelling, or by a glob."""
    if not patterns:
        return False
    names = {canonical(name) for name in (*package.names, *_namespaces(package))}
    return any(_matches(canonical(pattern), names) for pattern in patterns)


def _namespaces(package: Package) -> list[str]:
    """`google` and `google.cloud` each list `google.cloud.storage`. In an npm name a dot means nothing."""
    if package.ecosystem != PYPI:
        return []
    words = package.name.split(".")
    return [".".join(words[:length]) for length in range(1, len(words))]


def _matches(pattern: str, names: set[str]) -> bool:
    if pattern in names:
        return True
    if "*" not in pattern and "?" not in pattern and "[" not in pattern:
        return False
    from fnmatch import fnmatchcase

    return any(fnmatchcase(name, pattern) for name in names)
