"""The pytest plugin that writes down what each test did."""

from __future__ import annotations

import inspect
import os
import threading
import traceback
from typing import Any, Callable

import pytest

from . import failures
from .report import Outcome, Result
from .watch import Watch


class Reporter:
    def __init__(self, watch: Watch, has_package: bool, before_collection: Callable[[], None]) -> None:
        self._watch = watch
        self._has_package = has_package
        self._before_collection = before_collection
        self._thread_failures: list[BaseException] = []  # assertions that ended another thread during this test
        self.results: list[Result] = []
        self.problem: str | None = None
        threading.excepthook = self._on_thread_error

    def _on_thread_error(self, arguments: Any) -> None:
        if failures.is_assertion(arguments.exc_value):
            self._thread_failures.append(arguments.exc_value)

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
        self._watch.begin()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        if call.when == "call" or call.excinfo:
            self._watch.pause()
        hook_outcome = yield
        report = hook_outcome.get_result()
        if call.when == "call" or (call.when == "setup" and not report.passed):
            self._add_result(item, report, call)

    def _add_result(self, item: Any, report: Any, call: Any) -> None:
        used = self._watch.has_used_package([item.originalname, *item.fixturenames])
        result = self._result(report, call)
        result.claim = _claim(item)
        result.used = used
        if item.cls:
            result.group = item.cls.__name__
        self.results.append(result)

    def _result(self, report: Any, call: Any) -> Result:
        if report.skipped:
            return Result(Outcome.SKIPPED, _skip_reason(report))
        if self._watch.missing_program:
            return Result(Outcome.ABSENT, self._watch.missing_program)

        unexpected = self._watch.unexpected_error()
        if isinstance(unexpected, NameError):
            self._print_error(unexpected)
            return Result(Outcome.SLIP, failures.summary(unexpected))
        if not report.passed:
            return self._failure(call.excinfo.value)
        if self._thread_failures:
            return self._failure(self._thread_failures[0])
        if unexpected:
            self._print_error(unexpected)
            return Result(Outcome.HIDDEN, failures.summary(unexpected))
        return Result(Outcome.PASSED, flaws=self._watch.flaws())

    def _failure(self, error: BaseException) -> Result:
        if isinstance(error, pytest.FixtureLookupError):
            return Result(Outcome.SLIP, f"there is no fixture {error.argname!r}")
        self._print_error(error)
        line = failures.line_of(error, self._watch.source.path)
        outcome = failures.outcome_of(error, self._watch, self._has_package)
        return Result(outcome, failures.summary(error), [self._watch.flaw_at(line)])

    def _print_error(self, error: BaseException) -> None:
        for frame in traceback.extract_tb(error.__traceback__):
            if frame.filename == self._watch.source.path:
                print(f"line {frame.lineno}: {frame.line}")
        message = "".join(traceback.format_exception_only(type(error), error))
        print(message[: failures.MESSAGE_LIMIT].rstrip())


def _claim(item: Any) -> str:
    """The docstring's first paragraph, else the test's name in words."""
    text = inspect.cleandoc(item.obj.__doc__ or "").partition("\n\n")[0]
    if not text:
        text = item.originalname[len("test") :].replace("_", " ")
    return " ".join(text.split()) or item.originalname


def _skip_reason(report: Any) -> str:
    reason = report.longrepr
    if isinstance(reason, tuple):  # the path, the line and the message
        reason = reason[-1]
    text = str(reason)
    prefix = "Skipped: "
    if text.startswith(prefix):
        return text[len(prefix) :]
    return text
