"""Turns what a conversation does into events, as it happens."""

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
    from apiproof.lessons.runs import Run

    # The package, distribution, version, key, file and digest of a failure's event, its id, and the run's fields.
    SavedFailure = dict[str, Any]

_MOST_REMEMBERED = 20  # failures, and fixes, besides the newest
_SURE_ENOUGH = 0.7  # the agent is not asked for the outcome of a rule with this much confidence


class _Unfinished:
    """What a later hook call of the conversation may complete. It is plain data, so that it can be saved quickly."""

    def __init__(self, saved: dict[str, Any]) -> None:
        # "LESSON FILE" for each rule that was broken and has not been kept to since.
        self.findings: dict[str, bool] = saved.get("findings", {})
        # By lesson: the file that it was applied in, until a run checks that file.
        self.unchecked: dict[str, str] = saved.get("unchecked", {})
        # By lesson: that file, the lesson's packages, and whether to ask the agent for an outcome.
        self.applied: dict[str, tuple[str, list[str], bool]] = saved.get("applied", {})
        # Failures that wait for their fix.
        self.failures: list[SavedFailure] = saved.get("failures", [])
        # Failures whose fix could still be undone.
        self.fixed: list[SavedFailure] = saved.get("fixed", [])

    def to_save(self) -> dict[str, Any]:
        return {name: items for name, items in vars(self).items() if items}


