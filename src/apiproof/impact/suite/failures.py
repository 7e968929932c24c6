"""Reads which tests failed, why and where, from what a test runner wrote."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass
from urllib.parse import unquote

from apiproof.support.folders import PYTHON_SITES, is_installed

# The line that starts the account of one failure, for each runner.
_HEADINGS = (
    r"^(?:FAIL|ERROR): (?P<name>\w+ \(.*)",  # unittest
    r"^ *not ok \d+(?: -)? (?P<name>(?!.*# (?i:todo|skip)).*)",  # TAP: node --test, tape, tap
    r"^ *[✖✘] (?:\[fail\]: )?(?!failing tests:|\d+ problem)(?P<name>.+?)(?: \([\d.]+m?s\))?$",  # node --test, ava
    r"^ *FAIL +(?P<name>.+(?: > .+|\[ .+ \]))",  # vitest
    r"^ *(?:FAIL .*\n+ *(?=● Test suite))?● (?!Console|.*Warning)(?P<name>.+)",  # jest
    r"^  \d+\) (?P<name>(?:.*\n {5,}){0,6}?.*):\n",  # mocha
    r"^(?:FAILED|ERROR) (?P<name>\S+\.py(?:::.+?)?)(?= - |$)",  # pytest, where our plugin was not loaded
)
_NEVER_ENDED = r"test exited without ending: (.*)|plan != count"  # tape, of each test that an abort left open
_TYPE_ERROR = r"(?m)^\S+(?:\(\d+,\d+\):|:\d+:\d+ -) error TS\d+.*"
_SOME_PASSED = r"(?m)\b[1-9]\d* (?:tests? )?pass(?:ed|ing)\b|^[#ℹ] pass +[1-9]"  # noqa: RUF001
_UNITTEST_TOTAL = r"(?m)^Ran (\d+) tests?"
_COLOUR = r"\x1b\[[\d;]*[A-Za-z]"
_PYTHON_FRAME = r'File "([^"\n]+)", line (\d+)'
_OTHER_FRAME = r"""(?<![\w@./])([\w@./][^\s:()'"]{0,300}\.\w+)(?:\?[^\s:]*)?[:(](\d+)"""
_ERROR_LINE = r"(?m)^[\s#E]*((?:[\w.]*(?:Error|Exception)\b(?: \[\w+\])?(?::.*|$))|error: [^|>].*)|error (TS\d+:.*)"
_YAML_ERROR = r"(?m)^ +error: [|>]-?\n +(.*)"


@dataclass(frozen=True)
class Failure:
    name: str
    error: str
    trace: str


@dataclass(frozen=True)
class Results:
    failures: dict[str, Failure]  # by name; empty if the runner's output is not known to us
    have_some_passed: bool
    passed: frozenset[str] | None = None  # their names, if the runner gives them

    def shows_passing(self, name: str) -> bool:
        """The name is a test's, or that of a file of tests. Without the names, what did not fail is taken to pass."""
        if name in self.failures:
            return False
        return self.passed is None or name in self.passed or any(test.startswith(name) for test in self.passed)


def read_results(output: str, plugin_rows: str) -> Results:
    if plugin_rows:
        return _from_plugin(plugin_rows)
    output = re.sub(_COLOUR, "", output)
    failures = _from_text(output)
    total = re.search(_UNITTEST_TOTAL, output)
    have_some_passed = int(total[1]) > len(failures) if total else bool(re.search(_SOME_PASSED, output))
    return Results(failures, have_some_passed)


def whole_run(name: str, output: str) -> Failure:
    output = re.sub(_COLOUR, "", output)
    return Failure(name, _error_in(output) or output.strip().rpartition("\n")[2] or "it fails", output)


def _from_plugin(rows: str) -> Results:
    failures: dict[str, Failure] = {}
    passed = set()
    for line in rows.split("\n")[:-1]:
        row = json.loads(line)
        if "error" not in row:
            passed.add(row["name"])
        elif row["name"] not in failures or not failures[row["name"]].trace:
            failures[row["name"]] = Failure(**row)
    return Results(failures, bool(passed), frozenset(passed))


def _from_text(output: str) -> dict[str, Failure]:
    failures: dict[str, Failure] = {}
    for pattern in _HEADINGS:
        headings = list(re.finditer(pattern, output, re.MULTILINE))
        ends = [heading.start() for heading in headings[1:]] + [len(output)]
        for heading, end in zip(headings, ends, strict=False):
            name, account = " ".join(heading["name"].split()), output[heading.start() : end]
            if name.startswith("Test suite"):  # jest gives the file only on the line above
                name = " ".join(heading[0].split())
            account = re.split(r"\n *(?:ok \d|# Subtest)", account)[0]
            if "subtestsFailed" not in account and not (name in failures and failures[name].error):
                error = _error_in(_output_before(heading) + account) or _first_line_after_heading(account)
                if never_ended := re.fullmatch(_NEVER_ENDED, name):
                    name, error = never_ended[1] or name, "the run ended before all its tests did"
                failures[name] = Failure(name, error, _output_before(heading) + account)
        if failures:
            break
    for line in re.findall(_TYPE_ERROR, output):
        failures[line] = Failure("tsc", _error_in(line), line)
    return failures


def _output_before(heading: re.Match[str]) -> str:
    """In TAP, what a test file printed before it died is in the comments above its heading."""
    if "not ok" not in heading[0]:
        return ""
    comments = []
    for line in reversed(heading.string[: heading.start()].split("\n")[:-1]):
        if not line.startswith("#"):
            break
        comments.append(f"{line}\n")
    return "".join(reversed(comments))


def _first_line_after_heading(account: str) -> str:
    lines = [line.strip() for line in account.split("\n")[1:] if line.strip()]
    return lines[0] if lines else ""


def _error_in(text: str) -> str:
    """Python prints the error last, and JavaScript first."""
    errors = ["".join(groups) for groups in re.findall(_ERROR_LINE, text)] or re.findall(_YAML_ERROR, text)
    if not errors:
        return ""
    error: str = errors[-1] if re.search(_PYTHON_FRAME, text) else errors[0]
    error = error.removeprefix("error: ")
    if error.startswith("'") and error.endswith("'"):  # as TAP's YAML quotes it
        return error[1:-1]
    return error


def place_in(trace: str, top: str, working_folder: str) -> tuple[str, int] | None:
    """The project's innermost line, with its path from `top`."""
    stack = re.sub(r"(?m)^ *(?:location:|test at ).*", "", trace)  # that is only where the test starts
    frames = re.findall(_PYTHON_FRAME, trace)[::-1] + re.findall(_OTHER_FRAME, stack) + re.findall(_OTHER_FRAME, trace)
    for given, line in frames:
        path = os.path.normpath(os.path.join(working_folder, unquote(given)))
        relative = os.path.relpath(path, top)
        if not relative.startswith("../") and not is_installed(relative) and os.path.isfile(path):
            return relative, int(line)
    return None


def installed_line_that_raised(trace: str) -> str | None:
    """Such as `flask/testing.py:116`, if a Python error came from inside a package other than pytest."""
    frames = re.findall(_PYTHON_FRAME, trace)
    if not frames:
        return None
    path, line = frames[-1]
    for site in PYTHON_SITES:
        _, is_inside, inner_path = path.rpartition(f"/{site}/")
        if is_inside and not inner_path.startswith("_pytest/"):
            return f"{inner_path}:{line}"
    return None
