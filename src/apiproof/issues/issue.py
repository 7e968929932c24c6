"""An issue: any Markdown text, with optional frontmatter."""

from __future__ import annotations

import re
from typing import Any

from apiproof.support import files, markdown
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

SIZE_LIMIT = files.MB
TARGETS_KEY = "learning_tests_required"
OPEN, BLOCKED, DEFERRED, DONE, CANCELLED = STATUSES = ("open", "blocked", "deferred", "done", "cancelled")
_SAME_STATUS = {
    **dict.fromkeys(("todo", "in_progress", "wip", "new"), OPEN),
    **dict.fromkeys(("complete", "completed", "closed", "fixed", "resolved"), DONE),
    "canceled": CANCELLED,
}
_PRIORITY_WORDS = {"critical": 0, "urgent": 0, "high": 1, "medium": 2, "low": 3}
_NO_PRIORITY = 9


class Issue(Struct):
    name: str  # its id, else its path from the root, else "-"
    path: str | None
    text: str
    body: str
    status: str = OPEN  # as typed, if it is none that we know
    priority: int = _NO_PRIORITY  # 0 is the most urgent
    blockers: tuple[str, ...] = ()
    targets: tuple[str, ...] | None = None  # None if it declares none, not even an empty list
    fix_commit: str = ""

    @property
    def is_finished(self) -> bool:
        return self.status in (DONE, CANCELLED)

    @property
    def title(self) -> str:
        match = re.search(r"^(?:#+|title:)[ \t]+(.+)", self.text, re.MULTILINE)
        return match[1].strip() if match else self.body.strip().partition("\n")[0]


def parse(text: str, name: str, path: str | None, shown: str) -> Issue:
    """Errors name the issue as `shown`, with the line."""
    fields: dict[str, Any] = {}
    body = text
    try:
        if markdown.has_frontmatter(text):
            fields = {_key(key): value for key, value in markdown.read(text).items()}
            body = markdown.split(text)[2].lstrip("-")
        typed = _Typed(fields, text)
        *_, folder, file = f"/{path or ''}".split("/")
        status = _key(typed.word("status") or (folder if folder in (*STATUSES, "completed") else OPEN))
        return Issue(
            name,
            path,
            text,
            body,
            _SAME_STATUS.get(status, status),
            _priority(typed.word("priority"), file),
            tuple(dict.fromkeys([*typed.ids("blocked_by"), *typed.ids("depends_on")])),
            tuple(dict.fromkeys(typed.words(TARGETS_KEY))) if TARGETS_KEY in fields else None,
            typed.word("fix_commit"),
        )
    except Undecided as error:
        raise Undecided(f"{shown}:{getattr(error, 'line', 1)}: it {error}") from None


def listed(value: object) -> list[str] | None:
    """A list of texts, also typed as one text with commas. None if it is something else."""
    items = value.split(",") if isinstance(value, str) else [] if value is None else value
    if not isinstance(items, list) or not all(isinstance(item, str | None) for item in items):
        return None
    return [item.strip() for item in items if item and item.strip()]


class _Typed:
    def __init__(self, fields: dict[str, Any], text: str) -> None:
        self._fields, self._text = fields, text

    def word(self, key: str) -> str:
        value = self._fields.get(key) or ""
        if not isinstance(value, str):
            raise self._bad(key, "one value")
        return value.strip()

    def words(self, key: str) -> list[str]:
        found = listed(self._fields.get(key))
        if found is None:
            raise self._bad(key, "a list of texts (put quotes round one that holds a colon)")
        return found

    def ids(self, key: str) -> list[str]:
        """People also part ids with spaces, and type `#12`, which to YAML is a comment."""
        found = self.words(key)
        if not found and key in self._fields:
            lines = (line.partition(":") for line in markdown.split(self._text)[1].split("\n"))
            rest = next((rest for name, _, rest in lines if _key(name) == key and re.match(r" *#\d", rest)), "")
            found = re.findall(r"#\d+", rest)
        return [it for text in found for it in (text.split() if all(_ends_in_a_digit(text)) else [text])]

    def _bad(self, key: str, wanted: str) -> markdown.BadYaml:
        lines = enumerate(self._text.split("\n"), 1)
        line = next((number for number, text in lines if _key(text.partition(":")[0]) == key), 1)
        return markdown.BadYaml(f"has a bad {key}, which must be {wanted}", line)


def _key(text: object) -> str:
    return "_".join(str(text).lower().replace("-", " ").split())


def _priority(typed: str, file: str) -> int:
    match = re.fullmatch(r"p?(\d)", typed.lower()) if typed else re.match(r"p(\d)-", file.lower())
    return int(match[1]) if match else _PRIORITY_WORDS.get(typed.lower(), _NO_PRIORITY)


def _ends_in_a_digit(text: str) -> list[bool]:
    return [word[-1].isdigit() for word in text.split()]
