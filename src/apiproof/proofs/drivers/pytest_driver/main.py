"""Reads the job, runs the proof under pytest, and writes the report."""

from __future__ import annotations

import os
import platform
import sys

from . import distributions
from .absences import missing_names
from .borrowed_pytest import BorrowedPytest
from .duplicates import replaced_tests
from .job import Job, read_job
from .origins import Origins
from .report import Report
from .rewriting import report_to
from .source import Source
from .watch import Watch

_OPTIONS = """
-q -s --noconftest --runxfail --tb=no -p no:cacheprovider -p no:faulthandler -p no:doctest -p no:junitxml -p no:pastebin
-p no:stepwise -p no:threadexception -p no:unraisableexception -o verbosity_assertions=2
"""


def main(job_file: str) -> None:
    job = read_job(job_file)
    installed = [distributions.find(package.distributions) for package in job.packages]
    report = Report(f"python {platform.python_version()}", installed)
    if all(installed):
        _run_tests(job, report)
        _examine_packages(job, report)
    report.write(job.report)
    sys.stdout.flush()
    os._exit(0)  # a thread that the proof left running must not hold up the answer


def _run_tests(job: Job, report: Report) -> None:
    try:
        source = Source(job.proof)
    except (SyntaxError, ValueError) as error:
        report.problem = f"the proof has a syntax error: {error}"
        return
    borrowed = BorrowedPytest(job.pytest_folder)
    borrowed.load()
    # These can be imported only now that there is a pytest.
    import pytest

    from .coroutines import Coroutines
    from .plugin import Reporter

    covered = {
        installed.name: package.modules for package, installed in zip(job.packages, report.packages) if installed
    }
    providers = dict(job.imported)
    for name, modules in covered.items():
        providers.update(dict.fromkeys(modules, name))
    watch = Watch(source, Origins(job.packages), providers)
    watch.pause()
    report_to(watch)
    reporter = Reporter(watch, covered, before_collection=borrowed.withdraw)
    status = pytest.main(_pytest_arguments(job.proof), [reporter, Coroutines()])

    report.tests = reporter.results
    if report.tests:
        report.tests += replaced_tests(source.tree)
    report.problem = reporter.problem
    usual_statuses = (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED)
    if not report.problem and status not in usual_statuses:
        report.problem = f"pytest stopped early, with exit status {int(status)}"


def _pytest_arguments(proof: str) -> list[str]:
    """Also writes an empty config beside the proof, so that pytest reads none of the project's."""
    folder = os.path.dirname(proof)
    config = os.path.join(folder, "pytest.ini")
    with open(config, "w") as file:
        file.write("[pytest]\n")
    return [*_OPTIONS.split(), "-c", config, "--rootdir", folder, "--basetemp", os.path.join(folder, "tmp"), proof]


def _examine_packages(job: Job, report: Report) -> None:
    """This comes after the tests, since it looks at the modules that they loaded."""
    for package, installed in zip(job.packages, report.packages):
        assert installed is not None
        if not report.problem:
            report.problem = distributions.shadowing_problem(package.modules, installed)
        installed.missing = missing_names(job.used_names, package.modules)
