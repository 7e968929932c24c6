"""The source `test`: the project's own test command, run on both sides in throw-away copies."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from apiproof.impact.report import Finding, Note, Report, Source
from apiproof.impact.sides import Sides
from apiproof.impact.suite.commands import Bench, Run
from apiproof.impact.suite.failures import Failure, installed_line_that_raised
from apiproof.support.errors import Undecided
from apiproof.support.text import count, listed, one_line

_MAKES_ITS_OWN_ENVIRONMENT = r"(?:^|[;&|(]|-m|run)\s*(?:\S*/)?(tox|nox|hatch|uvx|pipx|docker)(?:\s|$)"
_MOST_NAMES = 3


def check_tests(command: str, timeout: float, sides: Sides, progress: Callable[[str], None], report: Report) -> None:
    if tool := re.search(_MAKES_ITS_OWN_ENVIRONMENT, command):
        raise Undecided(f"{tool[1]} installs packages of its own, so give the command that it runs, such as pytest")
    progress("Running the tests with the old versions")
    old = Bench(sides.old, sides).run(command, timeout, "old")
    progress("Running the tests with the new versions")
    bench = Bench(sides.new, sides)
    new = bench.run(command, timeout, "new")
    if new.has_passed and not old.has_passed:  # as when the code has been mended for the upgrade
        report.checked.tests_ran = True
        report.notes.append(Note("The tests pass with the new versions, though not with the old."))
        return
    if not old.has_passed and not (old.results.failures and old.results.have_some_passed):
        raise Undecided(
            f"the tests fail with the old versions too, so a comparison shows nothing. With the new: {new.whole.error}"
        )
    failures = _new_failures(old, new)
    if failures:
        progress("Running them again, to see what fails each time")
        again = _new_failures(old, bench.run(command, timeout, "new"))
        for name in failures.keys() - again.keys():
            report.notes.append(Note(f"{name} failed once and not again, so it is taken for flaky."))
        for finding in _findings([failures[key] for key in failures if key in again], bench, sides):
            _add(finding, report)
    report.checked.tests_ran = True
    if not old.has_passed:
        _add_old_failures(old, new, report)


def _add_old_failures(old: Run, new: Run, report: Report) -> None:
    """Code that was mended for the new versions fails with the old, and those failures can hide new ones."""
    before, after = old.results.failures, new.results.failures
    on_both_sides = [failure for name, failure in after.items() if name in before]
    in_another_way = [failure for failure in on_both_sides if failure.error != before[failure.name].error]
    have_some_recovered = any(map(new.results.shows_passing, before))
    if have_some_recovered and in_another_way:
        report.gaps.append(
            f"the code seems to be mended for the new versions, yet these tests fail with both, each time in another "
            f"way: {_names_of(in_another_way)}. With the new: {one_line(in_another_way[0].error)}"
        )
    elif on_both_sides:
        report.notes.append(Note(f"These tests fail with the old versions too: {_names_of(on_both_sides)}."))
    else:
        report.notes.append(Note(f"{count(len(before), 'test')} already failed with the old versions."))


def _add(finding: Finding, report: Report) -> None:
    """A line that is reported already only gains the names of the tests."""
    for index, known in enumerate(report.findings):
        if finding.file and (known.file, known.line) == (finding.file, finding.line):
            report.findings[index] = replace(known, detail=f"{known.detail} {finding.detail}".strip())
            return
    report.findings.append(finding)


def _new_failures(old: Run, new: Run) -> dict[str, Failure]:
    if new.has_passed:
        return {}
    if not new.results.failures:
        return {new.whole.name: new.whole}
    failures = new.results.failures
    return {name: failures[name] for name in failures if old.has_passed or old.results.shows_passing(name)}


def _findings(failures: list[Failure], bench: Bench, sides: Sides) -> list[Finding]:
    """One for all the tests that fail at a line."""
    by_place: dict[tuple[str | None, int | None, str], list[Failure]] = {}
    for failure in failures:
        file, line = bench.place_of(failure)
        by_place.setdefault((file, line, "" if file else failure.error), []).append(failure)
    package = ", ".join(move.name for move in sides.named_moves[:_MOST_NAMES])
    findings = []
    for (file, line, _), alike in by_place.items():
        cause = one_line(alike[0].error) or "a test fails"
        raised_at = installed_line_that_raised(alike[0].trace)
        advice = f"It is raised in the installed file {raised_at}." if raised_at else ""
        findings.append(Finding(file, line, package, Source.TEST, cause, advice, detail=f"Fails: {_names_of(alike)}"))
    return findings


def _names_of(failures: list[Failure]) -> str:
    return listed([one_line(failure.name) or "the collection of tests" for failure in failures], _MOST_NAMES)
