"""The pytest plugin that writes down what each test did."""

from __future__ import annotations

import inspect
import os
import sys
import threading
import traceback
from typing import Any, Callable

import pytest

from . import failures
from .watch import Watch


class Reporter:
    def __init__(self, watch: Watch, has_package: bool, before_collection: Callable[[], None]) -> None:
        self._watch, self._has_package, self._before_collection = watch, has_package, before_collection
        self.tests: list[dict[str, Any]] = []
        self.problem: str | None = None
        self._strays: list[BaseException] = []  # assertions that ended another thread during this test
        threading.excepthook = self._on_threads_end

    def _on_threads_end(self, ending: Any) -> None:
        if failures.is_assertion(ending.exc_value):
            self._strays.append(ending.exc_value)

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
        sys.settrace(None)
        if report.skipped:
            self.problem = f"the whole proof was skipped: {_reason(report)}"

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            error = call.excinfo.value
            error = error.__cause__ if isinstance(error, node.CollectError) and error.__cause__ else error
            self._show(error)
            self.problem = f"the proof could not be loaded: {failures.seen(error)}"

    def pytest_internalerror(self, excinfo: Any) -> None:
        self._show(excinfo.value)
        self.problem = f"pytest itself failed: {failures.seen(excinfo.value)}"

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: Any) -> None:
        print(f"\n## {_claim(item)}")
        self._strays.clear()
        self._watch.begin()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        if call.when == "call" or call.excinfo:
            sys.settrace(None)
        report = (yield).get_result()
        if call.when == "call" or (call.when == "setup" and not report.passed):
            used = self._watch.used_through([item.originalname, *item.fixturenames])
            group = item.cls.__name__ if item.cls else ""
            self.tests.append({"claim": _claim(item), "group": group, "used": used, **self._outcome(report, call)})

    def _outcome(self, report: Any, call: Any) -> dict[str, Any]:
        if report.skipped:
            return {"outcome": "skipped", "detail": _reason(report)}
        if self._watch.lacked:
            return {"outcome": "absent", "detail": self._watch.lacked}
        caught, passed = self._watch.caught(), report.passed and not self._strays
        if isinstance(caught, NameError) or (caught and passed):
            self._show(caught)
            return {"outcome": "slip" if isinstance(caught, NameError) else "hidden", "detail": failures.seen(caught)}
        if passed:
            return {"outcome": "passed", "flaws": self._watch.flaws()}
        error = self._strays[0] if report.passed else call.excinfo.value
        if isinstance(error, pytest.FixtureLookupError):
            return {"outcome": "slip", "detail": f"there is no fixture {error.argname!r}"}
        self._show(error)
        line = failures.line_of(error, self._watch.source.path)
        outcome = failures.accident(error, self._watch, self._has_package) or "failed"
        return {"outcome": outcome, "detail": failures.seen(error), "flaws": [self._watch.flaw_at(line)]}

    def _show(self, error: BaseException) -> None:
        for frame in traceback.extract_tb(error.__traceback__):
            if frame.filename == self._watch.source.path:
                print(f"line {frame.lineno}: {frame.line}")
        print("".join(traceback.format_exception_only(type(error), error))[:4000].rstrip())


def _claim(item: Any) -> str:
    """The docstring's first paragraph, else the test's name in words."""
    paragraph = inspect.cleandoc(item.obj.__doc__ or "").partition("\n\n")[0]
    return " ".join((paragraph or item.originalname[len("test") :].replace("_", " ")).split()) or item.originalname


def _reason(report: Any) -> str:
    text = str(report.longrepr[-1] if isinstance(report.longrepr, tuple) else report.longrepr)
    return text[len("Skipped: ") :] if text.startswith("Skipped: ") else text
