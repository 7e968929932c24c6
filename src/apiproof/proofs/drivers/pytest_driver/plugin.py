"""The pytest plugin that writes down what each test did."""

from __future__ import annotations

import os
import threading
import traceback
from itertools import product
from typing import Any, Callable

import pytest

from . import failures
from .catching import is_failed_assertion
from .judging import Judge
from .refusals import Attempts, is_refusal
from .report import Outcome, Result
from .usage import is_worth_keeping
from .watch import Watch
from .wording import claim_of


class Reporter:
    def __init__(self, watch: Watch, covered: dict[str, list[str]], before_collection: Callable[[], None]) -> None:
        """`covered` has the modules of each package that the proof is about."""
        self._watch = watch
        self._covered = covered
        self._attempts = Attempts(os.path.dirname(watch.source.path))
        self._subtest_result: Result | None = None  # of the first in this test that did not pass
        self._before_collection = before_collection
        self._thread_failures: list[BaseException] = []  # assertions that ended another thread during this test
        self._is_test_running = False
        self.results: list[Result] = []
        self.problem: str | None = None
        threading.excepthook = self._on_thread_error

    def _on_thread_error(self, arguments: Any) -> None:
        if is_failed_assertion(arguments.exc_value):
            self._thread_failures.append(arguments.exc_value)
        elif is_refusal(arguments.exc_value):
            self._watch.refusal = failures.summary(arguments.exc_value)

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: Any) -> None:
        # pytest's own report holds timings and paths. The proof's prints still go to stdout.
        config.get_terminal_writer()._file = open(os.devnull, "w")  # noqa: SIM115

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        self._before_collection()

    def pytest_collectstart(self, collector: Any) -> None:
        if isinstance(collector, pytest.Module):
            self._watch.begin()

    def pytest_collectreport(self, report: Any) -> None:
        self._watch.pause()
        if report.skipped:
            self.problem = f"the whole proof was skipped: {_skip_reason(report)}"

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when != "collect":
            return
        error = call.excinfo.value
        if isinstance(error, node.CollectError) and error.__cause__:
            error = error.__cause__
        self._print_error(error)
        self.problem = f"the proof could not be loaded: {failures.summary(error)}"

    def pytest_internalerror(self, excinfo: Any) -> None:
        self._print_error(excinfo.value)
        self.problem = f"pytest itself failed: {failures.summary(excinfo.value)}"

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: Any) -> None:
        print(f"\n## {_claim(item)}")
        self._thread_failures.clear()
        self._attempts.clear()
        self._subtest_result = None
        self._watch.begin()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        is_subtest = self._is_test_running
        if not is_subtest and (call.when == "call" or call.excinfo):
            self._watch.pause()
        hook_outcome = yield
        report = hook_outcome.get_result()
        if is_subtest:
            if not report.passed and self._subtest_result is None:
                self._subtest_result = self._result(report, call, _claim(item))
        elif call.when == "call" or (call.when == "setup" and not report.passed):
            self._add_result(item, report, call)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self) -> Any:
        self._is_test_running = True
        yield
        self._is_test_running = False

    def _add_result(self, item: Any, report: Any, call: Any) -> None:
        definitions = [item.originalname, *item.fixturenames]
        result = self._subtest_result or self._result(report, call, _claim(item))
        result.claim = _claim(item)
        result.used = self._watch.has_used_package(definitions)
        if item.cls:
            result.group = item.cls.__name__
            definitions.append(result.group)
        names = self._watch.usage.names_used_by(self._watch.trace, definitions)
        result.names = [name for name in names if is_worth_keeping(name)]
        result.packages = self._packages(names, result.used)
        self.results.append(result)

    def _packages(self, names: list[str], has_used_covered: bool) -> list[str]:
        """Those that it names. Failing that, the covered ones that ran for it, or that it started as a program."""
        packages = {self._watch.usage.distribution_of(name) or "" for name in names}
        if has_used_covered and packages.isdisjoint(self._covered):
            modules_run = {str(module).partition(".")[0] for module in list(self._watch.modules_run)}
            texts = self._watch.trace.texts()
            ran = [name for name, modules in self._covered.items() if not modules_run.isdisjoint(modules)]
            mentioned = [name for name, modules in self._covered.items() if _mentions(texts, [name, *modules])]
            packages.update(ran or mentioned or self._covered)
        return sorted(packages)

    def _result(self, report: Any, call: Any, claim: str) -> Result:
        watch = self._watch
        if report.skipped:
            return Result(Outcome.SKIPPED, _skip_reason(report))
        if watch.missing_program:
            return Result(Outcome.ABSENT, watch.missing_program)

        unexpected = watch.unexpected_error()
        if isinstance(unexpected, NameError):
            self._print_error(unexpected)
            return Result(Outcome.SLIP, failures.summary(unexpected))
        if not report.passed:
            return self._failure(call.excinfo.value)
        if self._thread_failures:
            return self._failure(self._thread_failures[0])
        if watch.trace.caught_assertion:
            return Result(Outcome.CAUGHT, watch.trace.caught_assertion)
        if unexpected:
            self._print_error(unexpected)
            return Result(Outcome.HIDDEN, failures.summary(unexpected))
        return Result(Outcome.PASSED, flaws=Judge(watch.source, watch.checks, watch.trace, claim).flaws())

    def _failure(self, error: BaseException) -> Result:
        if isinstance(error, pytest.FixtureLookupError):
            return Result(Outcome.SLIP, f"there is no fixture {error.argname!r}")
        self._print_error(error)
        if refusal := failures.refusal_behind(error) or self._watch.refusal or self._attempts.refused():
            return Result(Outcome.REFUSED, refusal)
        line = failures.line_of(error, self._watch.source.path)
        outcome = failures.outcome_of(error, self._watch, has_package=bool(self._covered))
        return Result(outcome, failures.summary(error), [self._watch.flaw_at(line)])

    def _print_error(self, error: BaseException) -> None:
        for frame in traceback.extract_tb(error.__traceback__):
            if frame.filename == self._watch.source.path:
                print(f"line {frame.lineno}: {frame.line}")
        message = "".join(traceback.format_exception_only(type(error), error))
        print(message[: failures.MESSAGE_LIMIT].rstrip())


def _claim(item: Any) -> str:
    return claim_of(item.originalname, item.obj.__doc__)


def _mentions(texts: list[str], words: list[str]) -> bool:
    return any(word.lower() in text.lower() for word, text in product(words, texts))


def _skip_reason(report: Any) -> str:
    reason = report.longrepr
    if isinstance(reason, tuple):  # the path, the line and the message
        reason = reason[-1]
    text = str(reason)
    prefix = "Skipped: "
    if text.startswith(prefix):
        return text[len(prefix) :]
    return text
