"""What an index answers, and the order of versions."""

from __future__ import annotations

import re

from packaging.version import InvalidVersion, Version

from apiproof.source.code import NPM
from apiproof.support.struct import Struct


class Answer(Struct):
    newest: str | None = None  # the newest final release that the project could install
    beyond: str | None = None  # a newer one that it could not
    note: str | None = None  # why not; or, with neither, why nothing is known


def rank(version: str, ecosystem: str) -> Version | None:
    """Its place in the order, or None if it is no version. A build, such as 2.1+cpu, ranks as its release."""
    public = version.partition("+")[0]
    try:
        # To npm, whatever follows a hyphen is a pre-release; to PyPI, 1.0-1 comes after 1.0.
        return Version(re.sub(r"-.*", ".dev0", public) if ecosystem == NPM else public)
    except InvalidVersion:
        return None


def finals(versions: list[str], ecosystem: str) -> list[str]:
    """Without pre-releases, the newest first."""
    ranked = ((place, version) for version in versions if (place := rank(version, ecosystem)))
    return [version for place, version in sorted(ranked, reverse=True) if not place.is_prerelease]


def is_newer(version: str | None, than: str | None, ecosystem: str) -> bool:
    one, other = rank(version or "", ecosystem), rank(than or "", ecosystem)
    return bool(one and other and one > other)
