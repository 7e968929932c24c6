"""The time and memory of the gate and of the hook in a real project, beside those of the bare type checker."""

from __future__ import annotations

import ast
import itertools
import random
import re
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hook import FLOOR, PYTHON_BLOCK, PYTHON_HEAD, source
from measure import ENV, LAUNCHER, PYTHON, Subject, in_turn
from toolbox import TSC_OPTIONS, hook_payload, sources_of, tsc, ty

TIMED_PROJECTS = ("flask-security", "feature-engine", "djangorestframework", "next-auth", "node-red-editor-api")
MOST_TIMES_BARE = 2.0
MOST_TIMES_BARE_UNCHANGED = MOST_TIMES_BARE / 5
MOST_FLOORS_ADDED = 2.5
INSTALLED = (".venv", "node_modules")
_SCRIPT_STATEMENT = re.compile(r"\s+(const |let |var |await |return |\w+\.)[^/`]*\w\([^/`]*\);?\s*")


@dataclass(frozen=True)
class Edit:
    """Puts one of a file's own statements back."""

    file: Path
    above: str
    statement: str
    below: str

    def undo(self) -> None:
        self.file.write_text(self.above + self.below)

    def apply(self) -> None:
        self.file.write_text(self.above + self.statement + self.below)

    def payload(self, root: Path) -> str:
        anchor = ""
        for line in reversed(self.above.splitlines(keepends=True)):
            anchor = line + anchor
            if (self.above + self.below).count(anchor) == 1:
                break
        return hook_payload(root, self.file, old_string=anchor, new_string=anchor + self.statement)


def is_fast_enough(original: Path, rounds: int, edit_count: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve() / original.name
        shutil.copytree(original, root, symlinks=True, ignore=shutil.ignore_patterns(*INSTALLED))
        for name in INSTALLED:
            if (original / name).exists():
                (root / name).symlink_to(original / name)
        files = [file for file in sources_of(root) if (file.suffix == ".py") == _is_python(root)]
        edits = _choose_edits(files, edit_count)
        print(f"\n{root.name}: {len(files)} files, {len(edits)} edits")
        gate_is_fast = _time_gate(root, files, edits[0].file, rounds)
        return _time_edits(root, edits) and gate_is_fast


def _is_python(root: Path) -> bool:
    return (root / ".venv").exists()


def _bare(root: Path, files: list[Path]) -> Subject:
    if _is_python(root):
        name, command = "bare ty", [ty(), "check", "--python", ".venv", "--output-format", "concise"]
    else:
        name, command = "bare tsc", [tsc(), *TSC_OPTIONS, "--module", "preserve"]
    return Subject(name, list(map(str, command + files)), root)


def _time_gate(root: Path, files: list[Path], changing: Path, rounds: int) -> bool:
    text, touches = changing.read_text(), itertools.count()
    comment = "#" if _is_python(root) else "//"

    def gate(name: str, before: Callable[[], object] = lambda: None) -> Subject:
        return Subject(name, [LAUNCHER, "gate", "--json"], root, expect="[", before=before)

    bare = _bare(root, files)
    cold = gate("gate, cache empty", partial(shutil.rmtree, Path(ENV["APIPROOF_HOME"], "cache"), ignore_errors=True))
    changed = gate("gate, one file changed", lambda: changing.write_text(f"{text}\n{comment} {next(touches)}\n"))
    unchanged = gate("gate, nothing changed")
    in_turn([bare, cold, changed, unchanged], rounds, warm_up=1)
    changing.write_text(text)

    print(f"  {'whole project':24}{'ms':>8}{'x bare':>8}")
    for subject in (bare, cold, changed, unchanged):
        print(f"  {subject.name:24}{subject.median * 1000:8.0f}{subject.times(bare):8.2f}")
    slowest = max(cold.times(bare), changed.times(bare))
    return slowest <= MOST_TIMES_BARE and unchanged.times(bare) <= MOST_TIMES_BARE_UNCHANGED


def _time_edits(root: Path, edits: list[Edit]) -> bool:
    """Each edit is timed once, as the hook meets it: sent again, it could be answered from a cache."""
    floor_payload = hook_payload(root, root / "new.py", content=source(PYTHON_HEAD, PYTHON_BLOCK))
    floor = Subject("floor", [PYTHON, "-I", "-S", "-c", FLOOR], root, floor_payload)
    seconds: dict[str, list[float]] = {}
    peaks: dict[str, float] = {}
    for edit in edits:
        hook = Subject("hook", [LAUNCHER, "hook"], root, edit.payload(root), before=edit.undo)
        bare = _bare(root, [edit.file])
        bare.before = edit.apply
        for subject in (floor, hook, bare):
            seconds.setdefault(subject.name, []).append(subject.run()[0])
        hook.stdin = edit.payload(root)  # in a new conversation
        for subject in (floor, hook, bare):
            peaks[subject.name] = max(peaks.get(subject.name, 0), _megabytes_with_children(subject))

    print(f"  {'one edit':24}{'median':>8}{'p95':>8}{'peak MB':>9}")
    for name, times in seconds.items():
        print(f"  {name:24}{statistics.median(times) * 1000:8.0f}{_p95(times) * 1000:8.0f}{peaks[name]:9.0f}")
    added = [(ours - theirs) / least for least, ours, theirs in zip(*seconds.values(), strict=True)]
    print(f"  {'hook less bare, in floors':24}{statistics.median(added):7.1f}{_p95(added):8.1f}", flush=True)
    return statistics.median(added) <= MOST_FLOORS_ADDED and _p95(added) <= MOST_FLOORS_ADDED


def _p95(values: list[float]) -> float:
    return sorted(values)[round(0.95 * (len(values) - 1))]


def _choose_edits(files: list[Path], count: int) -> list[Edit]:
    """The same ones on every run, drawn evenly from all the statements that call something."""
    places = []
    for file in files:
        spans = _python_statements(file) if file.suffix == ".py" else _script_statements(file)
        places += [(file, first, last) for first, last in spans]
    edits = []
    for file, first, last in random.Random(0).sample(places, min(count, len(places))):
        lines = _lines_of(file)
        edits.append(Edit(file, "".join(lines[: first - 1]), "".join(lines[first - 1 : last]), "".join(lines[last:])))
    return edits


def _lines_of(file: Path) -> list[str]:
    with file.open(errors="replace") as stream:
        return list(stream)


def _python_statements(file: Path) -> list[tuple[int, int]]:
    """The first and last lines of the statements that a function can do without and still parse."""
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError:
        return []
    spans = []
    for function in ast.walk(tree):
        if not isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef) or len(function.body) < 2:
            continue
        for statement in function.body:
            if not hasattr(statement, "body") and any(isinstance(node, ast.Call) for node in ast.walk(statement)):
                spans.append((statement.lineno, statement.end_lineno))
    return spans


