"""The imports in Python code that `ast` cannot parse: newer syntax, Python 2, IPython or half-written code."""

from __future__ import annotations

import re

from apiproof.source.imports import Import
from apiproof.source.python.imports import LOADERS, from_import, is_module_name, plain_import

_NOT_CODE = re.compile(
    r"""\#[^\n]*
    | \"\"\"[^"\\]*(?:(?:\\[\s\S]?|"(?!""))[^"\\]*)*(?:\"\"\")?
    | '''[^'\\]*(?:(?:\\[\s\S]?|'(?!''))[^'\\]*)*(?:''')?
    | "[^"\\\n]*(?:\\[\s\S]?[^"\\\n]*)*"?
    | '[^'\\\n]*(?:\\[\s\S]?[^'\\\n]*)*'?
    | \\\n""",
    re.VERBOSE,
)
_JOINED = "\r"  # stands for a line break inside one logical line; the text itself has none
_STATEMENT = re.compile(
    r"(?:^|[;:])[ \t\f\r]*(?:lazy[ \t]+)?"
    r"(?:(?P<import>import)[ \t\r](?P<modules>[^\n;]*)"
    r"|(?P<from>from)\b(?P<module>[\w. \t\r]*?)\bimport\b[ \t\r]*(?:\((?P<listed>[\w\s,]*)\)|(?P<names>[^\n;]*)))",
    re.MULTILINE,
)
_LOAD = re.compile(rf"""\b(?:{"|".join(LOADERS)})\(\s*(?:name\s*=\s*)?["']([\w.]+)["']\s*[,)]""")
_GUARD = re.compile(r"[ \t]*(?:el)?if[ (]+(?:\w+\.)?TYPE_CHECKING\b(?! or\b)")
_NAME = re.compile(r"\s*([\w.]+)(?:\s+as\s+(\w+))?\s*")


def scan(text: str) -> list[Import]:
    code = _NOT_CODE.sub(_blank, text).replace("\xa0", " ")  # pasted from a web page
    guarded = _guarded_lines(code)
    found = []
    line, counted = 1, 0
    for match in sorted([*_STATEMENT.finditer(code), *_LOAD.finditer(code)], key=_start):
        line += code.count("\n", counted, _start(match)) + code.count(_JOINED, counted, _start(match))
        counted = _start(match)
        if match.re is _LOAD:
            found += [Import(match[1], line)] if is_module_name(match[1]) else []
        elif match["import"]:
            found += [plain_import(name, alias, line, line in guarded) for name, alias in _names(match["modules"])]
        elif (module := "".join(match["module"].split())) and (not module.strip(".") or is_module_name(module)):
            found.append(from_import(module, _names(match["listed"] or match["names"] or ""), line, line in guarded))
    return found


def _start(match: re.Match[str]) -> int:
    return match.start() if match.re is _LOAD else max(match.start("import"), match.start("from"))


def _blank(match: re.Match[str]) -> str:
    """Drop a comment, and empty a string unless it could be the name of a module."""
    token = match[0]
    breaks = _JOINED * token.count("\n")
    if token[0] in "#\\":
        return breaks
    return token if is_module_name(token[1:-1]) else f'"{breaks}"'


def _names(listed: str) -> list[tuple[str, str | None]]:
    matches = map(_NAME.fullmatch, listed.split(","))
    return [(match[1], match[2]) for match in matches if match and is_module_name(match[1]) and match[1][0] != "."]


def _guarded_lines(code: str) -> set[int]:
    """The lines under `if TYPE_CHECKING:`."""
    guarded: set[int] = set()
    if "TYPE_CHECKING" not in code:
        return guarded
    number, guard = 1, None
    for line in code.split("\n"):
        indent = len(line) - len(line.lstrip())
        if guard is not None and line.strip() and indent <= guard:
            guard = None
        if guard is None and _GUARD.match(line):
            guard = indent
        following = number + 1 + line.count(_JOINED)
        if guard is not None:
            guarded.update(range(number, following))
        number = following
    return guarded
