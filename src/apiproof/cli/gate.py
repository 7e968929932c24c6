"""`apiproof gate`: the hook's judgement, for people, pre-commit and CI."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from apiproof.cli import calls_report
from apiproof.cli.annotations import annotation
from apiproof.cli.findings import as_line, print_grouped
from apiproof.cli.output import Unread, note, print_json, print_marked_up
from apiproof.gate.batch import Result, judge_diff, judge_files
from apiproof.gate.finding import DEPRECATED, Finding
from apiproof.gate.wording import partly_checked
from apiproof.project.project import Project
from apiproof.support.errors import Undecided
from apiproof.support.text import count


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 no findings, 1 findings (whatever the mode), 2 none, but a file could not be read."
        " With --only calls, also 2 if the calls could not be checked."
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: the project)")
    parser.add_argument("--only", choices=("calls",), type=str.lower, help="report wrong calls, and ask for no proofs")
    parser.add_argument("--staged", action="store_true", help="only what the next commit adds")
    parser.add_argument("--since", metavar="REF", help="only what was added since the work branched off REF")
    parser.add_argument("--pre-commit", action="store_true", help="the range that pre-commit was given, else --staged")
    parser.add_argument("--deprecated", action="store_true", help="also list deprecated uses, which never fail it")
    parser.add_argument("--format", choices=("text", "json", "github"), default="text", type=str.lower)
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="the same as --format json")


def run(options: Namespace) -> int:
    project = Project.checked()
    only_calls = options.only == "calls"
    if only_calls and not project.config.check_names:
        raise Undecided(calls_report.SWITCHED_OFF)
    unread = Unread()
    result = _judge(project, options, unread)
    findings = result.findings
    if only_calls:
        findings = [finding for finding in findings if finding.is_wrong_call]
    listed = sorted([*findings, *result.deprecations], key=lambda finding: (finding.path, finding.line))
    _print_findings(listed, options.format, project)

    is_in_doubt = bool(unread)
    if only_calls:
        _say_what_was_checked(result, has_findings=bool(findings))
        is_in_doubt = is_in_doubt or not calls_report.is_conclusive(result)
    else:
        for gap in result.gaps:
            note(f"{partly_checked(gap)}.")
        if options.format == "text" and sys.stdout.isatty() and not listed and not is_in_doubt:
            print("No findings.")
    if findings:
        return 1
    return 2 if is_in_doubt else 0


def _judge(project: Project, options: Namespace, unread: Unread) -> Result:
    since, until = options.since, None
    if options.pre_commit and os.environ.get("PRE_COMMIT_FROM_REF"):
        since, until = os.environ["PRE_COMMIT_FROM_REF"], os.environ.get("PRE_COMMIT_TO_REF", "HEAD")
    staged = options.staged or (options.pre_commit and not until)
    if staged or since is not None:
        return judge_diff(
            project, options.paths, unread, since=since, until=until, staged=staged, deprecations=options.deprecated
        )
    return judge_files(project, options.paths, unread, deprecations=options.deprecated)


def _say_what_was_checked(result: Result, *, has_findings: bool) -> None:
    if not has_findings and calls_report.is_conclusive(result):
        note(calls_report.NONE_FOUND)
    for line in calls_report.unchecked_lines(result):
        note(line)


def _print_findings(findings: list[Finding], output_format: str, project: Project) -> None:
    if output_format == "json":
        print_json([_as_json(finding, project) for finding in findings])
        return
    if output_format == "text" and sys.stdout.isatty():
        print_grouped(findings, project)
        return
    for finding in findings:
        if output_format == "github":
            print_marked_up(_as_annotation(finding, project))
        else:
            print(as_line(finding, project))
    sys.stdout.flush()  # so that in a log, the total comes after the findings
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


def _as_annotation(finding: Finding, project: Project) -> str:
    level = "warning" if finding.code == DEPRECATED else "error"
    return annotation(level, f"apiproof {finding.code}", finding.text, project, finding.path, finding.line)
