"""`apiproof gate`: the hook's judgement, for people, pre-commit and CI."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from apiproof.cli.output import Unread, note, print_json, print_marked_up
from apiproof.gate.batch import findings_in_diff, findings_in_files
from apiproof.gate.finding import Finding
from apiproof.project.project import Project
from apiproof.support.text import count, one_line


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 no findings, 1 findings (whatever the mode), 2 none, but a file could not be read."
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: the project)")
    parser.add_argument("--staged", action="store_true", help="only what the next commit adds")
    parser.add_argument("--since", metavar="REF", help="only what was added since the work branched off REF")
    parser.add_argument("--format", choices=("text", "json", "github"), default="text", type=str.lower)
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="the same as --format json")


def run(options: Namespace) -> int:
    project = Project.checked()
    unread = Unread()
    if options.staged or options.since is not None:
        findings = findings_in_diff(project, options.paths, unread, since=options.since, staged=options.staged)
    else:
        findings = findings_in_files(project, options.paths, unread)
    findings.sort(key=lambda finding: (finding.path, finding.line))
    _print_findings(findings, options.format, project)
    if findings:
        return 1
    return 2 if unread else 0


def _print_findings(findings: list[Finding], output_format: str, project: Project) -> None:
    if output_format == "json":
        print_json([_as_json(finding, project) for finding in findings])
        return
    for finding in findings:
        if output_format == "github":
            print_marked_up(_as_annotation(finding, project))
        else:
            print(_as_line(finding, project))
    if findings:
        paths = {finding.path for finding in findings}
        note(f"{count(len(findings), 'finding')} in {count(len(paths), 'file')}.")


def _as_json(finding: Finding, project: Project) -> dict[str, object]:
    return {
        "file": project.relative(finding.path),
        "line": finding.line,
        "code": finding.code,
        "package": finding.package.distribution,
        "message": finding.text,
    }


def _as_line(finding: Finding, project: Project) -> str:
    file = one_line(project.relative(finding.path), 1000)
    if file.startswith(":"):  # GitHub Actions would take a line that starts with "::" for a command
        file = f"./{file}"
    return f"{file}:{finding.line}: {finding.code} {finding.text}"


def _as_annotation(finding: Finding, project: Project) -> str:
    """GitHub wants the path from the top of the checkout, and its own escapes."""
    file = _escape(os.path.relpath(finding.path, project.top), special="%\r\n:,")
    message = _escape(finding.text, special="%\r\n")
    return f"::error file={file},line={finding.line},title=apiproof {finding.code}::{message}"


def _escape(text: str, special: str) -> str:
    """Control characters that have no escape are dropped."""
    pieces = []
    for character in text:
        if character in special:
            pieces.append(f"%{ord(character):02X}")
        elif character.isprintable():
            pieces.append(character)
    return "".join(pieces)
