"""What a check of a loop comes to."""

from __future__ import annotations

from dataclasses import dataclass

PASS = "PASS"
FAIL = "FAIL"
SKIP = "SKIP"


@dataclass(frozen=True)
class Fault:
    """The fields are the keys in the report."""

    transition: str
    expected: str
    found: str
    file: str


@dataclass(frozen=True)
class Check:
    loop: str
    layer: int
    name: str
    faults: list[Fault]
    skipped: str = ""  # the reason, if it was skipped

    @property
    def result(self) -> str:
        if self.skipped:
            return SKIP
        if self.faults:
            return FAIL
        return PASS
