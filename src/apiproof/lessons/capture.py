"""Turns what a conversation does into events, as it happens. What is still open is kept beside the conversation."""

from __future__ import annotations

import os

from apiproof.lessons import events
from apiproof.lessons.events import TOOL
from apiproof.lessons.lesson import RULE, Lesson
from apiproof.project.project import Project
from apiproof.support import cache, files
from apiproof.support.text import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from apiproof.lessons.events import Event
    from apiproof.lessons.failures import Failure
    from apiproof.lessons.runs import Ran

_MOST_OPEN = 20
_FRESH = 0.7  # a rule that is surer than this needs no more outcomes, so the agent is not asked for one


class Capture:
    """Use it in a `with`."""

    def __init__(self, project: Project, conversation: str, folder: str) -> None:
        self._project, self._conversation, self._folder = project, conversation, folder
        self._lock = files.Lock(folder)

    def __enter__(self) -> Capture:
        self._lock.__enter__()
        self._open: dict[str, Any] = cache.load(f"{self._folder}/open") or {}
        self._was = repr(self._open)
        return self

    def __exit__(self, *_: object) -> None:
        still = {key: value for key, value in self._open.items() if value}
        if repr(still) != self._was:
            cache.keep(f"{self._folder}/open", still)
        self._lock.__exit__()

    def add(self, kind: str, source: str = TOOL, **fields: Any) -> Event:
        return events.append(self._project, kind, source, conversation=self._conversation, **fields)

    def shown(self, lessons: list[Lesson]) -> None:
        if lessons:
            self.add(events.SHOWN, lessons=[lesson.id for lesson in lessons])

    def violated(self, lesson: Lesson, file: str) -> None:
        """`file` is empty for a command. Only a rule's violation is a finding."""
        self.add(events.VIOLATION, lesson=lesson.id, file=file, is_finding=lesson.stage == RULE)
        for part in ("applied", "unchecked"):
            self._open.get(part, {}).pop(lesson.id, None)
        if lesson.stage == RULE:
            self._open.setdefault("findings", {})[f"{lesson.id} {file}"] = True

    def complied(self, lesson: Lesson, file: str, *, is_applied: bool) -> None:
        is_save = self._open.setdefault("findings", {}).pop(f"{lesson.id} {file}", False)
        if is_save:
            self.add(events.SAVE, lesson=lesson.id, file=file)
        if (is_applied or is_save) and self._open.setdefault("unchecked", {}).get(lesson.id) != file:
            self._open["unchecked"][lesson.id] = file
            self.add(events.APPLIED, lesson=lesson.id, file=file)
            wants_outcome = lesson.stage != RULE or (lesson.confidence or 0) < _FRESH
            self._open.setdefault("applied", {})[lesson.id] = (file, lesson.packages, wants_outcome)

    def ran(self, command: str, output: str, cwd: str, *, exited_well: bool) -> tuple[list[Event], list[str]]:
        """The fixes that this run made, and the lessons that it checked and that want an outcome."""
        if exited_well and not any(self._open.values()) and "Error" not in output and "Traceback" not in output:
            return [], []
        from apiproof.lessons import failures, runs

        self._notice_rollbacks()
        run = runs.ran(command, output, cwd, exited_well=exited_well)
        if run.has_passed is None:
            return [], []
        failure = None if run.has_passed else failures.failure_in(output, self._project, cwd)
        if failure:
            self._failed(failure, run, command)
        waiting = self._open.get("failures", [])
        mended = [it for it in waiting if run.has_passed and self._mends(run, it)]
        self._open["failures"] = [it for it in waiting if it not in mended]
        return [self._fixed(it, command) for it in mended], self._checked(run, failure, command)

    def _mends(self, run: Ran, failure: dict[str, Any]) -> bool:
        """Where a pipe hides the exit status, a quiet output is believed only of code that has changed."""
        is_unchanged = failure["file"] and digest_of(self._project, failure["file"]) == failure["digest"]
        return run.repeats(type(run)(**failure["run"]), failure["package"]) and not (run.is_masked and is_unchanged)

    def _checked(self, run: Ran, failure: Failure | None, command: str) -> list[str]:
        """A lesson about a command is checked by that command itself."""
        names = []
        for name, (file, packages, wants_outcome) in list(self._open.get("applied", {}).items()):
            if run.exercises(f"{self._project.root}/{file}") if file else self._open["applied"].pop(name):
                self._open.get("unchecked", {}).pop(name, None)
                is_related = not file or (failure is not None and any(map(failure.package.is_called, packages)))
                self.add(events.CHECKED, lesson=name, passed=run.has_passed, related=is_related, command=command)
                names += [name] * (wants_outcome and (run.has_passed or is_related))
        return names

    def _failed(self, failure: Failure, run: Ran, command: str) -> None:
        package = failure.package
        about: dict[str, Any] = {
            "package": package.name,
            "distribution": package.distribution,
            "version": package.version,
            "key": failure.key,
        }
        place = {"file": failure.file, "digest": digest_of(self._project, failure.file)}
        event = self.add(events.FAILURE, text=failure.error, command=command, code=failure.code, **about, **place)
        others = [it for it in self._open.get("failures", []) if (it["key"], it["run"]) != (failure.key, run.fields())]
        self._open["failures"] = [*others[-_MOST_OPEN:], {**about, **place, "id": event["id"], "run": run.fields()}]

    def _fixed(self, failure: dict[str, Any], command: str) -> Event:
        about = {key: failure[key] for key in ("package", "distribution", "version", "key", "file")}
        now = digest_of(self._project, failure["file"])
        if now != failure["digest"]:
            self._open["fixed"] = [*self._open.get("fixed", [])[-_MOST_OPEN:], failure]
        return self.add(events.FIX, of=failure["id"], command=command, digest=now, **about)

    def _notice_rollbacks(self) -> None:
        undone = [it for it in self._open.get("fixed", []) if digest_of(self._project, it["file"]) == it["digest"]]
        for failure in undone:
            self.add(events.ROLLBACK, of=failure["id"], package=failure["package"], file=failure["file"])
            self._open["fixed"].remove(failure)


def digest_of(project: Project, file: str) -> str:
    return digest("".join(files.peek(os.path.join(project.root, file)).split()))[:12] if file else ""


def notice_rollbacks(project: Project, log: list[Event]) -> None:
    """Of fixes whose file is now as it was when it failed, whoever undid them. The log gains the events."""
    by_id = {event["id"]: event for event in log if event["kind"] == events.FAILURE}
    undone = {event.get("of") for event in log if event["kind"] == events.ROLLBACK}
    waiting = by_id.keys() - undone
    for fix in [event for event in log if event["kind"] == events.FIX and event.get("of") in waiting]:
        broken, file = by_id[fix["of"]].get("digest"), fix.get("file", "")
        if broken and broken != fix.get("digest") and broken == project.remember(digest_of, project, file):
            log.append(
                events.append(project, events.ROLLBACK, TOOL, of=fix["of"], package=fix.get("package"), file=file)
            )
