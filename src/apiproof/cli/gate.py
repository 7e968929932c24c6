"""`apiproof gate`: the hook's judgement, for people, pre-commit and CI."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from apiproof.cli.annotations import annotation
from apiproof.cli.output import Unread, note, print_json, print_marked_up
from apiproof.gate.batch import judge_diff, judge_files
from apiproof.gate.finding import DEPRECATED, Finding
from apiproof.gate.wording import partly_checked
from apiproof.project.project import Project
from apiproof.support.text import count, one_line


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 no findings, 1 findings (whatever the mode), 2 none, but a file could not be read."
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: the project)")
    parser.add_argument("--staged", action="store_true", help="only what the next commit adds")
    parser.add_argument("--since", metavar="REF", help="only what was added since the work branched off REF")
    parser.add_argument("--pre-commit", action="store_true", help="the range that pre-commit was given, else --staged")
    parser.add_argument("--deprecated", action="store_true", help="also list deprecated uses, which never fail it")
    parser.add_argument("--format", choices=("text", "json", "github"), default="text", type=str.lower)
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="the same as --format json")


def run(options: Namespace) -> int:
    project = Project.checked()
    unread = Unread()
    deprecations = options.deprecated
    since, until = options.since, None
    if options.pre_commit and os.environ.get("PRE_COMMIT_FROM_REF"):
        since, until = os.environ["PRE_COMMIT_FROM_REF"], os.environ.get("PRE_COMMIT_TO_REF", "HEAD")
    staged = options.staged or (options.pre_commit and not until)
    if staged or since is not None:
        result = judge_diff(
            project, options.paths, unread, since=since, until=until, staged=staged, deprecations=deprecations
        )
    else:
        result = judge_files(project, options.paths, unread, deprecations=deprecations)
    listed = sorted([*result.findings, *result.deprecations], key=lambda finding: (finding.path, finding.line))
    _print_findings(listed, options.format, project)
    for gap in result.gaps:
        note(f"{partly_checked(gap)}.")
    if result.findings:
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
    level = "warning" if finding.code == DEPRECATED else "error"
    return annotation(level, f"apiproof {finding.code}", finding.text, project, finding.path, finding.line)
