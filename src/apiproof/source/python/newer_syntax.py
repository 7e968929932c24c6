"""Rewrites syntax that is newer than our own Python to older syntax, leaving every name at its line and column.

The project may run on a later Python than apiproof does. The result is only ever parsed, so it need not mean the same.
"""

from __future__ import annotations

import _ast as ast
import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_COMMENT_OR_QUOTE = re.compile(r"""#[^\n]*|(?P<prefix>\b[A-Za-z]{1,2})?(?P<quote>'''|\"\"\"|'|")""")
_IN_TEXT = re.compile(r"""\\[^{}]|\{\{|[{'"]""")
_IN_FIELD = re.compile(_COMMENT_OR_QUOTE.pattern + r"|[][(){}:]")
_IN_FORMAT = re.compile(r"[{}]")
_BRACKET_OR_PUNCTUATION = re.compile(r"[][(){},:=\n]")
_TEMPLATE_PREFIXES = ("f", "fr", "rf", "t", "tr", "rt")

_GENERIC_DEFINITION = re.compile(r"\b(?:def|class)[ \t]+\w+[ \t]*(?=\[)")
_STATEMENT_START = r"(?m)(?:^|(?<=[;:]))[ \t]*"
_TYPE_ALIAS = re.compile(_STATEMENT_START + r"(?P<keyword>type[ \t])[ \t]*(?!in\b|is\b|if\b)\w+[ \t]*(?=[\[=])")
_LAZY_IMPORT = re.compile(_STATEMENT_START + r"(?P<keyword>lazy[ \t])[ \t]*(?:import|from)\b")
_EXCEPT = re.compile(r"(?m)^[ \t]*except\b[ \t]*(?P<star>\*)?")
_UNPACKED_TYPE = re.compile(r"[\[,:] *(?P<star>\*)(?:\w+\]|[Tt]uple\[)|(?:\w\[|: )(?P<first_star>\*)(?=\w)")
_EQUALS = re.compile(r"[ \t]*=")
_EMPTY_STATEMENT = "0   ;"  # as long as `type ` and `lazy `


class _Unclosed(Exception):
    """A string or a bracket never ends, so no Python would parse the text."""


def as_older_syntax(text: str) -> str:
    try:
        return _Rewriter(text).rewritten()
    except (_Unclosed, RecursionError):
        return text


class _Rewriter:
    def __init__(self, text: str) -> None:
        self._text = text
        self._characters = list(text)  # each may be replaced by several, so that offsets stay valid

    def rewritten(self) -> str:
        code = self._rewrite_strings()
        for match, end in _with_brackets(_GENERIC_DEFINITION, code):
            self._blank(match.end(), end)
        for match, end in _with_brackets(_TYPE_ALIAS, code):
            self._rewrite_type_alias(code, match, end)
        for match in _LAZY_IMPORT.finditer(code):
            self._put(match.start("keyword"), _EMPTY_STATEMENT)
        position = 0
        while clause := _EXCEPT.search(code, position):
            position = self._rewrite_except(code, clause)
        if sys.version_info < (3, 11):
            for match in _UNPACKED_TYPE.finditer(code):
                self._put(match.start(match.lastgroup or 0), " ")
        return "".join(self._characters)

    def _rewrite_strings(self) -> str:
        """Returns the text with its strings and comments masked, for the other rules to search."""
        pieces = []
        position = 0
        while match := _COMMENT_OR_QUOTE.search(self._text, position):
            end = _end_of_string(self._text, match) if match["quote"] else match.end()
            if _is_template(match):
                self._rewrite_template(match, end)
            pieces += [self._text[position : match.start()], "#" * (end - match.start())]
            position = end
        return "".join([*pieces, self._text[position:]])

    def _rewrite_template(self, opening: re.Match[str], end: int) -> None:
        """A t-string becomes an f-string. One that still does not parse becomes a string of spaces."""
        prefix = opening["prefix"].lower().replace("t", "f")
        if _parses(prefix + self._text[opening.end("prefix") : end]):
            self._put(opening.start(), prefix)
            return
        self._blank(opening.start(), end)
        self._put(opening.start(), '"')
        self._put(end - 1, '"')

    def _rewrite_type_alias(self, code: str, match: re.Match[str], end: int) -> None:
        """`type X[T] = value` becomes the annotation `X : value`."""
        if equals := _EQUALS.match(code, end):
            self._put(match.start("keyword"), _EMPTY_STATEMENT)
            self._blank(match.end(), end)
            self._put(equals.end() - 1, ":")

    def _rewrite_except(self, code: str, match: re.Match[str]) -> int:
        """`except A, B:` becomes `except A| B:`, since there is no room for brackets. Returns where it ends."""
        if match["star"]:
            self._put(match.start("star"), " ")
        for offset in _outside_brackets(code, match.end()):
            if code[offset] != ",":
                return offset
            self._put(offset, "|")
        return len(code)

    def _put(self, start: int, replacement: str) -> None:
        self._characters[start : start + len(replacement)] = replacement

    def _blank(self, start: int, end: int) -> None:
        """A column counts bytes. A line break is kept, but no longer ends the statement."""
        for offset in range(start, end):
            character = self._text[offset]
            self._characters[offset] = "\\\n" if character == "\n" else " " * len(character.encode(errors="replace"))


