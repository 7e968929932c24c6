"""The gate's findings as text: a line each for programs, and grouped for a person at a terminal."""

from __future__ import annotations

from apiproof.cli.output import LINE_LENGTH, print_table
from apiproof.gate.finding import DEPRECATED, RULE, Finding
from apiproof.gate.wording import explore_command
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.registry.evidence import NO_RECORD
from apiproof.support.text import count, one_line


def place_of(finding: Finding, project: Project) -> str:
    file = one_line(project.relative(finding.path), LINE_LENGTH)
    if file.startswith(":"):  # GitHub Actions would take a line that starts with "::" for a command
        file = f"./{file}"
    return f"{file}:{finding.line}"


def as_line(finding: Finding, project: Project) -> str:
    return f"{place_of(finding, project)}: {finding.code} {finding.text}"


def print_grouped(findings: list[Finding], project: Project) -> None:
    """What will fail at run time comes first. The last line sums up, since the start may have scrolled away."""
    wrong_calls = [finding for finding in findings if finding.is_wrong_call]
    broken_rules = [finding for finding in findings if finding.code == RULE]
    deprecated = [finding for finding in findings if finding.code == DEPRECATED]
    unrecorded, unproven = _by_package(findings)

    totals = []
    for noun, group in (("wrong call", wrong_calls), ("broken rule", broken_rules), ("deprecated call", deprecated)):
        if group:
            totals.append(count(len(group), noun))
            _print_lines(totals[-1], [as_line(finding, project) for finding in group])
    if unproven:
        totals.append(f"{count(len(unproven), 'package')} with no current proof")
        _print_lines(totals[-1], [_package_line(imports, project) for imports in unproven])
    if unrecorded:
        totals.append(f"{count(len(unrecorded), 'package')} with no record")
        _print_unrecorded(totals[-1], unrecorded, project)
    if totals:
        print(f"Found: {', '.join(totals)}.")


def _by_package(findings: list[Finding]) -> tuple[list[list[Finding]], list[list[Finding]]]:
    """The imports of each package that has no record, and of each that is unproven for another reason."""
    unrecorded: dict[Package, list[Finding]] = {}
    unproven: dict[str, list[Finding]] = {}
    for finding in findings:
        if not finding.evidence:
            continue
        if finding.evidence.state.reason == NO_RECORD:
            unrecorded.setdefault(finding.package, []).append(finding)
        else:
            unproven.setdefault(finding.text, []).append(finding)
    return sorted(unrecorded.values(), key=len, reverse=True), list(unproven.values())


def _print_lines(heading: str, lines: list[str]) -> None:
    print(f"{heading}:", *lines, "", sep="\n")


def _package_line(imports: list[Finding], project: Project) -> str:
    line = as_line(imports[0], project)
    if len(imports) > 1:
        return f"{line} (and in {count(len(imports) - 1, 'more file')})"
    return line


def _print_unrecorded(heading: str, imports_by_package: list[list[Finding]], project: Project) -> None:
    rows = []
    for imports in imports_by_package:
        package = imports[0].package
        version = (package.version or "?") if package.installed else "not installed"
        rows.append([package.name, version, str(len(imports)), place_of(imports[0], project)])
    print(f"{heading}:")
    print_table(("Package", "Version", "Files", "First import"), rows)
    print(f"\nTo prove one, run {explore_command('PACKAGE')} in Claude Code.")
    print("To look for wrong calls alone, run: apiproof gate --only calls\n")
