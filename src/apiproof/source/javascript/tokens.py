"""A whole file of JavaScript as the lexer sees it: as tokens with their lines, or with all but its code blanked.

`language` is that of a `Code`: "jsx", "typescript", "vue", "svelte" or "astro".
"""

from __future__ import annotations

import re
from functools import lru_cache

from apiproof.source.javascript import lexer
from apiproof.source.javascript.lexer import COMMENT, SIMPLE_TEMPLATE, STRING, lazy_pattern
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# The kinds of token. TEXT is whatever lies between two stretches of code: a regex, a template's text, or markup.
NAME, NUMBER, QUOTED, PUNCTUATION, TEXT = "name", "number", "quoted", "punctuation", "text"

_TOKEN = lazy_pattern(
    rf"""(?x) {COMMENT}
    | (?P<{QUOTED}> {STRING} | {SIMPLE_TEMPLATE} )
    | (?P<{NUMBER}> \d\w*(?:\.\w*)? | \.\d\w* )
    | (?P<{NAME}> \#?[\w$]+ )
    | (?P<{PUNCTUATION}> \.\.\. | \?\.(?!\d) | => | \S )"""
)
_COMMENT_OR_QUOTED = lazy_pattern(rf"{COMMENT}|{STRING}|{SIMPLE_TEMPLATE}")


class Token(Struct):
    """A keyword is a name. Punctuation is one character, except for `...`, `?.` and `=>`."""

    kind: str
    text: str
    line: int  # where it starts, from 1


def tokenize(text: str, language: str) -> Iterator[Token]:
    """Comments are left out. Any text is accepted, however broken."""
    line, counted_to = 1, 0
    for kind, start, end in _token_places(text, language):
        line += text.count("\n", counted_to, start)
        counted_to = start
        yield Token(kind, text[start:end], line)


@lru_cache(maxsize=1)  # each lesson about a file asks for it
def code_only(text: str, language: str) -> str:
    """The text with spaces in place of comments, literals and markup. Offsets and line numbers stay the same."""
    pieces = []
    pos = 0
    for span in _code_spans(text, language):
        pieces.append(_blanked(text[pos : span.start]))
        pieces.append(_COMMENT_OR_QUOTED.sub(_blanked_match, text[span.start : span.stop]))
        pos = span.stop
    pieces.append(_blanked(text[pos:]))
    return "".join(pieces)


def _token_places(text: str, language: str) -> Iterator[tuple[str, int, int]]:
    pos = 0
    for span in _code_spans(text, language):
        if pos < span.start:
            yield TEXT, pos, span.start
        for match in _TOKEN.finditer(text, span.start, span.stop):
            if match.lastgroup:
                yield match.lastgroup, match.start(), match.end()
        pos = span.stop
    if pos < len(text):
        yield TEXT, pos, len(text)


def _code_spans(text: str, language: str) -> list[range]:
    if language in ("jsx", "typescript"):
        return lexer.code_spans(text, jsx=language == "jsx")
    from apiproof.source.javascript import markup

    return markup.code_spans(text, language)


def _blanked_match(match: re.Match[str]) -> str:
    return _blanked(match[0])


def _blanked(text: str) -> str:
    if "\n" not in text:
        return " " * len(text)
    return "\n".join([" " * len(line) for line in text.split("\n")])
