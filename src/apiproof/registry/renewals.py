"""Clean replays on this machine. They renew a record here, so that teammates on other versions need not rewrite it."""

from __future__ import annotations

from apiproof.registry.record import Covered, Record
from apiproof.support import files, home
from apiproof.support.text import digest


def day_of(record: Record, present: dict[Covered, list[str]]) -> int | None:
    """When this very proof last gave the recorded results on these versions."""
    day = files.head(_path(record, present))
    return int(day) if day.isdecimal() else None


def renew(record: Record, present: dict[Covered, list[str]], day: int) -> None:
    files.try_to_write(_path(record, present), str(day).encode())


def revoke(record: Record, present: dict[Covered, list[str]]) -> None:
    files.remove(_path(record, present))


def _path(record: Record, present: dict[Covered, list[str]]) -> str:
    receipt = record.proof.receipt if record.proof else None
    versions = list(present.values())
    return home.path("replays", digest(repr((receipt, versions))))
