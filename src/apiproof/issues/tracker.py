"""Finds a project's issues by path, id or sprint."""

from __future__ import annotations

import os
import re

from apiproof.issues.issue import OPEN, SIZE_LIMIT, Issue, listed, parse
from apiproof.support import files, markdown
from apiproof.support.errors import Undecided

ISSUES, SPRINTS = ".issues", ".sprints"
STDIN = "-"
_ID = re.compile(r"(?:P\d-)?([A-Z]+)-(\d{1,12})(?![A-Z\d])", re.IGNORECASE)


class Tracker:
    """Each file is read once."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._read: dict[str, Issue] = {}
        self._paths: dict[tuple[str, int], list[str]] = {}
        top = f"{root}/{ISSUES}"
        for folder in [top, *(f"{top}/{name}" for name in files.names_in(top))]:
            for name in files.names_in(folder):
                if name.lower().endswith(".md") and (key := _id_in(name)):
                    self._paths.setdefault(key, []).append(f"{folder}/{name}")

    def get(self, name: str) -> Issue:
        """By a path from the working folder or the root, else by id."""
        issue = self._at(os.path.abspath(name)) if os.path.isfile(name) else self.find(name)
        if issue is None:
            raise Undecided(f"{name!r} is neither a file nor the id of an issue in {ISSUES}/")
        return issue

    def find(self, name: str) -> Issue | None:
        path = os.path.normpath(os.path.join(self._root, name))
        if "." in name and os.path.isfile(path):
            return self._at(path)
        number = name.removeprefix("#")
        keys = (
            [key for key in self._paths if str(key[1]) == number.lstrip("0")] if number.isdecimal() else [_id_in(name)]
        )
        paths = [path for key in keys if key for path in self._paths.get(key, ())]
        if paths[1:]:
            raise Undecided(f"{name} could be {' or '.join(map(self._shown, paths))}")
        return self._at(paths[0]) if paths else None

    def from_text(self, data: bytes) -> Issue:
        if len(data) > SIZE_LIMIT:
            raise Undecided(f"the issue on stdin is over the limit of {SIZE_LIMIT // files.MB} MB")
        return _parse(files.Saved(data).text, STDIN, None, "stdin")

    def sprint(self, name: str) -> list[Issue]:
        stem = f"{self._root}/{SPRINTS}/{name}"
        path = next(filter(os.path.isfile, (f"{stem}.yaml", f"{stem}.yml", stem)), None)
        if path is None or "/" in name:
            known = ", ".join(os.path.splitext(file)[0] for file in files.names_in(f"{self._root}/{SPRINTS}"))
            raise Undecided(f"there is no sprint {name!r} in {SPRINTS}/" + (f", only {known}" if known else ""))
        try:
            fields = {str(key).lower(): value for key, value in markdown.read_yaml(_text(path)).items()}
            names = listed(fields.get("issues"))
            if not names:
                raise Undecided("has no list `issues` of ids or paths")
        except Undecided as error:
            raise Undecided(f"{self._shown(path)}:{getattr(error, 'line', 1)}: it {error}") from None
        found = {name: self.find(name) for name in names}
        if unknown := [name for name, issue in found.items() if issue is None]:
            raise Undecided(f"{self._shown(path)} lists what is not in {ISSUES}/: {', '.join(unknown)}")
        return list({issue.path: issue for issue in found.values() if issue}.values())

    def all(self) -> list[Issue]:
        """Open ones first, by priority; of equals, the oldest."""
        issues = [(self._at(path), number) for (_, number), paths in self._paths.items() for path in paths]
        return [issue for issue, _ in sorted(issues, key=lambda it: (it[0].status != OPEN, it[0].priority, it[1]))]

    def _at(self, path: str) -> Issue:
        if path not in self._read:
            shown = self._shown(path)
            match = _ID.match(os.path.basename(path)) if shown.startswith(f"{ISSUES}/") else None
            try:
                text = _text(path)
            except Undecided as error:
                raise Undecided(f"{shown} {error}") from None
            self._read[path] = _parse(text, f"{match[1].upper()}-{match[2]}" if match else shown, path, shown)
        return self._read[path]

    def _shown(self, path: str) -> str:
        return path.removeprefix(f"{self._root}/")


def _parse(text: str, name: str, path: str | None, shown: str) -> Issue:
    if not text.strip():
        raise Undecided(f"{shown} is empty")
    return parse(text, name, path, shown)


def _text(path: str) -> str:
    return files.read_text(path, SIZE_LIMIT) or ""


def _id_in(name: str) -> tuple[str, int] | None:
    match = _ID.match(name.strip())
    return (match[1].upper(), int(match[2])) if match else None
