"""`apiproof impact`: which lines of the project another version of a package would break."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from apiproof.cli.annotations import annotation
from apiproof.cli.options import timeout_option
from apiproof.cli.output import note, print_json, print_marked_up
from apiproof.cli.records import warn_of_unreadable
from apiproof.impact import rendering
from apiproof.impact.engine import Settings, run_trials
from apiproof.impact.report import Report, Verdict, combined
from apiproof.impact.selection.choice import trials_for
from apiproof.project.project import Project
from apiproof.support.errors import Undecided

_TEST_TIMEOUT = 600
_EXIT_STATUS = {Verdict.NOTHING_FOUND: 0, Verdict.BREAKS: 1, Verdict.UNKNOWN: 2}


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 nothing found, 1 it breaks, 2 unknown."
    parser.add_argument(
        "specs", nargs="*", metavar="SPEC", help="httpx==0.28.1, zod@4, or a name for its newest release"
    )
    ways = parser.add_mutually_exclusive_group()
    ways.add_argument("--since", metavar="REF", help="the versions that manifests and lock files changed since REF")
    ways.add_argument("--latest", action="store_true", help="each direct dependency's newest release, one at a time")
    ways.add_argument("--fresh", action="store_true", help="what a new install would get within the declared ranges")
    ways.add_argument("--lowest", action="store_true", help="the lowest versions that the declared ranges allow")
    parser.add_argument("--test", metavar="COMMAND", help="also run this shell command on both sides, in a copy")
    timeout_option(parser, _TEST_TIMEOUT, "for each run of the tests")
    parser.add_argument("--format", choices=("text", "json", "github", "markdown"), default="text", type=str.lower)
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="the same as --format json")


def run(options: Namespace) -> int:
    if options.test is not None and not options.test.strip():
        raise Undecided("--test needs a command, such as pytest")
    project = Project.checked()
    warn_of_unreadable(project)
    trials = trials_for(
        project,
        specs=options.specs,
        since=options.since,
        latest=options.latest,
        fresh=options.fresh,
        lowest=options.lowest,
    )
    reports = run_trials(project, trials, Settings(options.test, options.timeout, progress=_show_progress))
    if options.format == "json":
        print_json(rendering.as_json(reports))
    elif options.format == "markdown":
        print(rendering.as_markdown(reports))
    else:
        if options.format == "github":
            _print_annotations(combined(reports), project)
        print(rendering.as_text(reports))
    return _EXIT_STATUS[combined(reports).verdict]


def _show_progress(doing: str) -> None:
    note(f"{doing}...")


def _print_annotations(report: Report, project: Project) -> None:
    for finding in report.findings:
        title = f"apiproof impact {finding.package}"
        print_marked_up(annotation("error", title, finding.message, project, finding.file, finding.line))
    for remark in report.notes:
        print_marked_up(annotation("notice", "apiproof impact", remark.message, project, remark.file, remark.line))
    for gap in report.gaps:
        print_marked_up(annotation("warning", "apiproof impact", f"Not checked: {gap}", project))
