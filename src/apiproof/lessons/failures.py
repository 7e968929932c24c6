"""From a command's output to the third-party package that it failed in, if it did."""

from __future__ import annotations

import os
import re

from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.source.change import CODE_LIMIT
from apiproof.source.code import NPM, PYPI, read_code
from apiproof.source.imports import Import
from apiproof.source.uses import on_line
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import digest

_READ_UP_TO = 100_000
_PYTHON_FRAME = r'(?m)^ *File "([^"\n]+)", line (\d+)|^(\S[^:\n]{0,400}\.py):(\d+):(?: in | \w+$| *$)'
_NODE_FRAME = (
    r"(?m)^ +(?:at|\u276f) (?:[^(\n]{0,200}\(|\S{1,200} (?![^/\n]{0,200}/))?(?:file://)?([^()\n]{1,400}?):(\d+):\d+\)?"
)
_ERROR = r"(?m)^(?:E +|[ #]*)((?:\w+\.)*\w*(?:Error|Exception|Warning|Exit)\b(?: \[\w+\])?: .*)"
_ERROR += r"|^(?:E +)?((?:[a-z_]\w*\.)+[A-Z]\w*: .*)"
_RUNNERS = (
    "_pytest",
    "pytest",
    "pluggy",
    "coverage",
    "jest",
    "jest-circus",
    "vitest",
    "@vitest",
    "mocha",
    "tsx",
    "ts-node",
)
_OWN_SLIPS = ("AssertionError", "NameError", "SyntaxError", "IndentationError", "ReferenceError", "KeyboardInterrupt")


class Failure(Struct):
    package: Package
    error: str
    file: str = ""  # the project's own file that made the call
    code: str = ""

    @property
    def key(self) -> str:
        """The same for the same mistake in another place."""
        return digest(self.package.key + re.sub(r"(?<!\S)[^\s/\d]*[/\d]\S*", "", self.error)[:200])[:12]


def failure_in(output: str, project: Project, cwd: str) -> Failure | None:
    text = re.sub(r"\x1b\[[0-9;]*m|\0", "", output[-_READ_UP_TO:])
    frames = [(a or c, b or d) for a, b, c, d in re.findall(_PYTHON_FRAME, text)]
    errors = [one or other for one, other in re.findall(_ERROR, text)]
    ecosystem = PYPI if frames else NPM
    if not frames:  # Node gives the innermost first, and its first error is the one with a stack
        frames, errors = re.findall(_NODE_FRAME, text)[:30][::-1], errors[:1]
    if not frames or not errors or errors[-1].startswith(_OWN_SLIPS):
        return None
    paths = [(os.path.normpath(os.path.join(cwd, path.replace("%20", " "))), int(line[:9])) for path, line in frames]
    own = [place for place, (path, _) in enumerate(paths) if project.is_own_code(path) and os.path.isfile(path)]
    path, line = paths[own[-1]] if own else (f"{cwd}/-", 0)
    inside = (_package_at(each, ecosystem, path, project) for each, _ in paths[own[-1] + 1 if own else 0 :])
    package = next(filter(None, inside), None) or (_package_on(path, line, project) if own else None)
    if package is None or not package.installed:
        return None
    code = "".join(files.peek(path, CODE_LIMIT).split("\n")[line - 1 : line]).strip() if own else ""
    return Failure(package, errors[-1], project.relative(path) if own else "", code)


def _package_at(frame: str, ecosystem: str, caller: str, project: Project) -> Package | None:
    *_, inner = parts = re.split(r"/(?:site-packages|dist-packages|node_modules)/", frame)
    if len(parts) < 2 or inner.partition("/")[0] in _RUNNERS:
        return None
    module = inner if ecosystem == NPM else inner.removesuffix(".py").replace("/", ".")
    return environments_of(project).at(ecosystem, os.path.dirname(caller)).origins(Import(module, 1), caller)[0].package


def _package_on(path: str, line: int, project: Project) -> Package | None:
    """A wrong keyword or name is raised in the caller's own frame."""
    try:
        code = read_code(path, CODE_LIMIT)
        origins = [origin for origin in environments_of(project).origins(path, code) if origin.package] if code else []
    except Undecided:
        return None
    used = on_line(code, line, [origin.statement for origin in origins]) if code else []
    return next((origin.package for origin in origins if origin.statement in used), None)
