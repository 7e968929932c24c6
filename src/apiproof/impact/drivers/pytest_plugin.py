"""Writes down which of the project's tests pass and why the others fail, whatever pytest is told to print."""

import json
import os
import traceback
from typing import Any

# A pytest that one of the tests starts has nothing to say.
RESULTS = None if "PYTEST_CURRENT_TEST" in os.environ else os.environ.get("APIPROOF_TEST_RESULTS")


def write(**row: object) -> None:
    if RESULTS:
        with open(RESULTS, "a", encoding="utf-8") as file:
            file.write(json.dumps(row) + "\n")


def pytest_configure(config: Any) -> None:
    """A test that failed before must not keep the others from running."""
    if RESULTS:
        config.option.maxfail = 0
        config.option.continue_on_collection_errors = True


def pytest_runtest_logreport(report: Any) -> None:
    if report.when == "call" and report.passed:
        write(name=report.nodeid)
    elif report.failed:
        write(name=report.nodeid, error=report.longreprtext.strip().rpartition("\n")[2], trace="")


def pytest_exception_interact(call: Any, report: Any) -> None:
    error = call.excinfo.value
    if type(error).__name__ in ("CollectError", "ConftestImportFailure"):
        error = error.__cause__ or error.__context__ or error
    first_line = str(error).strip().partition("\n")[0]
    trace = "".join(traceback.format_tb(error.__traceback__))
    write(name=report.nodeid, error=f"{type(error).__name__}: {first_line}".rstrip(": "), trace=trace)
