"""What can be had without apiproof: bare ty or tsc, run before and after the real upgrade."""

from __future__ import annotations

import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from impact_projects import Case, PythonCase
from measure import ENV
from toolbox import TSC_OPTIONS, sources_of, tsc, ty

TY_ERROR = re.compile(r"^(?P<file>[^:\n]+):(?P<line>\d+):(?P<column>\d+): error(?P<code>\[.*?\]) (?P<text>.*)", re.M)
TSC_ERROR = re.compile(r"^(?P<file>[^(\n]+)\((?P<line>\d+),(?P<column>\d+)\): error (?P<code>\w+): (?P<text>.*)", re.M)


@dataclass(frozen=True)
class Finding:
    file: str
    line: int
    message: str


@dataclass(frozen=True)
class Answer:
    verdict: str
    findings: list[Finding]
    seconds: float


def checker_answer(case: Case) -> Answer:
    """The errors that are new. One whose wording alone changed is not. The project is left as it was."""
    files = [file.relative_to(case.root) for file in sources_of(case.root)]
    start = time.perf_counter()
    before = _errors(case, files)
    case.install_upgrade()
    after = _errors(case, files)
    seconds = time.perf_counter() - start
    case.reset()
    findings = [finding for place, finding in after.items() if place not in before]
    return Answer("breaks" if findings else "nothing found", findings, seconds)


def _errors(case: Case, files: list[Path]) -> dict[tuple[str, ...], Finding]:
    command: list[str | Path]
    if isinstance(case, PythonCase):
        files = [file for file in files if file.suffix == ".py"]
        command, pattern = [ty(), "check", "--python", ".venv", "--output-format", "concise"], TY_ERROR
    else:
        files = [file for file in files if file.suffix != ".py"]
        command, pattern = [tsc(), *TSC_OPTIONS, "--module", "preserve"], TSC_ERROR
    done = subprocess.run([*command, *files], cwd=case.root, env=ENV, text=True, capture_output=True)
    errors: dict[tuple[str, ...], Finding] = {}
    for match in pattern.finditer(done.stdout):
        if Path(match["file"]) in files:
            place = match.group("file", "line", "column", "code")
            errors[place] = Finding(match["file"], int(match["line"]), f"{match['code']} {match['text']}")
    return errors
