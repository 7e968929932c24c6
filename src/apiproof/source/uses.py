"""Whether the lines that a change writes use an import."""

from __future__ import annotations

import re

from apiproof.source.change import Change
from apiproof.source.code import Code
from apiproof.source.imports import Import

_WORD = r"[\w$]+"
_MADE = r"\bas ([\w$]+)|(?<![\w$])([\w$]+)(?: ?=[^=>]|: )"
_LONGEST_LINE = 500


def touched(change: Change, imports: list[Import]) -> list[Import]:
    """Those whose statement is new, or whose names, or a variable made from them, are on a new line."""
    if change.rewrites:
        return imports
    lines = change.after.text.split("\n")
    old = set(change.before.text.split("\n"))
    return _used({number: line for number, line in enumerate(lines, 1) if line not in old}, lines, imports)


def on_line(code: Code, number: int, imports: list[Import]) -> list[Import]:
    lines = code.text.split("\n")
    return _used({number: "".join(lines[number - 1 : number])}, lines, imports)


def _used(new: dict[int, str], lines: list[str], imports: list[Import]) -> list[Import]:
    words = set(re.findall(_WORD, "\n".join(new.values())))
    return [
        item
        for item in imports
        if item.line in new or words.intersection(item.bound) or words & _made_from(item.bound, lines)
    ]


def _made_from(names: tuple[str, ...], lines: list[str]) -> set[str]:
    """The `client` of `client = httpx.Client()`, `with httpx.Client() as client` or `client: httpx.Client`."""
    made: set[str] = set()
    for name in names:
        for line in lines:
            if name in line and len(line) < _LONGEST_LINE and name in re.findall(_WORD, line):
                place = line.index(name)
                made.update(
                    match[1] or match[2]
                    for match in re.finditer(_MADE, line)
                    if (match.start() > place if match[1] else match.start() < place)
                )
    return made
