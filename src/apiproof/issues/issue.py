"""An issue: any Markdown text, with optional frontmatter."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from typing import Any

from apiproof.support import files, markdown
from apiproof.support.errors import Undecided

SIZE_LIMIT = files.MB
TARGETS_KEY = "learning_tests_required"

OPEN = "open"
BLOCKED = "blocked"
DEFERRED = "deferred"
DONE = "done"
CANCELLED = "cancelled"
STATUSES = (OPEN, BLOCKED, DEFERRED, DONE, CANCELLED)
_STATUS_FOLDERS = (*STATUSES, "completed")
_STATUS_SYNONYMS = {
    **dict.fromkeys(("todo", "in_progress", "wip", "new"), OPEN),
    **dict.fromkeys(("complete", "completed", "closed", "fixed", "resolved"), DONE),
    "canceled": CANCELLED,
}
_PRIORITY_WORDS = {"critical": 0, "urgent": 0, "high": 1, "medium": 2, "low": 3}
_NO_PRIORITY = 9


@dataclass(frozen=True)
class Issue:
    name: str  # its id, else its path from the root, else "-"
    path: str | None  # None if it came on stdin
    text: str
    body: str  # the text without its frontmatter
    status: str = OPEN  # one of STATUSES, or whatever else was typed
    priority: int = _NO_PRIORITY  # 0 is the most urgent
    blockers: tuple[str, ...] = ()
    targets: tuple[str, ...] | None = None  # None if the key is absent; empty if it declares that there are none
    fix_commit: str = ""

    @property
    def is_finished(self) -> bool:
        return self.status in (DONE, CANCELLED)

    @property
    def title(self) -> str:
        if match := re.search(r"^(?:#+|title:)[ \t]+(.+)", self.text, re.MULTILINE):
            return match[1].strip()
        return self.body.strip().partition("\n")[0]


def parse(text: str, name: str, path: str | None, label: str) -> Issue:
    """`label` is what an error calls the issue's file."""
    if not text.strip():
        raise Undecided(f"{label} is empty")
    try:
        frontmatter = _Frontmatter(text)
        return Issue(
            name=name,
            path=path,
            text=text,
            body=_body(text),
            status=_status(frontmatter.single("status"), path or ""),
            priority=_priority(frontmatter.single("priority"), path or ""),
            blockers=tuple(dict.fromkeys([*frontmatter.ids("blocked_by"), *frontmatter.ids("depends_on")])),
            targets=frontmatter.targets(),
            fix_commit=frontmatter.single("fix_commit"),
        )
    except Undecided as error:
        raise error_in_file(label, error) from None


def error_in_file(label: str, error: Undecided) -> Undecided:
    """The error with its file and line in front. Only errors in YAML know their line."""
    return Undecided(f"{label}:{getattr(error, 'line', 1)}: it {error}")


def as_texts(value: object) -> list[str] | None:
    """A list of texts, which may be typed as one text with commas. None if the value is something else."""
    if value is None:
        return []
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str | None) for item in items):
        return None
    return [item.strip() for item in items if item and item.strip()]


class _Frontmatter:
    """Reads values as people type them. It is empty if the text has no frontmatter."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._fields: dict[str, Any] = {}
        if markdown.has_frontmatter(text):
            self._fields = {_snake_case(key): value for key, value in markdown.read(text).items()}

    def single(self, key: str) -> str:
        value = self._fields.get(key) or ""
        if not isinstance(value, str):
            raise self._bad_value(key, "one value")
        return value.strip()

    def targets(self) -> tuple[str, ...] | None:
        if TARGETS_KEY not in self._fields:
            return None
        return tuple(dict.fromkeys(self._texts(TARGETS_KEY)))

    def ids(self, key: str) -> list[str]:
        """Ids or paths. Ids may have only spaces between them, but a path may have a space in it."""
        if key not in self._fields:
            return []
        ids = []
        for text in self._texts(key) or self._ids_read_as_comment(key):
            words = text.split()
            if all(word[-1].isdigit() for word in words):
                ids += words
            else:
                ids.append(text)
        return ids

    def _texts(self, key: str) -> list[str]:
        texts = as_texts(self._fields[key])
        if texts is None:
            raise self._bad_value(key, "a list of texts (put quotes round one that holds a colon)")
        return texts

    def _ids_read_as_comment(self, key: str) -> list[str]:
        """People type `blocked_by: #12`, which to YAML is an empty value and a comment."""
        for line in markdown.split(self._text)[1].split("\n"):
            name, _, value = line.partition(":")
            if _snake_case(name) == key and re.match(r" *#\d", value):
                return re.findall(r"#\d+", value)
        return []

    def _bad_value(self, key: str, expected: str) -> markdown.BadYaml:
        return markdown.BadYaml(f"has a bad {key}, which must be {expected}", self._line_of(key))

    def _line_of(self, key: str) -> int:
        for number, line in enumerate(self._text.split("\n"), 1):
            if _snake_case(line.partition(":")[0]) == key:
                return number
        return 1


def _body(text: str) -> str:
    if not markdown.has_frontmatter(text):
        return text
    return markdown.split(text)[2].lstrip("-")  # that part starts with the frontmatter's closing line


def _status(typed: str, path: str) -> str:
    """If none is typed, a folder such as `completed/` gives it."""
    if typed:
        status = _snake_case(typed)
    else:
        folder = os.path.basename(os.path.dirname(path))
        status = folder if folder in _STATUS_FOLDERS else OPEN
    return _STATUS_SYNONYMS.get(status, status)


def _priority(typed: str, path: str) -> int:
    """If none is typed, a file name such as `P2-FEAT-1.md` gives it."""
    if not typed:
        prefix = re.match(r"p(\d)-", os.path.basename(path).lower())
        return int(prefix[1]) if prefix else _NO_PRIORITY
    if number := re.fullmatch(r"p?(\d)", typed.lower()):
        return int(number[1])
    return _PRIORITY_WORDS.get(typed.lower(), _NO_PRIORITY)


def _snake_case(text: object) -> str:
    return "_".join(str(text).lower().replace("-", " ").split())
