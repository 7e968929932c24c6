"""Runs trials: installs each side, asks the four sources, and keeps what differs."""

from __future__ import annotations

import os
import tempfile
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from apiproof.impact.claims import check_claims
from apiproof.impact.code import probing
from apiproof.impact.code.check import check_calls
from apiproof.impact.code.orphans import check_orphans
from apiproof.impact.code.removals import check_removals
from apiproof.impact.report import Note, Report
from apiproof.impact.sides import Sides
from apiproof.impact.sources import SourceFile, read_sources
from apiproof.impact.suite.check import check_tests
from apiproof.impact.trial import Trial
from apiproof.packages.environments import ECOSYSTEMS, environments_of
from apiproof.packages.protocol import Environment
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.errors import NotOurs, Undecided
from apiproof.support.scratch import scratch_folder
from apiproof.support.text import count


@dataclass(frozen=True)
class Settings:
    test_command: str | None
    timeout: float  # for one run of the tests
    progress: Callable[[str], None]
    replays_claims: bool = True


def run_trials(project: Project, trials: list[Trial], settings: Settings) -> list[Report]:
    unread: list[str] = []

    def skipped(file: str, cause: Undecided) -> None:
        if not isinstance(cause, NotOurs):
            unread.append(f"{file} {cause}, so it was left out")

    sources = read_sources(project, skipped) if trials else []
    threading.Thread(target=_scan_uses, args=(sources,), daemon=True).start()
    reports = []
    with scratch_folder() as scratch:
        for trial in trials:
            report = Report(trial.label, notes=[Note(note) for note in trial.notes], gaps=list(unread))
            folder = tempfile.mkdtemp(dir=scratch)
            try:
                _run_trial(project, trial, sources, settings, folder, report)
            except Undecided as error:
                report.gaps.append(str(error))
            files.remove(folder)
            reports.append(_tidied(report))
    return reports


def _scan_uses(sources: list[SourceFile]) -> None:
    """While the installer works. Each file keeps its own."""
    for source in sources:
        source.code.references()


def _run_trial(
    project: Project, trial: Trial, sources: list[SourceFile], settings: Settings, scratch: str, report: Report
) -> None:
    if trial.problem:
        raise Undecided(trial.problem)
    sources = [source for source in sources if trial.covers(source.path)]
    if trial.removed:
        check_removals(trial.removed, sources, project, report)
    if not trial.specs and not trial.before:
        return
    folder = trial.folders[0] if trial.folders else project.root
    settings.progress(f"Installing {trial.label} outside the project")
    sides = Sides(project, trial, _environments_of(sources, project, folder), scratch)
    report.moves = sides.moves + report.moves
    if not sides.moves:
        report.notes.append(Note(f"{trial.label} changes no version: it is what the project has."))
        return
    for conflict in sides.conflicts():
        if not conflict.file or trial.covers(f"{project.root}/{conflict.file}"):
            report.notes.append(Note(f"{conflict}."))
    sources = [source for source in sources if sides.covers(source.installed)]
    settings.progress(f"Checking the calls and imports of {count(len(sources), 'file')}")
    check_calls(sources, sides, min(settings.timeout, probing.TIMEOUT), report)
    check_orphans(sources, sides, report)
    if settings.replays_claims:
        check_claims(sides, report)
    if settings.test_command:
        check_tests(settings.test_command, settings.timeout, sides, settings.progress, report)


def _environments_of(sources: list[SourceFile], project: Project, folder: str) -> list[Environment]:
    """Those that code runs in. For a language with no code, the folder's, in which proofs and tests may run."""
    environments: dict[Hashable, Environment] = {}
    for source in sources:
        environments.setdefault(source.installed.identity, source.installed)
    with_code = {environment.ecosystem for environment in environments.values()}
    others = [environments_of(project).at(ecosystem, folder) for ecosystem in ECOSYSTEMS if ecosystem not in with_code]
    return [*environments.values(), *(environment for environment in others if _has_packages(environment))]


def _has_packages(environment: Environment) -> bool:
    return bool(environment.declared()) or any(os.path.isdir(path) for path in environment.paths_to_watch())


def _tidied(report: Report) -> Report:
    report.findings = sorted(
        dict.fromkeys(report.findings), key=lambda finding: (finding.file or "", finding.line or 0)
    )
    report.notes = list(dict.fromkeys(report.notes))
    report.gaps = list(dict.fromkeys(report.gaps))
    return report