def _is_template(opening: re.Match[str]) -> bool:
    return (opening["prefix"] or "").lower() in _TEMPLATE_PREFIXES


def _parses(expression: str) -> bool:
    try:
        compile(expression, "<source>", "eval", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError, MemoryError):
        return False
    return True


def _next(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str]:
    match = pattern.search(text, position)
    if match is None:
        raise _Unclosed
    return match


def _end_of_string(text: str, opening: re.Match[str]) -> int:
    quote, position = opening["quote"], opening.end()
    has_fields = _is_template(opening)
    while True:
        match = _next(_IN_TEXT, text, position)
        if text.startswith(quote, match.start()):
            return match.start() + len(quote)
        position = _end_of_field(text, match.end()) if has_fields and match[0] == "{" else match.end()


def _end_of_field(text: str, position: int) -> int:
    """Of the `{value:format}` in an f-string, which may hold any code."""
    depth = 0
    while True:
        match = _next(_IN_FIELD, text, position)
        position = _end_of_string(text, match) if match["quote"] else match.end()
        if depth == 0 and match[0] == "}":
            return position
        if depth == 0 and match[0] == ":":
            return _end_of_format(text, position)
        depth += _depth_change(match[0])


def _end_of_format(text: str, position: int) -> int:
    while (match := _next(_IN_FORMAT, text, position))[0] == "{":
        position = _end_of_field(text, match.end())
    return match.end()


def _depth_change(token: str) -> int:
    if token in ("(", "[", "{"):
        return 1
    return -1 if token in (")", "]", "}") else 0


def _end_of_brackets(code: str, start: int) -> int:
    depth = 0
    for match in _BRACKET_OR_PUNCTUATION.finditer(code, start):
        depth += _depth_change(match[0])
        if depth == 0:
            return match.end()
    raise _Unclosed


def _with_brackets(pattern: re.Pattern[str], code: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each match, and where the square brackets after it end, if it has any."""
    position = 0
    while match := pattern.search(code, position):
        position = _end_of_brackets(code, match.end()) if code[match.end()] == "[" else match.end()
        yield match, position


def _outside_brackets(code: str, position: int) -> Iterator[int]:
    """The offsets of the punctuation from there on."""
    while match := _BRACKET_OR_PUNCTUATION.search(code, position):
        if _depth_change(match[0]) > 0:
            position = _end_of_brackets(code, match.start())
        else:
            position = match.end()
            yield match.start()
