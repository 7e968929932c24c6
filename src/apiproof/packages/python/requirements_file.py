"""Reads pip's requirements files: what they require, and their options."""

from __future__ import annotations

import os
import re
import shlex
from dataclasses import dataclass, field

from packaging.requirements import InvalidRequirement, Requirement

from apiproof.packages.python.layout import requirements_files
from apiproof.support import files
from apiproof.support.cache import Inputs

_COMMENT = re.compile(r"(^|\s)#.*")
_VARIABLE = re.compile(r"\$\{([A-Z0-9_]+)\}")
_LONG_NAMES = {
    "-i": "--index-url",
    "--pypi-url": "--index-url",
    "-f": "--find-links",
    "-r": "--requirement",
    "-c": "--constraint",
    "-e": "--editable",
}
_SWITCHES = ("--no-index", "--pre", "--prefer-binary", "--require-hashes")
_EGG = re.compile(r"#egg=([\w.-]+)")


@dataclass(frozen=True)
class Option:
    name: str  # in its long form
    value: str
    file: str


@dataclass(frozen=True)
class Line:
    requirement: Requirement
    file: str
    number: int


@dataclass
class RequirementsFile:
    """One file, with those that it includes."""

    lines: list[Line] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    constraint_paths: list[str] = field(default_factory=list)  # of those, the ones that install nothing

    def include(self, path: str) -> None:
        if path in self.paths:
            return
        self.paths.append(path)
        for number, text in _logical_lines(files.plain(files.peek(path))):
            if egg := _EGG.search(text):
                text = f"{egg[1]} @ {text.split()[-1]}"
            if text.startswith("-"):
                self._add_options(text, path)
            elif requirement := parse_requirement(text.partition(" --")[0]):
                self.lines.append(Line(requirement, path, number))

    def _add_options(self, text: str, path: str) -> None:
        for option in _options_in(text, path):
            if option.name in ("--requirement", "--constraint"):
                included = os.path.normpath(os.path.join(os.path.dirname(path), option.value))
                if option.name == "--constraint" and included not in self.paths:
                    self.constraint_paths.append(included)
                self.include(included)
            else:
                self.options.append(option)


def read_all(folder: str) -> list[RequirementsFile]:
    """The folder's requirements files. The shortest name, such as requirements.txt, comes first."""
    contents = []
    for path in sorted(requirements_files(Inputs(), folder, files.names_in(folder)), key=len):
        if path.lower().endswith((".txt", ".in")):
            content = RequirementsFile()
            content.include(f"{folder}/{path}")
            contents.append(content)
    return contents


def parse_requirement(text: str) -> Requirement | None:
    try:
        return Requirement(text.strip())
    except InvalidRequirement:
        return None


def _logical_lines(text: str) -> list[tuple[int, str]]:
    """Each line with its number, joined to its continuations, without comments and with variables filled in."""
    lines = []
    pending = ""
    first_number = 1
    for number, line in enumerate([*text.splitlines(), ""], start=1):
        if not pending:
            first_number = number
        pending += _COMMENT.sub("", line)
        if pending.endswith("\\"):
            pending = pending.removesuffix("\\")
            continue
        lines.append((first_number, _VARIABLE.sub(_value_of, pending).strip()))
        pending = ""
    return lines


def _value_of(variable: re.Match[str]) -> str:
    return os.environ.get(variable[1]) or variable[0]


def _options_in(text: str, path: str) -> list[Option]:
    try:
        words = shlex.split(text)
    except ValueError:
        return []
    options = []
    while words:
        word = words.pop(0)
        if word.startswith("--"):
            name, _, value = word.partition("=")
        else:
            name, value = word[:2], word[2:]
        if words and not value and name not in _SWITCHES:
            value = words.pop(0)
        options.append(Option(_LONG_NAMES.get(name, name), value, path))
    return options
