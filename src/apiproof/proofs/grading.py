"""From what each test did to what that shows about its claim. Both languages are graded here."""

from __future__ import annotations

from typing import Any

from apiproof.registry.record import FAIL, PASS, UNTESTED, Claim

_COULD_NOT_FAIL = {
    "mock": "it asserts on a mock of the very thing claimed",
    "any exception": "it accepts any exception; name the one that is expected",
    "swallowed": "its assertion is caught and ignored",
    "unreached": "an assertion after the line that raises never runs; move it out of the block",
    "empty": "it asserts on all of nothing",
    "uncalled": "it tests a method that it never calls; to claim that one exists, use hasattr",
    "unawaited": "it never waits for the result; await it, or consume it",
    "literal": "it asserts on literals, and the package was never used for them",
    "constant": "its assertion is constant",
}
_ABOUT_USE = ("mock", "literal")
_ACCIDENTS = {
    "skipped": "skipped",
    "slip": "the test itself broke",
    "hidden": "an assertion failed and was caught out of sight; keep the value, and assert on it in the test itself",
    "unreachable": "the connection failed",
    "absent": "something that the test needs is missing",
}
_WORST_FIRST = (FAIL, UNTESTED, PASS)


def grade(tests: list[dict[str, Any]], needs_use: bool) -> list[Claim]:
    """Tests that state one claim, as parametrized ones do, are as good as the worst of them."""
    claims: dict[str, Claim] = {}
    groups: dict[str, set[str]] = {}
    for test in tests:
        groups.setdefault(test["claim"], set()).add(test["group"])
    for test in tests:
        # "returns [] for null" in two suites is two claims.
        is_ambiguous = test["group"] and len(groups[test["claim"]]) > 1
        claim = Claim(f"{test['group']}: {test['claim']}" if is_ambiguous else test["claim"], *_result(test, needs_use))
        claims[claim.key] = min(claims.get(claim.key, claim), claim, key=lambda it: _WORST_FIRST.index(it.result))
    return list(claims.values())


def _result(test: dict[str, Any], needs_use: bool) -> tuple[str, str | None]:
    outcome, detail = test["outcome"], test.get("detail")
    if outcome in _ACCIDENTS:
        return UNTESTED, f"{_ACCIDENTS[outcome]}: {detail}" if detail else _ACCIDENTS[outcome]
    flaws = [None if flaw in _ABOUT_USE and not needs_use else flaw for flaw in test["flaws"]]
    if outcome == "failed":  # it did fail, so neither a broad catch nor a swallowed assertion matters
        flaws = [flaw if flaw in (*_ABOUT_USE, "constant") else None for flaw in flaws]
    if not flaws:
        why = "no assertion ran"
    elif None not in flaws:
        why = next(text for flaw, text in _COULD_NOT_FAIL.items() if flaw in flaws)
    elif needs_use and not test["used"]:
        why = "the test never used the package"
    else:
        return (PASS, None) if outcome == "passed" else (FAIL, detail)
    return UNTESTED, f"could not have failed: {why}" if outcome == "passed" else f"its failure shows nothing: {why}"