class Capture:
    """Use it in a `with`, which locks the conversation's folder and saves what is unfinished there."""

    def __init__(self, project: Project, conversation: str, folder: str) -> None:
        self._project = project
        self._conversation = conversation
        self._path = f"{folder}/open"
        self._lock = files.Lock(folder)
        self._unfinished = _Unfinished({})

    def __enter__(self) -> Capture:
        self._lock.__enter__()
        self._unfinished = _Unfinished(cache.load(self._path) or {})
        self._snapshot = repr(self._unfinished.to_save())
        return self

    def __exit__(self, *_: object) -> None:
        unfinished = self._unfinished.to_save()
        if repr(unfinished) != self._snapshot:
            cache.keep(self._path, unfinished)
        self._lock.__exit__()

    def add(self, kind: str, source: str = TOOL, **fields: Any) -> Event:
        return events.append(self._project, kind, source, conversation=self._conversation, **fields)

    def shown(self, lessons: list[Lesson]) -> None:
        if lessons:
            self.add(events.SHOWN, lessons=[lesson.id for lesson in lessons])

    def violated(self, lesson: Lesson, file: str) -> None:
        """`file` is empty for a command. Only the violation of a rule is a finding."""
        is_finding = lesson.stage == RULE
        self.add(events.VIOLATION, lesson=lesson.id, file=file, is_finding=is_finding)
        self._unfinished.applied.pop(lesson.id, None)
        self._unfinished.unchecked.pop(lesson.id, None)
        if is_finding:
            self._unfinished.findings[f"{lesson.id} {file}"] = True

    def complied(self, lesson: Lesson, file: str, *, is_applied: bool) -> None:
        """Nothing in the file breaks the lesson. `is_applied` says that the change was about the lesson's subject."""
        mends_finding = self._unfinished.findings.pop(f"{lesson.id} {file}", False)
        if mends_finding:
            self.add(events.SAVE, lesson=lesson.id, file=file)
        is_logged = self._unfinished.unchecked.get(lesson.id) == file
        if (is_applied or mends_finding) and not is_logged:
            self._unfinished.unchecked[lesson.id] = file
            self.add(events.APPLIED, lesson=lesson.id, file=file)
            wants_outcome = lesson.stage != RULE or lesson.is_pilot or (lesson.confidence or 0) < _SURE_ENOUGH
            self._unfinished.applied[lesson.id] = (file, lesson.packages, wants_outcome)

    def log_prompt(self, prompt: str) -> None:
        from apiproof.lessons.remarks import remarks

        for kind, sentence in remarks(prompt):
            self.add(kind, events.USER, text=sentence)

    def log_command(self, command: str, output: str, cwd: str, *, exited_well: bool) -> tuple[list[Event], list[str]]:
        """Log what a command showed. Returns its fixes, and the ids of the lessons to ask for an outcome of."""
        looks_clean = exited_well and "Error" not in output and "Traceback" not in output
        if looks_clean and not self._unfinished.to_save():
            return [], []
        from apiproof.lessons import runs

        self._log_rollbacks()
        run = runs.parse_run(command, output, cwd, exited_well=exited_well)
        if run.has_passed is None:
            return [], []
        if run.has_passed:
            return self._log_fixes(run, command), self._log_checks(run, None, command)
        failure = self._failure_in(output, cwd)
        if failure:
            self._log_failure(failure, run, command)
        return [], self._log_checks(run, failure, command)

    def _failure_in(self, output: str, cwd: str) -> Failure | None:
        from apiproof.lessons.failures import failure_in

        return failure_in(output, self._project, cwd, self._read)

    def _read(self, path: str) -> str | None:
        return read_now(path)

    def _file_digest(self, file: str) -> str:
        """Empty if no file is named."""
        if not file:
            return ""
        return text_digest(self._read(os.path.join(self._project.root, file)) or "")

    def _log_rollbacks(self) -> None:
        for failure in list(self._unfinished.fixed):
            if self._file_digest(failure["file"]) == failure["digest"]:
                self.add(events.ROLLBACK, of=failure["id"], package=failure["package"], file=failure["file"])
                self._unfinished.fixed.remove(failure)

    def _log_failure(self, failure: Failure, run: Run, command: str) -> None:
        details: dict[str, Any] = {
            **events.about(failure.package),
            "key": failure.key,
            "file": failure.file,
            "digest": self._file_digest(failure.file),
        }
        event = self.add(events.FAILURE, text=failure.error, command=command, code=failure.code, **details)
        newest = {**details, "id": event["id"], "run": run.fields()}
        others = [older for older in self._unfinished.failures if not _is_same_failure(older, newest)]
        self._unfinished.failures = [*others[-_MOST_REMEMBERED:], newest]

    def _log_fixes(self, run: Run, command: str) -> list[Event]:
        mended = [failure for failure in self._unfinished.failures if self._mends(run, failure)]
        self._unfinished.failures = [failure for failure in self._unfinished.failures if failure not in mended]
        return [self._log_fix(failure, command) for failure in mended]

    def _mends(self, run: Run, failure: SavedFailure) -> bool:
        from apiproof.lessons.runs import Run

        if not run.repeats(Run(**failure["run"]), failure["package"]):
            return False
        if run.is_masked and failure["file"]:
            # A pipe hid the exit status, so quiet output is believed only if the code has changed.
            return bool(self._file_digest(failure["file"]) != failure["digest"])
        return True

    def _log_fix(self, failure: SavedFailure, command: str) -> Event:
        digest_now = self._file_digest(failure["file"])
        if digest_now != failure["digest"]:
            self._unfinished.fixed = [*self._unfinished.fixed[-_MOST_REMEMBERED:], failure]
        details = {name: failure[name] for name in ("package", "distribution", "version", "key", "file")}
        return self.add(events.FIX, of=failure["id"], command=command, digest=digest_now, **details)

    def _log_checks(self, run: Run, failure: Failure | None, command: str) -> list[str]:
        """Log each applied lesson that the run put to the test. Returns those to ask for an outcome of."""
        to_ask_about = []
        for lesson_id, (file, packages, wants_outcome) in list(self._unfinished.applied.items()):
            if not file:  # the lesson is about a command, and this run is that command
                del self._unfinished.applied[lesson_id]
                is_related = True
            elif run.exercises(f"{self._project.root}/{file}"):
                is_related = failure is not None and any(failure.package.is_called(name) for name in packages)
            else:
                continue
            self._unfinished.unchecked.pop(lesson_id, None)
            self.add(events.CHECKED, lesson=lesson_id, passed=run.has_passed, related=is_related, command=command)
            if wants_outcome and (run.has_passed or is_related):
                to_ask_about.append(lesson_id)
        return to_ask_about


def _is_same_failure(one: SavedFailure, other: SavedFailure) -> bool:
    return bool(one["key"] == other["key"] and one["run"] == other["run"])


def read_now(path: str) -> str | None:
    """None if there is no such file."""
    return files.peek(path) if os.path.isfile(path) else None


def text_digest(text: str) -> str:
    """Of the text without its white space, so that reformatting is no change."""
    return digest("".join(text.split()))[:12]
