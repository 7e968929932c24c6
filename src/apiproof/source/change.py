"""From a tool call to the whole file before and after it."""

from __future__ import annotations

from functools import cached_property

from apiproof.source.code import FILE_LIMIT, NOTEBOOK, Code, code_in, language_by_name, language_of, too_long
from apiproof.support import files
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from apiproof.source.imports import Import
    from apiproof.source.reference import Reference

TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
CODE_LIMIT = 1_000_000  # characters; two scans of this much fit in a hook's two seconds
_MOST_NAMES = 100
_STRAIGHT = {0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"'}


class Change(Struct):
    path: str
    before: Code
    after: Code
    rewrites: bool = False  # the whole file is the agent's writing, not only the lines that differ

    @cached_property
    def added_lines(self) -> list[int] | None:
        """The numbers of those that the file did not have. None for a new file."""
        if not any(self.before.parts):
            return None
        old = set(map(str.strip, self.before.text.split("\n")))
        return [number for number, line in enumerate(self.after.text.split("\n"), 1) if line.strip() not in old]

    def added(self, references: list[Reference]) -> list[Reference]:
        lines = None if self.added_lines is None else set(self.added_lines)
        return references if lines is None else [reference for reference in references if reference.line in lines]

    def likely_references(self, imports: list[Import]) -> list[Reference]:
        """Of these imports on added lines, by a look at only the statements that name them.

        Some may be shadowed or guarded elsewhere, so a finding needs `after.references()`.
        """
        names = {name for item in imports for name in (item.module.partition(".")[0], *item.bound)}
        if not self.after.parts or self.after.language != "python" or len(names) > _MOST_NAMES:
            return self.added(self.after.references())
        from apiproof.source.python import references as python_references

        text = self.after.text
        return self.added(python_references.scan(text, python_references.lines_using(text, names)))


def change_from(path: str, tool: str, arguments: dict[str, Any]) -> Change | None:
    """None if the file is not code."""
    if not language_by_name(path) and not _may_be_script(path, arguments):
        return None
    before = files.read_text(path, FILE_LIMIT) or ""
    change = change_between(path, [before], text_after(path, before, tool, arguments), CODE_LIMIT)
    return change and change.replace(rewrites=tool == "Write")


def change_between(path: str, before: list[str], after: str, limit: int) -> Change | None:
    """A merge has several texts before it. None if the file is not code."""
    new = code_in(path, after, limit)
    if new is None:
        return None
    parts = tuple(part for text in before for part in _old_parts(path, text, limit))
    return Change(path, Code(new.language, parts), new)


def text_after(path: str, text: str, tool: str, arguments: dict[str, Any]) -> str:
    if tool == "Write":
        return _text(arguments, "content")
    if tool == "NotebookEdit":
        from apiproof.source import notebook

        return notebook.edited(text, arguments)
    for edit in _edits(arguments):
        text = _apply(text, edit, FILE_LIMIT if language_by_name(path) == NOTEBOOK else CODE_LIMIT)
    return text


def new_text(arguments: dict[str, Any]) -> str:
    """All that the call writes, for when the file around it cannot be read."""
    pieces = (edit.get(key) for edit in _edits(arguments) for key in ("content", "new_string", "new_source"))
    return "\n".join(piece for piece in pieces if isinstance(piece, str))


def _may_be_script(path: str, arguments: dict[str, Any]) -> bool:
    starts = [files.head(path), *(edit.get(key) for edit in _edits(arguments) for key in ("content", "new_string"))]
    return any(isinstance(start, str) and language_of(path, files.plain(start[:200])) for start in starts)


def _old_parts(path: str, text: str, limit: int) -> tuple[str, ...]:
    if language_by_name(path) != NOTEBOOK:
        if len(text) > 2 * limit:
            raise too_long(limit)
        return (text,)
    try:
        code = code_in(path, text, limit)
    except Undecided:
        return ()
    return code.parts if code else ()


def _edits(arguments: dict[str, Any]) -> list[dict[str, Any]]:
    edits = arguments.get("edits")
    return [edit for edit in edits if isinstance(edit, dict)] if isinstance(edits, list) else [arguments]


def _text(arguments: dict[str, Any], key: str) -> str:
    value = arguments.get(key)
    if not isinstance(value, str):
        raise Undecided(f"is changed by a call that has no {key}")
    return files.plain(value)


def _apply(text: str, edit: dict[str, Any], limit: int) -> str:
    old, new = _text(edit, "old_string"), _text(edit, "new_string")
    if not old:
        return new + text if text.strip() else new
    if old not in text:
        # The client matches straight quotes against curly ones.
        start = text.translate(_STRAIGHT).find(old.translate(_STRAIGHT))
        if start < 0:
            raise Undecided("does not hold the text that the edit replaces")
        old = text[start : start + len(old)]
    times = text.count(old) if edit.get("replace_all") else 1
    if len(text) + times * (len(new) - len(old)) > limit:
        raise too_long(limit)
    return text.replace(old, new, times)
