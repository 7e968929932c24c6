"""What a package's own source says about a name that it no longer has."""

from __future__ import annotations

import ast
import re

from apiproof.calls.python.notices import as_advice, text_of
from apiproof.calls.python.parsing import Unreadable, parse

_STRING = rb"""(?:[fr]?"(?:[^"\\\n]|\\.)*"|[fr]?'(?:[^'\\\n]|\\.)*')"""
_STRINGS = re.compile(rb"(?:%s\s*){1,12}" % _STRING)
_GIVES_ADVICE = re.compile(r"(?i)\binstead\b|\b(?:was|been|is|now) (?:removed|renamed|moved|replaced)|^use\b")
_SAYS_IT_IS_GONE = r"(?:\(\))?[`'\"]* (?:\w+ )?(?:was|has been|is) (?:removed|renamed|moved|replaced|no longer)"
_MOST_MENTIONS = 20
_LONGEST_MESSAGE = 1000


def note_in(source: bytes, name: str) -> str:
    """From a table like `"old": "Use new instead."`, or a message like "`old` was removed; use `new`"."""
    word = re.escape(name)
    for entry in re.findall(rb"""['"]%s['"]:\s*\(?\s*(%s)""" % (word.encode(), _STRINGS.pattern), source):
        if _GIVES_ADVICE.search(text := _text(entry)):
            return as_advice(text)
    for mention in list(re.finditer((word + _SAYS_IT_IS_GONE).encode(), source))[:_MOST_MENTIONS]:
        line_start = source.rfind(b"\n", 0, mention.start()) + 1
        strings = _STRINGS.search(source, line_start, mention.end() + _LONGEST_MESSAGE)
        if strings and strings.start() < mention.start() < strings.end():
            text = _text(strings[0])
            if re.match(rf"(?:[Tt]he )?[`'\"]*(?:\w+\.)*{word}\b", text):
                return as_advice(text)
    return ""


def _text(strings: bytes) -> str:
    try:
        statement = parse(b"(%s)" % strings).body[0]
    except Unreadable:
        return ""
    return text_of(statement.value, []) if isinstance(statement, ast.Expr) else ""
