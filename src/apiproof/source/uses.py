"""Which imports some lines use. This goes by words alone, so it works for any language and for broken code."""

from __future__ import annotations

import re

from apiproof.source.change import Change
from apiproof.source.code import Code
from apiproof.source.imports import Import

_WORD = r"[\w$]+"
# A variable that is being defined: `… as client`, or else `client = …` and `client: …`.
_DEFINITION = r"\bas (?P<after_value>[\w$]+)|(?<![\w$])(?P<before_value>[\w$]+)(?: ?=[^=>]|: )"
_LONGEST_LINE = 500


def touched(change: Change, imports: list[Import]) -> list[Import]:
    """The imports whose statement is new, or whose names, or a variable made from them, are on a new line."""
    if change.rewrites:
        return imports
    lines = change.after.text.split("\n")
    old_lines = set(change.before.text.split("\n"))
    new_lines = {number: line for number, line in enumerate(lines, 1) if line not in old_lines}
    return _used_on(new_lines, lines, imports)


def on_line(code: Code, number: int, imports: list[Import]) -> list[Import]:
    """The same for one line, which the file may no longer have."""
    lines = code.text.split("\n")
    line = "".join(lines[number - 1 : number])
    return _used_on({number: line}, lines, imports)


def _used_on(chosen_lines: dict[int, str], all_lines: list[str], imports: list[Import]) -> list[Import]:
    words = set(re.findall(_WORD, "\n".join(chosen_lines.values())))
    imported_names: set[str] = set()
    for statement in imports:
        imported_names.update(statement.bound)
    used = words | _names_behind(words, imported_names - words, all_lines)
    return [statement for statement in imports if statement.line in chosen_lines or used.intersection(statement.bound)]


def _names_behind(variables: set[str], imported_names: set[str], lines: list[str]) -> set[str]:
    """The imported names that any of the variables is made from."""
    names: set[str] = set()
    if not imported_names:
        return names
    for line in set(lines):
        if len(line) >= _LONGEST_LINE or not any(name in line for name in imported_names):
            continue
        names_on_line = imported_names.intersection(re.findall(_WORD, line))
        if not names_on_line:
            continue
        for definition in re.finditer(_DEFINITION, line):
            if (definition["after_value"] or definition["before_value"]) in variables:
                names.update(name for name in names_on_line if _is_in_value(line.index(name), definition))
    return names


def _is_in_value(offset: int, definition: re.Match[str]) -> bool:
    """As `httpx` is in `with httpx.Client() as client`, `client = httpx.Client()` and `client: httpx.Client`."""
    if definition["after_value"]:
        return offset < definition.start()
    return offset > definition.start()
