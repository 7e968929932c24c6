"""From what each test did to what that shows about its claim. Both languages are graded here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from apiproof.proofs.report import Flaw, Outcome, ReportedTest
from apiproof.registry.record import FAIL, PASS, UNTESTED, Claim

# Of several flaws in one test, the first in this table is named.
_FLAW_REASONS = {
    Flaw.MOCK: "it asserts on a mock of the very thing claimed; call the real one",
    Flaw.ANY_EXCEPTION: "it accepts any exception; name the one that is expected",
    Flaw.SWALLOWED: "its assertion is caught and ignored; take it out of the block that catches it",
    Flaw.EITHER_WAY: "it passes either way; expect one outcome, with no branch or handler for the other",
    Flaw.UNREACHED: "what follows the line that raises never runs; keep only that line in the block",
    Flaw.NEVER_RAN: "one of its assertions never ran; first assert that there is something to check",
    Flaw.UNASSERTED: "a check is written and never made; put `assert` before a comparison, and `with` before `raises`",
    Flaw.OTHER_ERROR: "it accepts another error or warning than the claim names; expect exactly that one",
    Flaw.EMPTY: "it asserts on all of nothing; assert how many there are too",
    Flaw.UNCALLED: "it tests a method that it never calls; to claim that one exists, use hasattr",
    Flaw.UNAWAITED: "it never waits for the result; await it, or consume it",
    Flaw.LOOSE: "the values are of different types, and only loosely equal; use node:assert/strict",
    Flaw.MESSAGE: "its second argument is only a message; compare the two values",
    Flaw.LITERAL: "it asserts on literals, and the package was never used for them; assert on what the package gives",
    Flaw.CONSTANT: "its assertion is constant; compare what the package gives with the value that you expect",
    Flaw.INSENSITIVE: "it passes whatever the package returns; compare the result with the value that you expect",
}
_ACCIDENT_REASONS = {
    Outcome.SKIPPED: "skipped",
    Outcome.SLIP: "the test itself broke",
    Outcome.HIDDEN: (
        "an assertion failed and was caught out of sight; keep the value, and assert on it in the test itself"
    ),
    Outcome.CAUGHT: "an assertion failed and the test caught it; expect one outcome, and let the other fail the test",
    Outcome.UNREACHABLE: "the connection failed",
    Outcome.ABSENT: "something that the test needs is missing",
    Outcome.REFUSED: "the machine refused; use a temporary folder, or run it where this is allowed",
    Outcome.DUPLICATE: "two tests share a name, so this one never ran; rename it",
}
_WORST_FIRST = (FAIL, UNTESTED, PASS)
_MOST_NAMES = 20  # for one claim, since they are committed
_WEAK_PASS = "kept as it was recorded, though it would now be untested"


def grade(tests: list[ReportedTest], has_package: bool, earlier_passes: Collection[str] = ()) -> list[Claim]:
    """Tests that state one claim, as parametrized ones do, are as good as the worst of them.

    `earlier_passes` are the keys of claims that passed under the looser rules of an earlier release.
    """
    groups_by_claim = defaultdict(set)
    for test in tests:
        groups_by_claim[test.claim].add(test.group)

    claims: dict[str, Claim] = {}
    for test in tests:
        text = test.claim
        if test.group and len(groups_by_claim[test.claim]) > 1:  # "returns [] for null" in two suites is two claims
            text = f"{test.group}: {test.claim}"
        claim = _graded(text, test, has_package)
        if claim.result == UNTESTED and claim.key in earlier_passes and _passes_as_before(test, has_package):
            claim = Claim(text, PASS, f"{_WEAK_PASS}: {claim.observed}")
        else:
            claim = claim.replace(packages=test.packages, names=test.names)
        claims[claim.key] = _merged(claims.get(claim.key, claim), claim)
    return list(claims.values())


def _passes_as_before(test: ReportedTest, has_package: bool) -> bool:
    """Whether only its form is faulted. A test that no longer checks anything shows that the package has changed."""
    if test.outcome in (Outcome.CAUGHT, Outcome.DUPLICATE):
        return True
    has_checked = any(flaw is not Flaw.EMPTY for flaw in test.flaws)
    return test.outcome is Outcome.PASSED and has_checked and (test.used_package or not has_package)


def _merged(first: Claim, second: Claim) -> Claim:
    worse = second if _is_worse(second, first) else first
    for claim in (first, second):
        if worse.result == PASS and claim.observed:  # it stays an earlier release's claim, with no packages
            return claim
    packages = sorted({*first.packages, *second.packages})
    names = list(dict.fromkeys([*first.names, *second.names]))[:_MOST_NAMES]
    return worse.replace(packages=tuple(packages), names=tuple(sorted(names)))


def _is_worse(claim: Claim, other: Claim) -> bool:
    return _WORST_FIRST.index(claim.result) < _WORST_FIRST.index(other.result)


def _graded(text: str, test: ReportedTest, has_package: bool) -> Claim:
    if test.outcome in _ACCIDENT_REASONS:
        reason = _ACCIDENT_REASONS[test.outcome]
        if test.detail:
            reason += f": {test.detail}"
        return Claim(text, UNTESTED, reason)

    weakness = _why_it_shows_nothing(test, has_package)
    if test.outcome is Outcome.PASSED:
        if weakness:
            return Claim(text, UNTESTED, f"could not have failed: {weakness}")
        return Claim(text, PASS)
    if weakness:
        return Claim(text, UNTESTED, f"its failure shows nothing: {weakness}")
    return Claim(text, FAIL, test.detail)


def _why_it_shows_nothing(test: ReportedTest, has_package: bool) -> str | None:
    """One sound check is enough, if the test used the package and has no second way to pass."""
    if not test.flaws:
        return "no assertion ran; assert on what the package gives, outside any branch or loop"
    if Flaw.EITHER_WAY in test.flaws and test.outcome is Outcome.PASSED:
        return _FLAW_REASONS[Flaw.EITHER_WAY]
    if all(_is_disqualifying(flaw, test.outcome, has_package) for flaw in test.flaws):
        for flaw, reason in _FLAW_REASONS.items():
            if flaw in test.flaws:
                return reason
    if has_package and not test.used_package:
        return "the test never used the package; call it, and assert on what it gives"
    return None


def _is_disqualifying(flaw: Flaw | None, outcome: Outcome, has_package: bool) -> bool:
    if flaw in (Flaw.MOCK, Flaw.LITERAL):  # these only say that the package was left out
        return has_package
    if outcome is Outcome.FAILED:  # it did fail, so neither a broad catch nor a swallowed assertion matters
        return flaw is Flaw.CONSTANT
    return flaw is not None
