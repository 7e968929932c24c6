"""The truth about an upgrade: it breaks the project if a test passes twice before it, and never in two runs after."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

import tomllib
from impact_projects import Case
from measure import ENV

TRUTH = Path(__file__).with_name("impact_truth.jsonl")
CONFIRMED = Path(__file__).with_name("impact_confirmed.toml")
SECONDS = 600
# What makes a runner name each test that passed, and print tracebacks but no warnings or logs.
REPORT_FLAGS = {
    "python -m pytest": "-rp --tb=short --disable-warnings --show-capture=no --continue-on-collection-errors",
    "npx mocha": "--reporter tap",
    "npx tap": "--reporter tap",
    "npx tape": "",
    "node --test": "",
}
PASSED = re.compile(r"^(?:PASSED| *ok \d+(?: -)?) (.*?)(?: # time=.*)?$", re.MULTILINE)
FRAME = re.compile(r"([\w./@-]+\.(?:py|[cm]?[jt]s))(?::|\", line )(\d+)")


@dataclass(frozen=True)
class Truth:
    name: str
    old_version: str
    passed_before: int
    newly_failing: int
    traceback_lines: dict[str, list[int]]  # the project's lines that are in a traceback only after the upgrade

    @property
    def breaks(self) -> bool:
        return self.newly_failing > 0

    def places(self) -> set[tuple[str, int]]:
        return {(file, line) for file, lines in self.traceback_lines.items() for line in lines}


def run_in_project(case: Case, command: str) -> subprocess.CompletedProcess[str]:
    env = {**ENV, "PATH": f"{case.root / '.venv/bin'}{os.pathsep}{ENV['PATH']}"}
    limited = ["timeout", str(SECONDS), "sh", "-c", f"exec 2>&1; {command}"]
    return subprocess.run(limited, cwd=case.root, env=env, input="", capture_output=True, text=True, errors="replace")


def run_tests(case: Case, log_name: str) -> str:
    """The output, which is also kept beside the project."""
    flags = next(flags for runner, flags in REPORT_FLAGS.items() if f"{case.test} ".startswith(f"{runner} "))
    output = run_in_project(case, f"{case.test} {flags}").stdout
    case.root.with_name(f"{case.name}.{log_name}.log").write_text(output)
    return output


def passed_tests(output: str) -> Counter[str]:
    """Counted, because TAP's names are not unique."""
    return Counter(PASSED.findall(output))


def project_frames(output: str, root: Path) -> set[tuple[str, int]]:
    frames = set()
    for file, line in FRAME.findall(output):
        path = Path(os.path.normpath(root / file))
        if path.is_relative_to(root) and path.is_file() and not {".venv", "node_modules"} & set(path.parts):
            frames.add((str(path.relative_to(root)), int(line)))
    return frames


def judge(case: Case) -> Truth:
    case.reset()
    old_version = case.dependency_version()
    before, before_again = run_tests(case, "before"), run_tests(case, "before")
    passed = passed_tests(before) & passed_tests(before_again)
    if not passed:
        sys.exit(f"No test of {case.name} passes before the upgrade:\n{before[-2000:]}")
    case.install_upgrade()
    after = run_tests(case, "after")
    failing = passed - passed_tests(after)
    if failing:
        failing &= passed - passed_tests(run_tests(case, "after"))
    lines: dict[str, list[int]] = {}
    for file, line in sorted(project_frames(after, case.root) - project_frames(before, case.root)):
        lines.setdefault(file, []).append(line)
    case.reset()
    return Truth(case.name, old_version, passed.total(), failing.total(), lines)


def frozen_truths() -> dict[str, Truth]:
    truths = [Truth(**json.loads(line)) for line in TRUTH.read_text().splitlines()]
    return {truth.name: truth for truth in truths}


def freeze(truth: Truth) -> None:
    with TRUTH.open("a") as file:
        file.write(json.dumps(asdict(truth)) + "\n")


def confirmed_places(case: Case) -> set[tuple[str, int]]:
    """The lines in impact_confirmed.toml whose command works before the real upgrade and fails after it."""
    entries = tomllib.loads(CONFIRMED.read_text()).get(case.name, [])
    if not entries:
        return set()
    case.reset()
    working = [entry for entry in entries if run_in_project(case, entry["command"]).returncode == 0]
    case.install_upgrade()
    places = set()
    for entry in working:
        if run_in_project(case, entry["command"]).returncode:
            for file, lines in entry["lines"].items():
                places.update((file, line) for line in lines)
    return places
