"""What a check of a loop comes to."""

from __future__ import annotations

from apiproof.support.struct import Struct

PASS, FAIL, SKIP = "PASS", "FAIL", "SKIP"


class Fault(Struct):
    transition: str
    expected: str
    found: str
    file: str


class Check(Struct):
    loop: str
    layer: int
    name: str
    faults: list[Fault]
    skipped: str = ""  # why

    @property
    def result(self) -> str:
        return SKIP if self.skipped else FAIL if self.faults else PASS
