"""Runs a program, and finds the statement at which it failed."""

from __future__ import annotations

import ast
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from mistakes_corpus import Environment, Outcome
from toolbox import npm_tool, run

MOST_SECONDS = 180
LONGEST_ERROR = 300
PARSER = "typescript@5.9.3"
STATEMENT_FINDER = Path(__file__).with_name("mistakes_statement.mjs")
_NODE_ERROR = re.compile(r"^[\w$]*(Error|Exception|Failure)\b.*", re.MULTILINE)
_UNRESOLVED = re.compile(r"Cannot find (?:module|package) '([^']+)'|Package subpath '\.([^']+)' is not defined")


def judge(program: Path, environment: Environment) -> Outcome:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        try:
            done = _run_in(folder, program, environment)
        except subprocess.TimeoutExpired:
            return Outcome(passed=False, error=f"still running after {MOST_SECONDS} seconds")
    if done.returncode == 0:
        return Outcome(passed=True)
    output = _without_paths(done.stderr, folder, environment)
    if environment.is_python:
        lines, error = _python_failure(program, output)
    else:
        lines, error = _node_failure(program, output, environment)
    return Outcome(passed=False, lines=lines, error=error[:LONGEST_ERROR] or f"exit status {done.returncode}")


def _run_in(folder: Path, program: Path, environment: Environment) -> subprocess.CompletedProcess[str]:
    shutil.copy(program, folder)
    command = [environment.interpreter(), folder / program.name]
    if not environment.is_python:
        shutil.copy(environment.root / "package.json", folder)
        (folder / "node_modules").symlink_to(environment.root / "node_modules")
        command.insert(1, "--stack-trace-limit=200")
    env = {"PATH": os.defpath, "HOME": str(folder), "TMPDIR": str(folder), "LANG": "C.UTF-8", "TZ": "UTC"}
    return subprocess.run(
        command, cwd=folder, env=env, text=True, capture_output=True, stdin=subprocess.DEVNULL, timeout=MOST_SECONDS
    )


def _without_paths(text: str, folder: Path, environment: Environment) -> str:
    for prefix in (folder, environment.root):
        text = text.replace(f"file://{prefix}/", "").replace(f"{prefix}/", "").replace(str(prefix), ".")
    return re.sub(r"[^\s'\"(]*/lib/python3\.\d+/(site-packages/)?", "", text)


def _python_failure(program: Path, output: str) -> tuple[list[int] | None, str]:
    output = re.sub(r"^ +\| ", "", output, flags=re.MULTILINE)  # the margin of an exception group
    frames = list(re.finditer(rf'File "{re.escape(program.name)}", line (\d+).*', output))
    if not frames:
        return None, output.strip().rpartition("\n")[2]
    error = re.search(r"^\S.*", output[frames[-1].end() :], re.MULTILINE)
    return _python_statement(program, int(frames[-1][1])), error[0] if error else ""


def _python_statement(program: Path, line: int) -> list[int]:
    """The smallest statement on that line. Of one that has a body, only the head counts."""
    lines = [line, line]
    for node in ast.walk(ast.parse(program.read_text())):  # outer statements come first
        if not isinstance(node, ast.stmt):
            continue
        first = _first_line(node)
        last = _first_line(node.body[0]) - 1 if hasattr(node, "body") else node.end_lineno
        if first <= line <= last:
            lines = [first, last]
    return lines


def _first_line(statement: ast.stmt) -> int:
    decorators = getattr(statement, "decorator_list", None)
    return decorators[0].lineno if decorators else statement.lineno


def _node_failure(program: Path, output: str, environment: Environment) -> tuple[list[int] | None, str]:
    match = _NODE_ERROR.search(output)
    error = match[0] if match else output.strip().partition("\n")[0]
    line = _innermost_line(program, output) or _line_of_import(program, error)
    if line is None:
        return None, error
    parser = npm_tool(PARSER) / "typescript"
    return json.loads(run(environment.interpreter(), STATEMENT_FINDER, parser, program, str(line))), error


def _innermost_line(program: Path, output: str) -> int | None:
    """Node lists the innermost frame first. A missing export has no frame, only a heading with its place."""
    place = rf"{re.escape(program.name)}:(\d+)"
    match = re.search(rf"^\s+at .*{place}", output, re.MULTILINE) or re.search(place, output)
    return int(match[1]) if match else None


def _line_of_import(program: Path, error: str) -> int | None:
    """Node does not say where an import that it cannot resolve was written."""
    match = _UNRESOLVED.search(error)
    if match is None:
        return None
    specifier = (match[1] or match[2]).removeprefix("node_modules/")
    for number, text in enumerate(program.read_text().splitlines(), 1):
        if re.search(rf"{re.escape(specifier)}['\"]", text):
            return number
    return None