def _script_statements(file: Path) -> list[tuple[int, int]]:
    """Only statements of one line are found."""
    spans = []
    for number, (line, next_line) in enumerate(itertools.pairwise(_lines_of(file)), 1):
        is_whole = line.count("(") == line.count(")") and not next_line.lstrip().startswith(tuple(".?:&|+)"))
        if number > 1 and is_whole and _SCRIPT_STATEMENT.fullmatch(line):
            spans.append((number, number))
    return spans


def _megabytes_with_children(subject: Subject) -> float:
    """The peaks of the command and of all that it starts, added up. With no /proc, it is only the largest of them."""
    largest = subject.megabytes()
    if not Path("/proc/self/status").exists():
        return largest
    subject.before()
    peaks: dict[int, float] = {}
    with tempfile.TemporaryFile("w+") as stdin:
        stdin.write(subject.stdin)
        stdin.seek(0)
        env, silent = {**ENV, "CLAUDE_PROJECT_DIR": str(subject.cwd)}, subprocess.DEVNULL
        process = subprocess.Popen(subject.command, cwd=subject.cwd, env=env, stdin=stdin, stdout=silent, stderr=silent)
        while process.poll() is None:
            peaks |= _peaks_in_family(process.pid)
    return max(largest, sum(peaks.values()))


def _peaks_in_family(eldest: int) -> dict[int, float]:
    """Megabytes by process. A child is taken to have a higher id than its parent."""
    peaks = {}
    for pid in sorted(int(path.name) for path in Path("/proc").glob("[0-9]*") if int(path.name) >= eldest):
        try:
            status = Path(f"/proc/{pid}/status").read_text()
        except OSError:  # it has just ended
            continue
        match = re.search(r"^PPid:\s+(\d+).*^VmHWM:\s+(\d+)", status, re.MULTILINE | re.DOTALL)
        if match and (pid == eldest or int(match[1]) in peaks):
            peaks[pid] = int(match[2]) / 1024
    return peaks
