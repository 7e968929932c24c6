"""A run's reports as text, as Markdown and as JSON."""

from __future__ import annotations

from apiproof.impact.report import Checked, Finding, Note, Report, Verdict, combined
from apiproof.support.markdown_text import escape
from apiproof.support.text import count, listed, one_line

_LINE_LIMIT = 1000
_MOST_MOVES = 6
_MOST_NOTE_PLACES = 5
_NOTHING_TO_TRY = "No version would change."


def as_text(reports: list[Report]) -> str:
    blocks = []
    for report in reports:
        blocks.append([_heading(report)])
        for findings in _by_cause(report.findings):
            first = findings[0]
            advice = [f"  {first.advice}"] if first.advice else []
            blocks.append([f"{first.cause} [{first.found_by.value}]", *advice, *(f"  {_entry(f)}" for f in findings)])
        blocks.append([f"Note: {note}" for note in _note_lines(report.notes)])
        blocks.append([f"Not checked: {gap}" for gap in report.gaps])
    blocks.append(closing_lines(reports))
    return "\n\n".join("\n".join(map(_indented_line, block)) for block in blocks if block)


def as_markdown(reports: list[Report]) -> str:
    blocks = [f"## apiproof impact: {combined(reports).verdict.value}"]
    for report in reports:
        blocks.append(f"### {escape(_heading(report))}")
        for findings in _by_cause(report.findings):
            first = findings[0]
            blocks.append(f"**{escape(first.cause)}** ({first.found_by.value}) {escape(first.advice)}")
            blocks.append(_bullets([_entry(finding) for finding in findings]))
        blocks.append(_bullets([f"Note: {note}" for note in _note_lines(report.notes)]))
        blocks.append(_bullets([f"Not checked: {gap}" for gap in report.gaps]))
    blocks += map(escape, closing_lines(reports))
    return "\n\n".join(block.strip() for block in blocks if block)


def as_json(reports: list[Report]) -> dict[str, object]:
    trials = [{"label": report.label, **_report_as_json(report)} for report in reports]
    return {**_report_as_json(combined(reports)), "trials": trials}


def _report_as_json(report: Report) -> dict[str, object]:
    checked = report.checked
    return {
        "verdict": report.verdict.value,
        "packages": [
            {"name": move.name, "ecosystem": move.ecosystem, "from": move.old, "to": move.new} for move in report.moves
        ],
        "findings": [_finding_as_json(finding) for finding in report.findings],
        "notes": [*_note_lines(report.notes, most_places=None), *(f"Not checked: {gap}" for gap in report.gaps)],
        "checked": {
            "uses": checked.uses,
            "unknown": checked.unknown_uses,
            "imports": checked.imports,
            "claims": checked.claims,
            "tests": checked.tests_ran,
        },
    }


def _finding_as_json(finding: Finding) -> dict[str, object]:
    return {
        "file": finding.file,
        "line": finding.line,
        "package": finding.package,
        "found_by": finding.found_by.value,
        "message": finding.message,
    }


def closing_lines(reports: list[Report]) -> list[str]:
    whole = combined(reports)
    lines = [] if reports else [_NOTHING_TO_TRY]
    if len(reports) > 1:
        for verdict in (Verdict.BREAKS, Verdict.UNKNOWN, Verdict.NOTHING_FOUND):
            if labels := [report.label for report in reports if report.verdict is verdict]:
                lines.append(f"{verdict.value.capitalize()}: {', '.join(labels)}")
    return [*lines, _looked_at(whole.checked), f"Verdict: {whole.verdict.value}"]


def _looked_at(checked: Checked) -> str:
    tests = "the tests ran" if checked.tests_ran else "no tests ran"
    return (
        f"Looked at: {count(checked.uses, 'use')} ({checked.unknown_uses} unknown), "
        f"{count(checked.imports, 'module')} imported, {count(checked.claims, 'claim')} replayed, {tests}."
    )


def _heading(report: Report) -> str:
    return listed(report.moves, _MOST_MOVES) or report.label


def _by_cause(findings: list[Finding]) -> list[list[Finding]]:
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.cause, []).append(finding)
    return list(groups.values())


def _entry(finding: Finding) -> str:
    place = f"{finding.file}:{finding.line}" if finding.file else "(no line of the project)"
    return f"{place} {finding.detail}".strip()


def _note_lines(notes: list[Note], most_places: int | None = _MOST_NOTE_PLACES) -> list[str]:
    places_by_message: dict[str, list[str]] = {}
    for note in notes:
        places = places_by_message.setdefault(note.message, [])
        if note.file:
            places.append(f"{note.file}:{note.line or 1}")
    lines = []
    for message, places in places_by_message.items():
        shown = listed(places, most_places or len(places))
        lines.append(f"{shown}: {message}" if shown else message)
    return lines


def _indented_line(line: str) -> str:
    indent = "  " if line.startswith(" ") else ""
    return indent + one_line(line.strip(), _LINE_LIMIT)


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {escape(line)}" for line in lines)
