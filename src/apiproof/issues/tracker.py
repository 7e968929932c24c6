"""Finds a project's issues by path, id or sprint."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass

from apiproof.issues.issue import OPEN, SIZE_LIMIT, Issue, as_texts, error_in_file, parse
from apiproof.support import files, markdown
from apiproof.support.errors import Undecided

ISSUES = ".issues"
SPRINTS = ".sprints"
STDIN = "-"
_ID = re.compile(r"(?:P\d-)?(?P<kind>[A-Z]+)-(?P<number>\d{1,12})(?![A-Z\d])", re.IGNORECASE)


@dataclass(frozen=True)
class _Id:
    """The same for `FEAT-007`, `feat-7` and `P2-FEAT-7-title.md`."""

    kind: str
    number: int


class Tracker:
    """A project's issues. Each file is read once, when it is first needed."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._issue_by_path: dict[str, Issue] = {}
        self._paths_by_id = _index(f"{root}/{ISSUES}")

    def get(self, name: str) -> Issue:
        """The issue that a user named: by a path from the working folder, or as `find` takes it."""
        if os.path.isfile(name):
            return self._load(os.path.abspath(name))
        issue = self.find(name)
        if issue is None:
            raise Undecided(f"{name!r} is neither a file nor the id of an issue in {ISSUES}/")
        return issue

    def find(self, name: str) -> Issue | None:
        """By a path from the root, an id or a bare number. Raises if that fits more than one file."""
        path = os.path.normpath(os.path.join(self._root, name))
        if "." in name and os.path.isfile(path):
            return self._load(path)
        paths = self._paths_for(name)
        if not paths:
            return None
        if len(paths) > 1:
            raise Undecided(f"{name} could be {' or '.join(self._label(path) for path in paths)}")
        return self._load(paths[0])

    def sprint(self, name: str) -> list[Issue]:
        path = self._sprint_file(name)
        issue_by_path = {}
        unknown = []
        for issue_name in dict.fromkeys(self._names_in_sprint(path)):
            if issue := self.find(issue_name):
                issue_by_path[issue.path] = issue
            else:
                unknown.append(issue_name)
        if unknown:
            raise Undecided(f"{self._label(path)} lists what is not in {ISSUES}/: {', '.join(unknown)}")
        return list(issue_by_path.values())

    def all(self) -> list[Issue]:
        """Open ones first, then by priority, then the oldest."""
        numbers = {}
        for issue_id, paths in self._paths_by_id.items():
            for path in paths:
                numbers[self._load(path)] = issue_id.number
        return sorted(numbers, key=lambda issue: (issue.status != OPEN, issue.priority, numbers[issue]))

    def _paths_for(self, name: str) -> list[str]:
        number = name.removeprefix("#")
        if not number.isdecimal():
            named_id = _id_in(name)
            return self._paths_by_id.get(named_id, []) if named_id else []
        matching = []
        for issue_id, paths in self._paths_by_id.items():
            if str(issue_id.number) == number.lstrip("0"):
                matching += paths
        return matching

    def _sprint_file(self, name: str) -> str:
        folder = f"{self._root}/{SPRINTS}"
        if "/" not in name:
            for suffix in (".yaml", ".yml", ""):
                if os.path.isfile(path := f"{folder}/{name}{suffix}"):
                    return path
        message = f"there is no sprint {name!r} in {SPRINTS}/"
        if sprints := ", ".join(os.path.splitext(file)[0] for file in files.names_in(folder)):
            message += f", only {sprints}"
        raise Undecided(message)

    def _names_in_sprint(self, path: str) -> list[str]:
        try:
            fields = {str(key).lower(): value for key, value in markdown.read_yaml(_read(path)).items()}
            names = as_texts(fields.get("issues"))
            if not names:
                raise Undecided("has no list `issues` of ids or paths")
        except Undecided as error:
            raise error_in_file(self._label(path), error) from None
        return names

    def _load(self, path: str) -> Issue:
        if path not in self._issue_by_path:
            label = self._label(path)
            try:
                text = _read(path)
            except Undecided as error:
                raise Undecided(f"{label} {error}") from None
            self._issue_by_path[path] = parse(text, _issue_name(label), path, label)
        return self._issue_by_path[path]

    def _label(self, path: str) -> str:
        """The path as messages show it."""
        return path.removeprefix(f"{self._root}/")


def issue_from_stdin(data: bytes) -> Issue:
    if len(data) > SIZE_LIMIT:
        raise Undecided(f"the issue on stdin is over the limit of {SIZE_LIMIT // files.MB} MB")
    return parse(files.Saved(data).text, STDIN, None, "stdin")


def _index(top: str) -> dict[_Id, list[str]]:
    """The Markdown files with an id in their name, in the folder and one level below it."""
    paths_by_id: dict[_Id, list[str]] = {}
    subfolders = [f"{top}/{name}" for name in files.names_in(top)]
    for folder in [top, *subfolders]:
        for name in files.names_in(folder):
            if name.lower().endswith(".md") and (issue_id := _id_in(name)):
                paths_by_id.setdefault(issue_id, []).append(f"{folder}/{name}")
    return paths_by_id


def _id_in(name: str) -> _Id | None:
    match = _ID.match(name.strip())
    if not match:
        return None
    return _Id(match["kind"].upper(), int(match["number"]))


def _issue_name(label: str) -> str:
    """Only a file in the issues folder goes by its id. The number keeps its leading zeros."""
    match = _ID.match(os.path.basename(label))
    if match and label.startswith(f"{ISSUES}/"):
        return f"{match['kind'].upper()}-{match['number']}"
    return label


def _read(path: str) -> str:
    return files.read_text(path, SIZE_LIMIT) or ""
