"""What a driver reports about a run. These are facts; `grading.py` decides what they show."""

from __future__ import annotations

import json
from dataclasses import dataclass
from enum import Enum
from typing import Any

from apiproof.support import files


class Outcome(Enum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    SLIP = "slip"  # a mistake in the test itself
    HIDDEN = "hidden"  # it passed, although an assertion in a callback failed
    CAUGHT = "caught"  # an assertion began and did not end true, and the test caught that itself
    REFUSED = "refused"  # by the machine: a read-only folder, a socket, a sandbox, a full disk
    DUPLICATE = "duplicate"  # a later test has the same name, and takes its place
    UNREACHABLE = "unreachable"
    ABSENT = "absent"


class Flaw(Enum):
    """Why a check could not have failed."""

    MOCK = "mock"
    ANY_EXCEPTION = "any exception"
    SWALLOWED = "swallowed"
    UNREACHED = "unreached"
    EMPTY = "empty"
    UNCALLED = "uncalled"
    UNAWAITED = "unawaited"
    LITERAL = "literal"
    CONSTANT = "constant"
    EITHER_WAY = "either way"  # the test passes down another branch or handler too
    INSENSITIVE = "insensitive"  # it still passed when the package's results were disturbed
    NEVER_RAN = "never ran"  # an assertion in an empty loop, after a return, or in a callback that was not called
    UNASSERTED = "unasserted"  # a comparison, or an expectation, whose result is dropped
    OTHER_ERROR = "other error"  # what was raised is not what the claim names
    LOOSE = "loose"  # it holds only because JavaScript converts one of the two values
    MESSAGE = "message"  # the expected value stands where the assertion's message goes


@dataclass(frozen=True)
class ReportedTest:
    claim: str
    group: str  # its class or suites, if it has any
    used_package: bool
    outcome: Outcome
    detail: str | None
    flaws: list[Flaw | None]  # for each check that ran, or for the one that failed; None for a sound check
    packages: tuple[str, ...] = ()  # the third-party ones that it really used
    names: tuple[str, ...] = ()  # the dotted public names that it really used, or showed to be absent


@dataclass(frozen=True)
class LoadedPackage:
    name: str
    version: str | None
    missing: dict[str, str]  # the error for each dotted name that the proof uses and the package lacks


@dataclass(frozen=True)
class Report:
    runtime: str
    packages: list[LoadedPackage | None]  # in the job's order; None for one that is not installed
    tests: list[ReportedTest]
    problem: str | None


def read_report(path: str) -> Report | None:
    """None if the driver ended before it wrote one."""
    try:
        fields = json.loads(files.peek(path))
    except ValueError:
        return None
    if not fields:
        return None
    return Report(
        runtime=fields["runtime"],
        packages=[_package(package) for package in fields["packages"]],
        tests=[_test(test) for test in fields["tests"]],
        problem=fields.get("problem"),
    )


def _package(fields: dict[str, Any] | None) -> LoadedPackage | None:
    if fields is None:
        return None
    return LoadedPackage(fields["name"], fields.get("version"), fields.get("missing", {}))


def _test(fields: dict[str, Any]) -> ReportedTest:
    return ReportedTest(
        claim=fields["claim"],
        group=fields["group"],
        used_package=fields["used"],
        outcome=Outcome(fields["outcome"]),
        detail=fields.get("detail"),
        flaws=[Flaw(flaw) if flaw else None for flaw in fields.get("flaws", [])],
        packages=tuple(fields.get("packages", [])),
        names=tuple(fields.get("names", [])),
    )
