from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from apiproof.cli.output import Unread, note, print_json, print_marked_up
from apiproof.gate import many_files as survey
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
        found = survey.in_diff(project, options.paths, options.since, options.staged, unread)
    else:
        found = survey.in_files(project, options.paths, unread)
    found.sort(key=lambda finding: (finding.path, finding.line))
    if options.format == "json":
        print_json([_as_json(finding, project) for finding in found])
    else:
        for finding in found:
            if options.format == "github":
                print_marked_up(_annotation(finding, project))
            else:
                print(_line(finding, project))
        if found:
            note(f"{count(len(found), 'finding')} in {count(len({finding.path for finding in found}), 'file')}.")
    return 1 if found else 2 * bool(unread)


def _as_json(finding: Finding, project: Project) -> dict[str, object]:
    return {
        "file": project.relative(finding.path),
        "line": finding.line,
        "code": finding.code,
        "package": finding.package.distribution,
        "message": finding.text,
    }


def _line(finding: Finding, project: Project) -> str:
    file = one_line(project.relative(finding.path), 1000)
    return f"{'./' * file.startswith(':')}{file}:{finding.line}: {finding.code} {finding.text}"


def _annotation(finding: Finding, project: Project) -> str:
    """GitHub wants the path from the top of the checkout, and its own escapes."""
    file = _escaped(os.path.relpath(finding.path, project.top), ":,")
    return f"::error file={file},line={finding.line},title=apiproof {finding.code}::{_escaped(finding.text)}"


def _escaped(text: str, also: str = "") -> str:
    return "".join(
        f"%{ord(mark):02X}" if mark in f"%\r\n{also}" else mark for mark in text if mark.isprintable() or mark in "\r\n"
    )
