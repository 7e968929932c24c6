"""Reads the log of events back. Only commands do this; hooks just add to it."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from apiproof.lessons import events, store
from apiproof.lessons.capture import text_digest
from apiproof.project.project import Project
from apiproof.support import files

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

BAD_LINES = "bad-lines.txt"
_SIZE_LIMIT = 1024 * files.MB
_MOST_LINES_NAMED = 10
_REQUIRED_FIELDS = ("id", "ts", "kind", "source")
_STRING_FIELDS = (*_REQUIRED_FIELDS, *events.TEXT_FIELDS, "package", "key", "of", "lesson", "conversation", "file")


def read(project: Project, warn: Callable[[str], None]) -> list[Event]:
    """Every event, the oldest first. A line that is not an event is moved to another file, with a warning."""
    folder = store.folder(project)
    if not os.path.isdir(folder):
        return []
    log = []
    with store.lock(project):
        for name in files.names_in(f"{folder}/{events.ARCHIVE}"):
            if name.endswith(".jsonl"):
                log += _read_file(project, f"{events.ARCHIVE}/{name}", warn)
        log += _read_file(project, events.LOG, warn)
    return sorted(log, key=lambda event: event["ts"])  # extracted events are added long after they happened


def read_work(project: Project, warn: Callable[[str], None]) -> list[Event]:
    if not os.path.isdir(store.folder(project)):
        return []
    with store.lock(project):
        return _read_file(project, events.WORK_LOG, warn)


def _read_file(project: Project, name: str, warn: Callable[[str], None]) -> list[Event]:
    path = store.path(project, name)
    log = []
    good_lines = []
    bad_lines = {}  # by line number
    for number, line in enumerate(_content(path).split(b"\n"), 1):
        if event := _parse(line):
            log.append(event)
            good_lines.append(line + b"\n")
        elif line.strip():
            bad_lines[number] = line + b"\n"
    if bad_lines:
        aside = store.path(project, BAD_LINES)
        files.write(aside, _content(aside) + b"".join(bad_lines.values()))
        files.write(path, b"".join(good_lines))
        numbers = ", ".join(str(number) for number in list(bad_lines)[:_MOST_LINES_NAMED])
        warn(f"Warning: {project.relative(path)}, line {numbers}: not an event, so moved to {project.relative(aside)}.")
    return log


def _content(path: str) -> bytes:
    return files.read_bytes(path, _SIZE_LIMIT) or b""


def _parse(line: bytes) -> Event | None:
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(event, dict) or not all(event.get(name) for name in _REQUIRED_FIELDS):
        return None
    if not all(isinstance(event.get(name, ""), str) for name in _STRING_FIELDS):
        return None
    return event


def add_rollbacks(project: Project, log: list[Event]) -> None:
    """Log a rollback for each fix whose file is again as it was when it failed, and add it to `log` too.

    Hooks notice only what is undone in the same conversation. This finds the rest, whoever undid it.
    """
    failures = {event["id"]: event for event in log if event["kind"] == events.FAILURE}
    rolled_back = {event.get("of") for event in log if event["kind"] == events.ROLLBACK}
    fixes = [event for event in log if event["kind"] == events.FIX]
    digests: dict[str, str] = {}
    for fix in fixes:
        failure = failures.get(fix.get("of"))
        if failure is None or failure["id"] in rolled_back:
            continue
        digest_when_broken = failure.get("digest")
        if not digest_when_broken or digest_when_broken == fix.get("digest"):
            continue  # the fix was not a change to that file
        file = fix.get("file", "")
        if file not in digests:
            digests[file] = text_digest(files.peek(os.path.join(project.root, file)))
        if digests[file] == digest_when_broken:
            log.append(
                events.append(
                    project, events.ROLLBACK, events.TOOL, of=fix["of"], package=fix.get("package"), file=file
                )
            )
