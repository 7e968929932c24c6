"""Reads a command's output to find the third-party package that it failed in, if there is one."""

from __future__ import annotations

import os
import re

from apiproof.lessons.runs import OUTPUT_TAIL
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.source.change import CODE_LIMIT
from apiproof.source.code import NPM, PYPI, code_in
from apiproof.source.imports import Import
from apiproof.source.uses import on_line
from apiproof.support import folders
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Read = Callable[[str], str | None]  # a file's text when the command ran, or None if there was no such file

_COLOUR_OR_NULL = r"\x1b\[[0-9;]*m|\0"
# A frame as Python prints it, or as pytest does.
_PYTHON_FRAME = r'(?m)^ *File "([^"\n]+)", line (\d+)|^(\S[^:\n]{0,400}\.py):(\d+):(?: in | \w+$| *$)'
# A frame as Node prints it, or as Vitest does.
_NODE_FRAME = (
    r"(?m)^ +(?:at|\u276f) (?:[^(\n]{0,200}\(|\S{1,200} (?![^/\n]{0,200}/))?(?:file://)?([^()\n]{1,400}?):(\d+):\d+\)?"
)
# An error whose name ends as errors' names usually do, or any class that is named with its module.
_ERROR = (
    r"(?m)^(?:E +|[ #]*)((?:\w+\.)*\w*(?:Error|Exception|Warning|Exit)\b(?: \[\w+\])?: .*)"
    r"|^(?:E +)?((?:[a-z_]\w*\.)+[A-Z]\w*: .*)"
)
_INSTALL_FOLDER = f"/(?:{'|'.join(sorted(folders.INSTALLED))})/"
_WORD_WITH_PATH_OR_NUMBER = r"(?<!\S)[^\s/\d]*[/\d]\S*"
_MOST_NODE_FRAMES = 30
_MOST_LINE_DIGITS = 9

# These are on the stack of every failure, and the cause of none.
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
# These say nothing about a package's API, wherever they are raised.
_NOT_API_ERRORS = (
    "AssertionError",
    "NameError",
    "SyntaxError",
    "IndentationError",
    "ReferenceError",
    "KeyboardInterrupt",
)


class Failure(Struct):
    package: Package
    error: str
    file: str = ""  # the project's own file that made the call
    code: str = ""  # the line that made it

    @property
    def key(self) -> str:
        """The same for the same mistake in another place, since paths and numbers are left out."""
        message = re.sub(_WORD_WITH_PATH_OR_NUMBER, "", self.error)
        return digest(self.package.key + message[:200])[:12]


class _Frame(Struct):
    path: str
    line: int


class _Trace(Struct):
    ecosystem: str
    frames: list[_Frame]  # the outermost first
    error: str


def failure_in(output: str, project: Project, cwd: str, read: Read) -> Failure | None:
    trace = _trace_in(re.sub(_COLOUR_OR_NULL, "", output[-OUTPUT_TAIL:]), cwd)
    if trace is None or trace.error.startswith(_NOT_API_ERRORS):
        return None
    caller, called = _split_at_last_own_frame(trace.frames, project, read)
    if caller is None:
        package = _first_package(called, trace.ecosystem, f"{cwd}/-", project)  # as for any file in that folder
    else:
        package = _first_package(called, trace.ecosystem, caller.path, project)
        package = package or _package_used_at(caller, project, read)
    if package is None or not package.installed:
        return None
    if caller is None:
        return Failure(package, trace.error)
    return Failure(package, trace.error, project.relative(caller.path), _code_at(caller, read))


def _trace_in(output: str, cwd: str) -> _Trace | None:
    errors = [by_ending or by_module for by_ending, by_module in re.findall(_ERROR, output)]
    if not errors:
        return None
    frames = []
    for path, line, pytest_path, pytest_line in re.findall(_PYTHON_FRAME, output):
        frames.append(_frame(path or pytest_path, line or pytest_line, cwd))
    if frames:
        return _Trace(PYPI, frames, errors[-1])
    # Node prints the innermost frame first, and its first error is the one that the stack belongs to.
    for path, line in reversed(re.findall(_NODE_FRAME, output)[:_MOST_NODE_FRAMES]):
        frames.append(_frame(path, line, cwd))
    if frames:
        return _Trace(NPM, frames, errors[0])
    return None


def _frame(path: str, line: str, cwd: str) -> _Frame:
    path = path.replace("%20", " ")  # Node prints a module's path as a URL
    return _Frame(os.path.normpath(os.path.join(cwd, path)), int(line[:_MOST_LINE_DIGITS]))


def _split_at_last_own_frame(frames: list[_Frame], project: Project, read: Read) -> tuple[_Frame | None, list[_Frame]]:
    """The innermost frame in the project's own code, and the frames that it called."""
    for index in reversed(range(len(frames))):
        frame = frames[index]
        if project.is_own_code(frame.path) and read(frame.path) is not None:
            return frame, frames[index + 1 :]
    return None, frames


def _first_package(frames: list[_Frame], ecosystem: str, importer: str, project: Project) -> Package | None:
    """The package of the outermost frame that lies in one, as the file at `importer` would get it."""
    for frame in frames:
        module = _installed_module(frame.path, ecosystem)
        if module is None:
            continue
        environment = environments_of(project).at(ecosystem, os.path.dirname(importer))
        if package := environment.origins(Import(module, 1), importer)[0].package:
            return package
    return None


def _installed_module(path: str, ecosystem: str) -> str | None:
    """The name that would import the file. None if it is not installed, or belongs to a test runner."""
    *install_folders, inside = re.split(_INSTALL_FOLDER, path)
    if not install_folders or inside.partition("/")[0] in _RUNNERS:
        return None
    if ecosystem == NPM:
        return inside
    return inside.removesuffix(".py").replace("/", ".")


def _package_used_at(frame: _Frame, project: Project, read: Read) -> Package | None:
    """A wrong keyword or name is raised in the caller's frame, so the package is on no frame and the line must tell."""
    try:
        code = code_in(frame.path, read(frame.path) or "", CODE_LIMIT)
        if not code:
            return None
        origins = [origin for origin in environments_of(project).origins(frame.path, code) if origin.package]
    except Undecided:
        return None
    used_imports = on_line(code, frame.line, [origin.statement for origin in origins])
    for origin in origins:
        if origin.statement in used_imports:
            return origin.package
    return None


def _code_at(frame: _Frame, read: Read) -> str:
    lines = (read(frame.path) or "").split("\n")
    if not 1 <= frame.line <= len(lines):
        return ""
    return lines[frame.line - 1].strip()
