"""From a tool call to the whole file before and after it."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

from apiproof.source.code import (
    FILE_LIMIT,
    LONGEST_SHEBANG,
    NOTEBOOK,
    PYTHON,
    Code,
    code_in,
    language_by_name,
    language_of,
    too_long,
)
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
_MOST_NAMES_TO_SKIM = 100  # with more, a full scan is as quick
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


class Change(Struct):
    path: str
    before: Code
    after: Code
    rewrites: bool = False  # the whole file is the agent's writing, not only the lines that differ

    @cached_property
    def added_lines(self) -> list[int] | None:
        """The numbers of the lines that the file has more of, whatever their indentation. None for a new file."""
        if not any(self.before.parts):
            return None
        old_lines = list(map(str.strip, self.before.text.split("\n")))
        new_lines = list(map(str.strip, self.after.text.split("\n")))
        start = _common_length(old_lines, new_lines)
        end = len(new_lines) - _common_length(old_lines[start:][::-1], new_lines[start:][::-1])
        old_counts, new_counts = Counter(old_lines), Counter(new_lines)
        added = []
        for index in range(start, end):
            line = new_lines[index]
            if line and new_counts[line] > old_counts[line]:
                added.append(index + 1)
        return added

    def added(self, references: list[Reference]) -> list[Reference]:
        """Those of the references that are on added lines."""
        if self.added_lines is None:
            return references
        added_lines = set(self.added_lines)
        return [reference for reference in references if reference.line in added_lines]

    def likely_references(self, imports: list[Import]) -> list[Reference]:
        """The references to these imports on added lines, from a look at only the statements that name them.

        Some may be shadowed or guarded elsewhere, so a finding needs `after.references()`.
        """
        names = set()
        for statement in imports:
            names.add(statement.module.partition(".")[0])
            names.update(statement.bound)
        if self.after.parts and self.after.language != PYTHON:
            from apiproof.source.javascript import references

            return self.added(references.skim(self.after.text, self.after.language, imports))
        if not self.after.parts or len(names) > _MOST_NAMES_TO_SKIM:
            return self.added(self.after.references())
        from apiproof.source.python.references import skim

        return self.added(skim(self.after.text, names, self.added_lines))


def _common_length(old_lines: list[str], new_lines: list[str]) -> int:
    """How many lines are the same at the start of both."""
    for index, (old, new) in enumerate(zip(old_lines, new_lines, strict=False)):
        if old != new:
            return index
    return min(len(old_lines), len(new_lines))


def change_from(path: str, tool: str, arguments: dict[str, Any]) -> Change | None:
    """None if the file is not code."""
    if not language_by_name(path) and not _may_be_script(path, arguments):
        return None
    before = files.read_text(path, FILE_LIMIT) or ""
    change = change_between(path, [before], text_after(path, before, tool, arguments), CODE_LIMIT)
    if change is None:
        return None
    return change.replace(rewrites=tool == "Write")


def change_between(path: str, before: list[str], after: str, limit: int) -> Change | None:
    """A merge has several texts before it. None if the file is not code."""
    new_code = code_in(path, after, limit)
    if new_code is None:
        return None
    old_parts: list[str] = []
    for text in before:
        old_parts += _old_parts(path, text, limit)
    return Change(path, Code(new_code.language, tuple(old_parts)), new_code)


def text_after(path: str, text: str, tool: str, arguments: dict[str, Any]) -> str:
    if tool == "Write":
        return _required_text(arguments, "content")
    if tool == "NotebookEdit":
        from apiproof.source import notebook

        return notebook.after_edit(text, arguments)
    limit = FILE_LIMIT if language_by_name(path) == NOTEBOOK else CODE_LIMIT
    for edit in _edits(arguments):
        text = _apply_edit(text, edit, limit)
    return text


def new_text(arguments: dict[str, Any]) -> str:
    """All that the call writes, for when the file around it cannot be read."""
    return "\n".join(_texts_under(("content", "new_string", "new_source"), arguments))


def _may_be_script(path: str, arguments: dict[str, Any]) -> bool:
    """Whether the file, or anything that is written into it, starts with a shebang that we know."""
    texts = [files.head(path), *_texts_under(("content", "new_string"), arguments)]
    return any(language_of(path, files.plain(text[:LONGEST_SHEBANG])) for text in texts)


def _texts_under(keys: tuple[str, ...], arguments: dict[str, Any]) -> list[str]:
    texts = []
    for edit in _edits(arguments):
        texts += [edit[key] for key in keys if isinstance(edit.get(key), str)]
    return texts


def _old_parts(path: str, text: str, limit: int) -> tuple[str, ...]:
    """The old text may be over the limit, or a broken notebook, and the change that mends it is still checked."""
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
    """MultiEdit has a list of them. The arguments of any other tool are its one edit."""
    edits = arguments.get("edits")
    if not isinstance(edits, list):
        return [arguments]
    return [edit for edit in edits if isinstance(edit, dict)]


def _required_text(arguments: dict[str, Any], key: str) -> str:
    value = arguments.get(key)
    if not isinstance(value, str):
        raise Undecided(f"is changed by a call that has no {key}")
    return files.plain(value)


def _apply_edit(text: str, edit: dict[str, Any], limit: int) -> str:
    old, new = _required_text(edit, "old_string"), _required_text(edit, "new_string")
    if not old:
        return new + text if text.strip() else new
    old = _as_spelled_in(text, old)
    times = text.count(old) if edit.get("replace_all") else 1
    if len(text) + times * (len(new) - len(old)) > limit:
        raise too_long(limit)
    return text.replace(old, new, times)


def _as_spelled_in(text: str, old: str) -> str:
    """The client matches straight quotes against curly ones."""
    if old in text:
        return old
    start = text.translate(_STRAIGHT_QUOTES).find(old.translate(_STRAIGHT_QUOTES))
    if start < 0:
        raise Undecided("does not hold the text that the edit replaces")
    return text[start : start + len(old)]
