"""The append-only log of what happened. Appending costs the same however long it is."""

from __future__ import annotations

import errno
import json
import os
import time

from apiproof.lessons import store
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.text import digest, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Event = dict[str, Any]

USER, TOOL, PROOF = "user", "tool", "proof"
# What can be learned from:
FAILURE, CLAIM, FIX, ROLLBACK, DENIAL, NOTE = "failure", "claim", "fix", "rollback", "denial", "note"
PRAISE, CORRECTION, PREFERENCE = "praise", "correction", "preference"
# How lessons fare:
SHOWN, APPLIED, CHECKED, OUTCOME = "shown", "applied", "checked", "outcome"
VIOLATION, SAVE, PROMOTION = "violation", "save", "promotion"

LOG, ARCHIVE, SET_ASIDE = "events.jsonl", "archive", "bad-lines.txt"
ARCHIVE_FROM = 4 * files.MB
TEXT_LIMIT = 400
_TEXTS = ("text", "command", "code")
_NAMES = ("package", "key", "of", "lesson", "conversation", "file")
_REQUIRED = ("id", "ts", "kind", "source")


def conversation(session: object = None) -> str:
    """Hooks are told the session, and the agent's shell has it in a variable. At a terminal there is none."""
    session = session or os.environ.get("CLAUDE_CODE_SESSION_ID")
    return digest(str(session))[:12] if session else ""


def append(project: Project, kind: str, source: str, *, said: str = "", **fields: Any) -> Event:
    """`said` is a text that is apiproof's own, and so has nothing to redact."""
    event = {"id": f"e-{os.urandom(6).hex()}", "ts": stamp(time.time()), "kind": kind, "source": source}
    event |= _redacted({key: value for key, value in fields.items() if value not in (None, "")}, project)
    event |= {"text": one_line(said, TEXT_LIMIT)} if said else {}
    line = json.dumps(event).encode() + b"\n"
    log = project.remember(store.path, project, LOG)
    with files.Lock(os.path.dirname(log)):
        if os.path.exists(log) and os.path.getsize(log) > ARCHIVE_FROM:
            os.renames(log, store.path(project, f"{ARCHIVE}/{time.time_ns()}.jsonl"))
        _add_line(log, line)
    return event


def _add_line(log: str, line: bytes) -> None:
    """After a line that a crash tore, it starts a new one. On a full disk it leaves none of itself."""
    with open(log, "a+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        whole = b"\n" * bool(size and os.pread(file.fileno(), 1, size - 1) != b"\n") + line
        try:
            if file.write(whole) != len(whole):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError as error:
            file.truncate(size)
            error.filename = log
            raise


def stamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def _redacted(fields: Event, project: Project) -> Event:
    if not any(key in fields for key in _TEXTS):
        return fields
    from apiproof.proofs.secrets import Secrets

    secrets = project.remember(Secrets)
    for key in (key for key in _TEXTS if key in fields):
        text = secrets.redact_fully(fields[key][: 20 * TEXT_LIMIT])
        if text != fields[key][: 20 * TEXT_LIMIT]:
            fields["had_secret"] = True
        fields[key] = one_line(text.replace(f"{project.root}/", "").replace(os.path.expanduser("~/"), "~/"), TEXT_LIMIT)
    return fields


def read(project: Project, warn: Callable[[str], None]) -> list[Event]:
    """Every event, the oldest first. A line that is no event is moved to a file of its own."""
    folder = store.folder(project)
    if not os.path.isdir(folder):
        return []
    with store.lock(project):
        names = [
            *(f"{ARCHIVE}/{name}" for name in files.names_in(f"{folder}/{ARCHIVE}") if name.endswith(".jsonl")),
            LOG,
        ]
        return [event for name in names for event in _read(project, name, warn)]


def _read(project: Project, name: str, warn: Callable[[str], None]) -> list[Event]:
    path = store.path(project, name)
    lines = (files.read_bytes(path, 1024 * files.MB) or b"").split(b"\n")
    parsed = [(number, line, _event(line)) for number, line in enumerate(lines, 1) if line.strip()]
    if bad := [(number, line) for number, line, event in parsed if event is None]:
        aside = store.path(project, SET_ASIDE)
        files.write(aside, (files.read_bytes(aside, 1024 * files.MB) or b"") + b"".join(it + b"\n" for _, it in bad))
        files.write(path, b"".join(line + b"\n" for _, line, event in parsed if event))
        numbers = ", ".join(str(number) for number, _ in bad[:10])
        warn(f"Warning: {project.relative(path)}, line {numbers}: not an event, so moved to {project.relative(aside)}.")
    return [event for _, _, event in parsed if event]


def _event(line: bytes) -> Event | None:
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(event, dict) or not all(event.get(key) for key in _REQUIRED):
        return None
    return event if all(isinstance(event.get(key, ""), str) for key in (*_REQUIRED, *_TEXTS, *_NAMES)) else None
