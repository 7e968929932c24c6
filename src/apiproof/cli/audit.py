from __future__ import annotations

import json
import os
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import TYPE_CHECKING

from apiproof.cli.options import json_option, timeout_option
from apiproof.project.project import Project
from apiproof.proofs.runner import TIMEOUT
from apiproof.support import files, libraries
from apiproof.support.errors import Undecided

if TYPE_CHECKING:
    from apiproof.audit.upgrades import CodeCheck

_INDEX_TIMEOUT = 45


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 the report is written, 1 --replay found a break, 2 bad usage or config."
    parser.add_argument(
        "--mark-stale", action="store_true", help="mark as stale each record whose package has a newer release"
    )
    parser.add_argument("--replay", action="store_true", help="try the proofs and the code on the newest releases")
    parser.add_argument("--offline", action="store_true", help="use no network: every newest release is unknown")
    parser.add_argument("--output", metavar="FILE", help="also write the report to this file")
    timeout_option(parser, _INDEX_TIMEOUT, "for the indexes to answer about one package", "--index-timeout")
    timeout_option(parser, TIMEOUT, "for each proof")
    json_option(parser)


def run(options: Namespace) -> int:
    _check_options(options)
    project = Project.checked()
    libraries.load()
    from apiproof.audit.findings import audit
    from apiproof.audit.json_report import as_json
    from apiproof.audit.markdown_report import as_markdown

    findings = audit(
        project,
        offline=options.offline,
        replay=options.replay,
        mark_stale=options.mark_stale,
        index_timeout=options.index_timeout,
        proof_timeout=options.timeout,
        check_code=partial(_check_code, project, options.timeout),
    )
    report = json.dumps(as_json(findings), indent=2) + "\n" if options.json else as_markdown(findings)
    print(report, end="")
    if options.output:
        files.write(os.path.realpath(options.output), report.encode("utf-8", "replace"))
    if findings.breaking_upgrades:
        return 1
    return 0


def _check_code(project: Project, timeout: float, specs: list[str]) -> list[CodeCheck]:
    """`impact` gets its releases from `audit`, so they are joined here."""
    from apiproof.audit.upgrades import BrokenLine, CodeCheck
    from apiproof.impact.engine import Settings, run_trials
    from apiproof.impact.trial import Trial

    settings = Settings(test_command=None, timeout=timeout, progress=lambda doing: None, replays_claims=False)
    checks = []
    for report in run_trials(project, [Trial((spec,), spec) for spec in specs], settings):
        broken_lines = [BrokenLine(finding.file, finding.line, finding.message) for finding in report.findings]
        checks.append(CodeCheck(tuple(broken_lines), tuple(report.gaps)))
    return checks


def _check_options(options: Namespace) -> None:
    if options.offline and options.replay:
        raise Undecided("--replay cannot go with --offline: it installs the newest releases. Run: apiproof verify")
    if options.offline and not libraries.are_ready():
        raise Undecided("apiproof's own environment is not built, and that needs the network. Run: apiproof doctor")
    if options.output and os.path.exists(options.output) and not os.path.isfile(options.output):
        raise Undecided(f"--output {options.output} is not a regular file")
