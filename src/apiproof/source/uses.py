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
    used = words | _makers_of(words, {name for item in imports for name in item.bound} - words, lines)
    return [item for item in imports if item.line in new or used.intersection(item.bound)]


def _makers_of(variables: set[str], names: set[str], lines: list[str]) -> set[str]:
    """The `httpx` of `client = httpx.Client()`, `with httpx.Client() as client` or `client: httpx.Client`."""
    makers: set[str] = set()
    for line in lines if names else ():
        if len(line) < _LONGEST_LINE and (named := names.intersection(re.findall(_WORD, line))):
            makers.update(
                name
                for match in re.finditer(_MADE, line)
                if (match[1] or match[2]) in variables
                for name in named
                if (match.start() > line.index(name) if match[1] else match.start() < line.index(name))
            )
    return makers
