"""What the driver tells apiproof. `proofs/report.py` reads it, and has the same words."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from enum import Enum


class Outcome(str, Enum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    SLIP = "slip"
    HIDDEN = "hidden"
    CAUGHT = "caught"
    REFUSED = "refused"
    DUPLICATE = "duplicate"
    UNREACHABLE = "unreachable"
    ABSENT = "absent"


class Flaw(str, Enum):
    ANY_EXCEPTION = "any exception"
    CONSTANT = "constant"
    EITHER_WAY = "either way"
    EMPTY = "empty"
    INSENSITIVE = "insensitive"
    LITERAL = "literal"
    MESSAGE = "message"
    MOCK = "mock"
    NEVER_RAN = "never ran"
    OTHER_ERROR = "other error"
    UNASSERTED = "unasserted"
    UNAWAITED = "unawaited"
    UNCALLED = "uncalled"
    UNREACHED = "unreached"


@dataclass
class Result:
    outcome: Outcome
    detail: str | None = None
    flaws: list[Flaw | None] = field(default_factory=list)
    claim: str = ""
    group: str = ""
    used: bool = False  # whether the test used the package
    packages: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)


@dataclass
class Installed:
    name: str
    version: str
    site: str | None  # the folder that holds its code; None for an editable install, whose code may be anywhere
    missing: dict[str, str] = field(default_factory=dict)


@dataclass
class Report:
    runtime: str
    packages: list[Installed | None]
    tests: list[Result] = field(default_factory=list)
    problem: str | None = None

    def write(self, path: str) -> None:
        with open(path, "w", encoding="utf-8") as file:
            json.dump(asdict(self), file)
