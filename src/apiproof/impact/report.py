"""What an impact run has learned. Text, JSON and the rest only render it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum


class Verdict(Enum):
    BREAKS = "breaks"
    NOTHING_FOUND = "nothing found"
    UNKNOWN = "unknown"


class Source(Enum):
    CALL = "call"
    IMPORT = "import"
    CLAIM = "claim"
    TEST = "test"


@dataclass(frozen=True)
class Move:
    """A package whose version differs between the two sides. It has none on a side that lacks it."""

    name: str
    ecosystem: str
    old: str | None
    new: str | None

    def __str__(self) -> str:
        return f"{self.name} {self.old or '(none)'} -> {self.new or '(none)'}"


@dataclass(frozen=True)
class Finding:
    file: str | None  # from the project's root; None for a failed test that names no line of the project
    line: int | None
    package: str
    found_by: Source
    cause: str
    advice: str = ""
    detail: str = ""  # what is particular to this place, such as the names of the tests

    @property
    def message(self) -> str:
        return " ".join(filter(None, [f"{self.cause.rstrip('.:')}.", self.advice, self.detail]))


@dataclass(frozen=True)
class Note:
    """Worth knowing, and no break."""

    message: str
    file: str | None = None
    line: int | None = None


@dataclass
class Checked:
    uses: int = 0  # of the packages that move
    unknown_uses: int = 0  # of those
    imports: int = 0
    claims: int = 0
    tests_ran: bool = False


@dataclass
class Report:
    """Of one trial. Each source adds to it."""

    label: str
    moves: list[Move] = field(default_factory=list)  # those that were asked for come first
    findings: list[Finding] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # what should have been looked at, and could not be
    checked: Checked = field(default_factory=Checked)

    @property
    def verdict(self) -> Verdict:
        if self.findings:
            return Verdict.BREAKS
        return Verdict.UNKNOWN if self.gaps else Verdict.NOTHING_FOUND


def combined(reports: list[Report]) -> Report:
    whole = Report(", ".join(report.label for report in reports))
    for report in reports:
        whole.moves += [move for move in report.moves if move not in whole.moves]
        whole.findings += report.findings
        whole.notes += report.notes
        whole.gaps += report.gaps
        whole.checked.uses += report.checked.uses
        whole.checked.unknown_uses += report.checked.unknown_uses
        whole.checked.imports = max(whole.checked.imports, report.checked.imports)
        whole.checked.claims += report.checked.claims
        whole.checked.tests_ran |= report.checked.tests_ran
    return whole
