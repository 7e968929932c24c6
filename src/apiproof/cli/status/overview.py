"""The report of `apiproof status` for a person. With no records, it fits one screen."""

from __future__ import annotations

import re
import sys

from apiproof.cli import calls_report
from apiproof.cli.findings import place_of
from apiproof.cli.output import note
from apiproof.cli.status import packages
from apiproof.cli.status.packages import Row
from apiproof.gate.batch import Result, judge_files
from apiproof.gate.finding import Finding
from apiproof.gate.waivers import SKIPPED, needs_proof
from apiproof.gate.wording import explore_command, remedy
from apiproof.project.project import Project
from apiproof.source.shell.installs import has_no_api
from apiproof.support.text import count, one_line

_MOST_CALLS = 5
_MOST_PACKAGES = 5
_FILES_OF_A_LARGE_PROJECT = 200
_TEST_FILE = r"(^|/)(tests?|__tests__|spec|e2e)/|(^|/)(test_|conftest\.)[^/]*$|[._](test|spec)\.\w+$"
_NOT_CHECKED = Result([], [], [], {})


def print_overview(project: Project, rows: list[Row], *, lists_all: bool) -> None:
    if not rows:
        print(f"No third-party imports found. {packages.mode_sentence(project.config)}")
        return
    result = _check_calls(project, rows)
    wrong_calls = [finding for finding in result.findings if finding.is_wrong_call]
    _print_calls(project, wrong_calls, result)
    print()

    worth_proving = _most_worth_proving(rows, [*wrong_calls, *result.deprecations])
    if lists_all or any(row.evidence.records for row in rows):
        packages.print_all(rows, project.config)
    else:
        _print_most_worth_proving(project, rows, worth_proving)
    print(f"\nNext: {_next_step(project, rows, worth_proving, result)}")


def _check_calls(project: Project, rows: list[Row]) -> Result:
    if not project.config.check_names:
        return _NOT_CHECKED
    files: set[str] = set()
    for row in rows:
        files.update(row.usage.files)
    if len(files) >= _FILES_OF_A_LARGE_PROJECT and not sys.stderr.isatty():  # a terminal gets a bar
        note(f"Checking the calls in {len(files)} files...")
    return judge_files(project, [], _already_named, deprecations=True)


def _already_named(file: str, cause: Exception) -> None:
    """The scan for packages has warned of each file that cannot be read."""


def _print_calls(project: Project, wrong_calls: list[Finding], result: Result) -> None:
    if not project.config.check_names:
        print(f"{calls_report.SWITCHED_OFF}.")
        return
    if wrong_calls:
        _print_wrong_calls(project, wrong_calls)
    elif calls_report.is_conclusive(result):
        print(calls_report.NONE_FOUND)
    if result.deprecations:
        total = count(len(result.deprecations), "deprecated call")
        print(f"{total}. See: apiproof gate --only calls --deprecated")
    for line in calls_report.unchecked_lines(result):
        print(line)


def _print_wrong_calls(project: Project, wrong_calls: list[Finding]) -> None:
    """Each mistake once, however many lines make it."""
    lines_by_mistake: dict[str, list[Finding]] = {}
    for finding in sorted(wrong_calls, key=lambda call: (_is_test(project.relative(call.path)), call.path, call.line)):
        lines_by_mistake.setdefault(finding.key, []).append(finding)
    mistakes = list(lines_by_mistake.values())

    print(f"{count(len(wrong_calls), 'call')} that the installed versions do not have:")
    for first, *repeats in mistakes[:_MOST_CALLS]:
        line = f"  {place_of(first, project)}: {first.key.removesuffix('.')}"
        if repeats:
            line += f" (and {count(len(repeats), 'more line')})"
        print(line)
    if left_out := mistakes[_MOST_CALLS:]:
        print(f"  …and {sum(map(len, left_out))} more.")


def _most_worth_proving(rows: list[Row], outdated_calls: list[Finding]) -> list[Row]:
    """Those that the project's own code leans on most. A wrong or deprecated call shows that the API has moved."""
    moved = {finding.package.key for finding in outdated_calls}

    def worth(row: Row) -> tuple[bool, bool, int, int]:
        outside_tests = len([file for file in row.usage.files if not _is_test(file)])
        return outside_tests > 0, row.usage.package.key in moved, outside_tests, len(row.usage.files)

    return sorted(filter(_can_be_proven, rows), key=worth, reverse=True)[:_MOST_PACKAGES]


def _can_be_proven(row: Row) -> bool:
    package = row.usage.package
    if row.waiver == SKIPPED or has_no_api(package.distribution):
        return False
    return package.installed and row.evidence.is_blank


def _is_test(file: str) -> bool:
    return bool(re.search(_TEST_FILE, file))


def _print_most_worth_proving(project: Project, rows: list[Row], worth_proving: list[Row]) -> None:
    mode = packages.mode_sentence(project.config)
    print(f"The project imports {count(len(rows), 'package')}, and has no records of them. {mode}")
    if worth_proving:
        print("Most worth proving:")
    names = [one_line(f"{row.usage.package.distribution} {row.usage.package.version or ''}") for row in worth_proving]
    for name, row in zip(names, worth_proving, strict=True):
        print(f"  {name:{max(map(len, names))}}  in {count(len(row.usage.files), 'file')}")
    if len(worth_proving) < len(rows):
        print("To list every package: apiproof status --all")


def _next_step(project: Project, rows: list[Row], worth_proving: list[Row], result: Result) -> str:
    if any(finding.is_wrong_call for finding in result.findings):
        return "mend the wrong calls. To see each in full: apiproof gate --only calls"
    if calls_report.lacks_an_environment(result) or not any(row.usage.package.installed for row in rows):
        return "install the project's packages. To see where apiproof looked for them: apiproof doctor"
    if result.gaps:
        return "find out why calls were not checked: apiproof doctor"
    for row in rows:
        if row.evidence.records and needs_proof(row.evidence, project.config):
            return f"renew the record of {one_line(row.usage.package.distribution)}. {remedy(row.evidence)}"
    if worth_proving:
        return f"in Claude Code, run {explore_command(worth_proving[0].usage.package.name)} to prove a package."
    return "see what newer releases would break: apiproof impact --latest"
