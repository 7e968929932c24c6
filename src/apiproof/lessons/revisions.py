"""Reads and writes lessons. Each private revision is a JSON file; an approved one is also a committed Markdown file."""

from __future__ import annotations

import json
import os

from apiproof.lessons import store
from apiproof.lessons.lesson import DISMISSED, RETIRED, Lesson
from apiproof.project.project import Project
from apiproof.project.root import APPROVED
from apiproof.support import files, libraries
from apiproof.support.cache import Inputs, cached
from apiproof.support.errors import NotBuilt, Undecided
from apiproof.support.text import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SIZE_LIMIT = 2 * files.MB
_REVISIONS = "revisions"


def in_force(project: Project) -> list[Lesson]:
    """For hooks: from the cache, and nothing at all where there are no lessons."""
    private, approved = f"{project.remember(store.folder, project)}/{_REVISIONS}", f"{project.root}/{APPROVED}"
    if not os.path.isdir(private) and not os.path.isdir(approved):
        return []

    def compute(inputs: Inputs) -> list[dict[str, Any]]:
        found = Revisions(project, inputs).ruling().values()
        return [
            it.replace(evidence=[], check=it.check if it.has_pattern else {}).fields() for it in found if it.is_in_force
        ]

    return [Lesson(**fields) for fields in cached("lessons", f"{private}\0{approved}", compute)]


def lock(project: Project) -> files.Lock:
    """Hold it from reading a lesson to saving it."""
    return store.lock(project, _REVISIONS)


class Revisions:
    def __init__(self, project: Project, inputs: Inputs | None = None) -> None:
        self._project, self._inputs = project, inputs or Inputs()
        self.unreadable: list[str] = []
        private = self._read(f"{store.folder(project)}/{_REVISIONS}", ".json")
        self._revisions = {(it.id, it.digest): self._checked(it) for it in sorted(private, key=lambda it: it.made)}
        self._approved = {it.id: self._merged(it) for it in self._read(f"{project.root}/{APPROVED}", ".md")}
        gone = {key: it for key, it in self._revisions.items() if it.was_shared and it.id not in self._approved}
        self._revisions |= {key: lesson.replace(state=RETIRED) for key, lesson in gone.items()}

    def ruling(self) -> dict[str, Lesson]:
        """By id. An approved revision rules until another is approved; otherwise the latest does."""
        revisions = sorted(self._revisions.values(), key=lambda it: it.state != DISMISSED)
        return {lesson.id: lesson for lesson in revisions} | self._approved

    def latest(self) -> dict[str, Lesson]:
        """The same, but for refinements that await approval."""
        newer = (it for it in self._revisions.values() if it.id in self._approved and not it.state)
        return self.ruling() | {it.id: it for it in newer if it.made > self._approved[it.id].made}

    def known(self) -> list[Lesson]:
        """The latest, and each revision that a person turned down, which is not to be learned again."""
        return [*self.latest().values(), *(it for it in self._revisions.values() if it.state in (DISMISSED, RETIRED))]

    def get(self, name: str, *, ruling: bool = False) -> Lesson:
        lesson = (self.ruling() if ruling else self.latest()).get(name.strip().lower())
        if lesson is None:
            raise Undecided(f"there is no lesson {name!r}. See: apiproof lessons list")
        return lesson

    def _read(self, folder: str, suffix: str) -> list[Lesson]:
        found = []
        for path in (f"{folder}/{name}" for name in self._inputs.names(folder) if name.endswith(suffix)):
            self._inputs.watch(path)
            try:
                found.append(cached("lesson", path, lambda inputs: _compile(inputs, path)))  # noqa: B023
            except NotBuilt:
                raise
            except Undecided as error:
                self.unreadable.append(f"{self._project.relative(path)} {error}")
        return [Lesson(**fields) for fields in found]

    def _checked(self, lesson: Lesson) -> Lesson:
        receipt = dict(lesson.receipt or {})
        is_same = receipt.pop("", None) == lesson.digest
        named = (digest(self._inputs.text(f"{self._project.root}/{name}")) == was for name, was in receipt.items())
        return lesson.replace(approved_by="", holds=is_same and all(named))

    def _merged(self, approved: Lesson) -> Lesson:
        """With how it has fared on this machine."""
        own = self._revisions.get((approved.id, approved.digest))
        if own is None:
            return approved
        fresher = own if own.validated >= approved.validated else approved
        successes = list(dict.fromkeys([*(own.successes or ()), *(approved.successes or ())]))
        merged = own.replace(successes=successes, base=fresher.base, validated=fresher.validated, state=approved.state)
        return merged.replace(approved_by=approved.approved_by, holds=approved.holds, was_shared=True)


def save(project: Project, lesson: Lesson) -> None:
    from apiproof.lessons.formats import FORMAT

    fields = {"format": FORMAT, **lesson.replace(approved_by="", holds=False).given(), **lesson.content()}
    path = store.path(project, f"{_REVISIONS}/{lesson.id}.{lesson.digest[:12]}.json")
    files.write(path, json.dumps({**fields, "base": lesson.base}, indent=2).encode() + b"\n")


def _compile(inputs: Inputs, path: str) -> dict[str, Any]:
    libraries.load()
    from apiproof.lessons import formats

    inputs.watch(path)
    text = files.read_text(path, SIZE_LIMIT) or ""
    return (formats.from_markdown(text) if path.endswith(".md") else formats.from_json(text)).fields()
