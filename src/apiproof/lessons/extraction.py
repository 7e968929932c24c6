"""Replays past conversations through the hooks' own capture, and logs the events that are not in the log yet."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from apiproof.lessons import events, store, work
from apiproof.lessons.capture import Capture, read_now
from apiproof.lessons.failures import Failure
from apiproof.lessons.runs import OUTPUT_TAIL
from apiproof.lessons.transcripts import Block, Row, Transcript
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.project.root import find_root, is_in_project
from apiproof.source.change import CODE_LIMIT, TOOLS, text_after
from apiproof.source.code import code_in, may_be_code
from apiproof.support import files
from apiproof.support.documents import at, string
from apiproof.support.errors import Undecided
from apiproof.support.scratch import scratch_folder
from apiproof.support.text import digest

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

_MOST_OPEN_CALLS = 50
_QUOTED_LINE = r'(?m)^  File "([^"\n]+)", line ([1-9]\d{0,4})\b.*\n {4}(\S.*)'
_IDENTITY = ("conversation", "kind", "text", "package", "file")


class Extraction:
    def __init__(self, project: Project, log: Sequence[Event]) -> None:
        self.added = Counter[str]()  # by kind
        self.skipped_lines = 0
        self.other_projects_lines = 0
        self._project = project
        self._project_at = cache(self._find_project)
        self._ids = {event["id"] for event in log}
        self._ids_from_hooks: dict[tuple[object, ...], list[str]] = {}
        for event in log:
            if not event.get("extracted"):
                self._ids_from_hooks.setdefault(_identity(event), []).append(event["id"])

    def read(self, path: str) -> None:
        transcript = Transcript(path)
        replays: dict[tuple[str, str], _Replay] = {}
        with scratch_folder() as folder:
            past_files = _PastFiles(folder, path)
            for row in transcript.rows():
                project = self._project_at(row.cwd)
                if project is None:
                    self.other_projects_lines += 1
                    continue
                if (project.root, row.session) not in replays:
                    replays[project.root, row.session] = _Replay(project, row, past_files, self)
                replays[project.root, row.session].replay(row)
        self.skipped_lines += transcript.skipped

    def keep(self, event: Event) -> Event:
        """Log the event, unless a hook or an earlier run has. Returns it with the id that it has in the log."""
        if event["id"] in self._ids:
            return event
        if ids := self._ids_from_hooks.get(_identity(event)):
            return {**event, "id": ids.pop(0)}
        events.write(self._project, event)
        self._ids.add(event["id"])
        self.added[event["kind"]] += 1
        return event

    def _find_project(self, cwd: str) -> Project | None:
        """This project or one of its worktrees, if a hook in that folder would have written to this log."""
        folder = os.path.realpath(cwd)
        if not is_in_project(folder, self._project.root):
            return None
        project = Project(find_root(folder, self._project.root))
        return project if store.folder(project) == store.folder(self._project) else None


def _identity(event: Event) -> tuple[object, ...]:
    return tuple(event.get(name) for name in _IDENTITY)


class _PastFiles:
    """Each file as the conversation had it, as far as its edits tell. The texts are kept on disk, to spare memory."""

    def __init__(self, folder: str, transcript_path: str) -> None:
        self._folder = folder
        for row in Transcript(transcript_path).rows(containing=b'"originalFile"'):
            path, original = string(at(row.tool_response, "filePath")), string(at(row.tool_response, "originalFile"))
            if original and not self.knows(path):
                self.write(path, original)

    def knows(self, path: str) -> bool:
        return os.path.exists(self._copy_of(path))

    def read(self, path: str) -> str | None:
        return read_now(self._copy_of(path) if self.knows(path) else path)

    def write(self, path: str, text: str) -> None:
        files.write(self._copy_of(path), text.encode(errors="replace"), durable=False)

    def _copy_of(self, path: str) -> str:
        return f"{self._folder}/{digest(_real_path(path))}"


def _real_path(path: str) -> str:
    return os.path.realpath(path.replace("\0", "").encode(errors="replace").decode())


class _Replay(Capture):
    """A capture that has the time, the files and the versions of a past conversation."""

    def __init__(self, project: Project, row: Row, past_files: _PastFiles, extraction: Extraction) -> None:
        super().__init__(project, events.conversation(row.session), folder="")
        self._row = row
        self._past_files = past_files
        self._extraction = extraction
        self._open_calls: dict[str, Block] = {}
        self._quoted_lines: dict[str, dict[int, str]] = {}  # of the command at hand, by path and line
        self._kinds_in_row = Counter[str]()
        self._work: set[tuple[str, Package]] = set()

    def replay(self, row: Row) -> None:
        self._row = row
        self._kinds_in_row.clear()
        self.log_prompt(row.prompt)
        for block in row.blocks:
            if block.type == "tool_use" and block.name in ("Bash", *TOOLS):
                self._open_calls[block.id] = block
                if len(self._open_calls) > _MOST_OPEN_CALLS:
                    del self._open_calls[next(iter(self._open_calls))]
            elif call := self._open_calls.pop(block.tool_use_id, None):
                if call.name == "Bash":
                    self._replay_command(call, block)
                elif not block.is_error:
                    self._replay_write(call)

    def add(self, kind: str, source: str = events.TOOL, **fields: Any) -> Event:
        """The id comes from the row's, which is the same in every run and in a copy of the conversation."""
        self._kinds_in_row[kind] += 1
        event = events.new(self._project, kind, source, conversation=self._conversation, extracted=True, **fields)
        event["id"] = f"e-{digest(f'{self._row.uuid} {kind} {self._kinds_in_row[kind]}')[:12]}"
        event["ts"] = events.stamp(self._row.timestamp.timestamp())
        return self._extraction.keep(event)

    def _replay_command(self, call: Block, result: Block) -> None:
        response = self._row.tool_response
        if call.input.get("run_in_background") or at(response, "backgroundTaskId") or at(response, "interrupted"):
            return
        if isinstance(response, dict):
            output = f"{string(response.get('stdout'))}\n{string(response.get('stderr'))}"
        elif isinstance(result.content, str):
            output = result.content
        else:
            output = "\n".join(block.text for block in result.content)
        cwd = _real_path(self._row.cwd)
        for name, number, code in re.findall(_QUOTED_LINE, output[-OUTPUT_TAIL:]):
            self._quoted_lines.setdefault(os.path.normpath(os.path.join(cwd, name)), {})[int(number)] = code.strip()
        self.log_command(string(call.input.get("command")), output, cwd, exited_well=not result.is_error)
        self._quoted_lines.clear()

    def _replay_write(self, call: Block) -> None:
        path = _real_path(string(call.input.get("file_path")) or string(call.input.get("notebook_path")))
        if not may_be_code(path) or not self._project.is_own_code(path):
            return
        before = string(at(self._row.tool_response, "originalFile")) or self._read(path) or ""
        with suppress(Undecided):  # the edit does not fit the text that is known, or the file is too long
            text = text_after(path, files.plain(before), call.name, call.input)
            self._past_files.write(path, text)
            code = code_in(path, text, CODE_LIMIT)
            for package in work.installed_packages(path, code, self._project) if code else ():
                if (path, package) not in self._work:
                    self._work.add((path, package))
                    details = events.about(self._as_it_was(package, os.path.dirname(path)))
                    self.add(events.WORK, file=self._project.relative(path), **details)

    def _read(self, path: str) -> str | None:
        """The shell may have changed a file unseen, so the lines that a traceback quotes are put in their places."""
        text = self._past_files.read(path)
        if text is None or path not in self._quoted_lines:
            return text
        lines = text.split("\n")
        for number, code in sorted(self._quoted_lines[path].items()):
            lines += [""] * (number - len(lines))
            if lines[number - 1].strip() != code:
                lines.insert(number - 1, code)
        return "\n".join(lines)

    def _failure_in(self, output: str, cwd: str) -> Failure | None:
        failure = super()._failure_in(output, cwd)
        if failure is None:
            return None
        path = os.path.join(self._project.root, failure.file)
        if failure.code not in output and not self._past_files.knows(path):
            # The line is today's, and may be another than the one that failed.
            if failure.package.name not in output:
                return None
            failure = failure.replace(code="")
        return failure.replace(package=self._as_it_was(failure.package, os.path.dirname(path) if failure.file else cwd))

    def _as_it_was(self, package: Package, folder: str) -> Package:
        """Its version is unknown if it may have been installed since."""
        sources = environments_of(self._project).at(package.ecosystem, folder).sources(package)
        changed_at = [os.path.getctime(source) for source in sources if os.path.exists(source)]
        if changed_at and max(changed_at) <= self._row.timestamp.timestamp():
            return package
        return package.replace(version=None)
