"""The log of what happened, and how an event is added to it. Adding costs the same however long the log is."""

from __future__ import annotations

import errno
import json
import os
import time
from functools import cached_property

from apiproof.lessons import store
from apiproof.project.project import Project
from apiproof.support import files
from apiproof.support.text import digest, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from apiproof.packages.package import Package
    from apiproof.proofs.secrets import Secrets

    Event = dict[str, Any]

# Sources:
USER = "user"
TOOL = "tool"
PROOF = "proof"
# Kinds that a lesson can be learned from:
FAILURE = "failure"
CLAIM = "claim"
FIX = "fix"
ROLLBACK = "rollback"
DENIAL = "denial"
NOTE = "note"
PRAISE = "praise"
CORRECTION = "correction"
PREFERENCE = "preference"
# Kinds that say how well a lesson works:
SHOWN = "shown"
APPLIED = "applied"
CHECKED = "checked"
OUTCOME = "outcome"
VIOLATION = "violation"
SAVE = "save"  # a rule was broken, and the next try kept to it
PROMOTION = "promotion"
WORK = "work"  # code was written for a package. These are many and are only counted, so they have their own file

LOG = "events.jsonl"
WORK_LOG = "work.jsonl"
ARCHIVE = "archive"
ARCHIVE_FROM = 4 * files.MB
TEXT_FIELDS = ("text", "command", "code")  # these hold other people's text, and so may hold a secret
TEXT_LIMIT = 400
_REDACT_UP_TO = 20 * TEXT_LIMIT  # more than is kept, so that a secret which the cut would split is still recognised


def conversation(session: object = None) -> str:
    """Hooks are told the session, and the agent's shell has it in a variable. At a terminal this is empty."""
    session = session or os.environ.get("CLAUDE_CODE_SESSION_ID")
    if not session:
        return ""
    return digest(str(session))[:12]


def stamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def about(package: Package) -> dict[str, Any]:
    return {"package": package.name, "distribution": package.distribution, "version": package.version}


def append(project: Project, kind: str, source: str, **fields: Any) -> Event:
    event = new(project, kind, source, **fields)
    write(project, event)
    return event


def new(project: Project, kind: str, source: str, *, own_text: str = "", **fields: Any) -> Event:
    """Empty fields are left out. `own_text` is text that apiproof wrote itself, and needs no redacting."""
    event = {"id": f"e-{os.urandom(6).hex()}", "ts": stamp(time.time()), "kind": kind, "source": source}
    event |= {name: value for name, value in fields.items() if value not in (None, "")}
    project.part(_Writer).redact(event)
    if own_text:
        event["text"] = one_line(own_text, TEXT_LIMIT)
    return event


def write(project: Project, event: Event) -> None:
    project.part(_Writer).write(event)


class _Writer:
    """Keeps what is slow to set up, since one hook call may add many events."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _log(self) -> str:
        return store.path(self._project, LOG)

    @cached_property
    def _secrets(self) -> Secrets:
        from apiproof.proofs.secrets import Secrets

        return Secrets()

    def redact(self, event: Event) -> None:
        """Take secrets and this machine's paths out of the event's texts, and shorten them."""
        for name in TEXT_FIELDS:
            if name not in event:
                continue
            original = event[name][:_REDACT_UP_TO]
            text = self._secrets.redact_fully(original)
            if text != original:
                event["had_secret"] = True
            text = text.replace(f"{self._project.root}/", "").replace(os.path.expanduser("~/"), "~/")
            event[name] = one_line(text, TEXT_LIMIT)

    def write(self, event: Event) -> None:
        line = json.dumps(event).encode() + b"\n"
        with files.Lock(os.path.dirname(self._log)):
            if event["kind"] == WORK:
                _append_line(store.path(self._project, WORK_LOG), line)
                return
            if os.path.exists(self._log) and os.path.getsize(self._log) > ARCHIVE_FROM:
                os.renames(self._log, store.path(self._project, f"{ARCHIVE}/{time.time_ns()}.jsonl"))
            _append_line(self._log, line)


def _append_line(path: str, line: bytes) -> None:
    """If the disk is full, no part of the line is left behind."""
    with open(path, "a+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        if size and os.pread(file.fileno(), 1, size - 1) != b"\n":
            line = b"\n" + line  # a crash left the last line unfinished
        try:
            if file.write(line) != len(line):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError as error:
            file.truncate(size)
            error.filename = path
            raise
