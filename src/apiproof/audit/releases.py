"""What an index knows about a package's releases, and the order of versions."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from packaging.version import InvalidVersion, Version

from apiproof.source.code import NPM


@dataclass(frozen=True)
class Releases:
    newest: str | None = None  # the newest final release that the project could install
    out_of_reach: str | None = None  # a newer one that it could not
    note: str | None = None  # why it could not; or, with neither release, why nothing is known
    versions: tuple[str, ...] = ()  # all that the project could install


def parse_version(version: str | None, ecosystem: str) -> Version | None:
    """None if it is no version. A build, such as 2.1+cpu, ranks as its release."""
    if not version:
        return None
    public = version.partition("+")[0]
    if ecosystem == NPM:
        # To npm, whatever follows a hyphen is a pre-release; to PyPI, 1.0-1 comes after 1.0.
        public = re.sub(r"-.*", ".dev0", public)
    try:
        return Version(public)
    except InvalidVersion:
        return None


def newest_final(versions: Iterable[str], ecosystem: str) -> str | None:
    """The newest that is not a pre-release."""
    finals = []
    for version in versions:
        parsed = parse_version(version, ecosystem)
        if parsed is not None and not parsed.is_prerelease:
            finals.append((parsed, version))
    if not finals:
        return None
    _, newest = max(finals)
    return newest


def is_newer(version: str | None, than: str | None, ecosystem: str) -> bool:
    """False if either is unknown."""
    parsed = parse_version(version, ecosystem)
    baseline = parse_version(than, ecosystem)
    return parsed is not None and baseline is not None and parsed > baseline
