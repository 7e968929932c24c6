"""Reads and writes lessons. Each private revision is a JSON file; an approved one is also a committed Markdown file."""

from __future__ import annotations

import json
import os

from apiproof.lessons import store
from apiproof.lessons.lesson import DISMISSED, RETIRED, REVISION_IN_RECEIPT, Lesson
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
    """The lessons that hooks and the gate apply, without their evidence and scripts. The list is shared."""
    return project.part(_InForce).lessons()


def forget_in_force(project: Project) -> None:
    """Call this after changing a lesson's file, so that `in_force` reads the files again."""
    project.part(_InForce).forget()


class _InForce:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._lessons: list[Lesson] | None = None

    def lessons(self) -> list[Lesson]:
        if self._lessons is None:
            self._lessons = self._load()
        return self._lessons

    def forget(self) -> None:
        self._lessons = None

    def _load(self) -> list[Lesson]:
        private = _private_folder(self._project)
        approved = _approved_folder(self._project)
        if not os.path.isdir(private) and not os.path.isdir(approved):
            return []
        return [Lesson(*values) for values in cached("lessons", f"{private}\0{approved}", self._compute)]

    def _compute(self, inputs: Inputs) -> list[tuple[Any, ...]]:
        """Every hook call loads this entry, so it leaves out what hooks do not use."""
        entry = []
        for lesson in Revisions(self._project, inputs).current().values():
            if lesson.is_in_force:
                check = lesson.check if lesson.has_pattern else {}
                entry.append(lesson.replace(evidence=[], check=check).values())
        return entry


class Revisions:
    """Every revision of every lesson, as the files were when this was made."""

    def __init__(self, project: Project, inputs: Inputs | None = None) -> None:
        self._project = project
        self._inputs = inputs or Inputs()
        self.unreadable: list[str] = []  # for each file that was left out, what is wrong with it

        self._private: dict[tuple[str, str], Lesson] = {}  # by id and digest, the oldest first
        for lesson in sorted(self._read(_private_folder(project), ".json"), key=lambda lesson: lesson.made):
            self._private[lesson.id, lesson.digest] = lesson.replace(approved_by="", holds=self._receipt_holds(lesson))

        self._approved: dict[str, Lesson] = {}
        for lesson in self._read(_approved_folder(project), ".md"):
            self._approved[lesson.id] = self._with_local_history(lesson)

        self._retire_withdrawn()

    def current(self) -> dict[str, Lesson]:
        """The revision of each lesson that counts, by id: the approved one, or else the latest.

        A dismissed revision counts only if the lesson has no other.
        """
        dismissed_first = sorted(self._private.values(), key=lambda lesson: lesson.state != DISMISSED)
        return {lesson.id: lesson for lesson in dismissed_first} | self._approved

    def latest(self) -> dict[str, Lesson]:
        """Like `current`, but a refinement that awaits approval takes the place of the approved revision."""
        latest = self.current()
        for lesson in self._private.values():
            approved = self._approved.get(lesson.id)
            if approved and not lesson.state and lesson.made > approved.made:
                latest[lesson.id] = lesson
        return latest

    def known(self) -> list[Lesson]:
        """What is not to be learned again: the latest revisions, and each one that a person turned down."""
        turned_down = [lesson for lesson in self._private.values() if lesson.is_turned_down]
        return [*self.latest().values(), *turned_down]

    def get_current(self, name: str) -> Lesson:
        return _look_up(name, self.current())

    def get_latest(self, name: str) -> Lesson:
        return _look_up(name, self.latest())

    def _read(self, folder: str, suffix: str) -> list[Lesson]:
        lessons = []
        for name in self._inputs.names(folder):
            if not name.endswith(suffix):
                continue
            path = f"{folder}/{name}"
            self._inputs.watch(path)
            try:
                lesson = _read_lesson(path)
                if suffix == ".md":
                    lesson = lesson.replace(approved_file=f"{APPROVED}/{name}")
                lessons.append(lesson)
            except NotBuilt:
                raise  # apiproof's own libraries are missing, which says nothing about the file
            except Undecided as error:
                self.unreadable.append(f"{self._project.relative(path)} {error}")
        return lessons

    def _receipt_holds(self, lesson: Lesson) -> bool:
        """Whether the lesson, and each file that its command names, is as it was when its check passed."""
        receipt = dict(lesson.receipt or {})
        if receipt.pop(REVISION_IN_RECEIPT, None) != lesson.digest:
            return False
        for name, checked_digest in receipt.items():
            if digest(self._inputs.text(f"{self._project.root}/{name}")) != checked_digest:
                return False
        return True

    def _with_local_history(self, approved: Lesson) -> Lesson:
        """The approved revision, together with how it has worked on this machine."""
        local = self._private.get((approved.id, approved.digest))
        if local is None:
            return approved
        last_validated = local if local.validated >= approved.validated else approved
        successes = [*(local.successes or ()), *(approved.successes or ())]
        combined = local.replace(
            successes=list(dict.fromkeys(successes)),
            base=last_validated.base,
            validated=last_validated.validated,
            state=approved.state,
            approved_by=approved.approved_by,
            approved_file=approved.approved_file,
            is_pilot=approved.is_pilot,
            failed_in_pilot=local.failed_in_pilot if local.failed_in_pilot >= approved.made else 0,
            holds=approved.holds,
            was_shared=True,
        )
        return combined.replace(has_outgrown_approval=combined.stage != approved.stage)

    def _retire_withdrawn(self) -> None:
        """When a teammate removes a lesson's committed file, the private copy here must not stay in force."""
        for key, lesson in self._private.items():
            if lesson.was_shared and lesson.id not in self._approved:
                self._private[key] = lesson.replace(state=RETIRED)


def lock(project: Project) -> files.Lock:
    """Hold this from reading a lesson until it is saved."""
    return store.lock(project, _REVISIONS)


def save(project: Project, lesson: Lesson) -> None:
    """Write the private copy. Who approved it and whether its receipt holds are worked out on reading."""
    from apiproof.lessons.formats import FORMAT

    private = lesson.replace(approved_by="", approved_file="", is_pilot=False, has_outgrown_approval=False, holds=False)
    fields = {
        "format": FORMAT,
        **private.given(),
        **lesson.content(),
        "base": lesson.base,  # 0 is not the same as never measured
    }
    path = store.path(project, f"{_REVISIONS}/{lesson.id}.{lesson.digest[:12]}.json")
    files.write(path, json.dumps(fields, indent=2).encode() + b"\n")
    forget_in_force(project)


def _private_folder(project: Project) -> str:
    return f"{store.folder(project)}/{_REVISIONS}"


def _approved_folder(project: Project) -> str:
    return f"{project.root}/{APPROVED}"


def _look_up(name: str, by_id: dict[str, Lesson]) -> Lesson:
    lesson = by_id.get(name.strip().lower())
    if lesson is None:
        raise Undecided(f"there is no lesson {name!r}. See: apiproof lessons list")
    return lesson


def _read_lesson(path: str) -> Lesson:
    return Lesson(**cached("lesson", path, lambda inputs: _parse_file(path, inputs)))


def _parse_file(path: str, inputs: Inputs) -> dict[str, Any]:
    libraries.load()
    from apiproof.lessons import formats

    inputs.watch(path)
    text = files.read_text(path, SIZE_LIMIT) or ""
    if path.endswith(".md"):
        return formats.from_markdown(text).fields()
    return formats.from_json(text).fields()
