"""A package's script with its comments and prose taken out, and ways to find things in it without parsing it."""

from __future__ import annotations

import re
from functools import cached_property

from apiproof.source.javascript import lexer
from apiproof.source.javascript.brackets import Brackets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

NAME = r"[\w$]+"
QUOTED = r"""['"]([^'"\n]*)['"]"""
REQUIRE_CALL = rf"require\(\s*{QUOTED}\s*\)"

_COMMENT_OR_QUOTED = re.compile(rf"{lexer.COMMENT}|{lexer.STRING}|{lexer.SIMPLE_TEMPLATE}")
_NAME_OR_SPECIFIER = re.compile(r"""['"`]([\w$@./:#~+-]{1,200})['"`]""")
_END_OF_EXPRESSION = re.compile(r"\s*(?:[;,)}]|\Z)|[ \t]*\n\s*(?=[\w$])")
_COMMA_OR_OPENER = re.compile(r"[,([{]")
_OPENER = re.compile(r"[([{]")


def masked(text: str) -> str:
    """Strings that may be names or specifiers stay, in double quotes. Other literals are emptied."""
    pieces = []
    for span in lexer.code_spans(text, jsx=False):
        pieces.append(_COMMENT_OR_QUOTED.sub(_mask, text[span.start : span.stop]))
    return '""'.join(pieces)


def _mask(match: re.Match[str]) -> str:
    if match[0].startswith("/"):
        return " "
    kept = _NAME_OR_SPECIFIER.fullmatch(match[0])
    return f'"{kept[1]}"' if kept else '""'


def word(name: str) -> str:
    """A pattern for a variable. It starts with the name itself, which makes a search many times faster."""
    name = re.escape(name)
    return rf"""{name}(?<![\w$"/#-]{name})(?<![^.]\.{name})(?![\w$])"""


class Script:
    def __init__(self, code: str) -> None:
        self.code = code
        self.brackets = Brackets(code)

    @cached_property
    def top_level(self) -> str:
        """The code with spaces in place of all that is between brackets."""
        pieces = []
        pos = 0
        while opener := _OPENER.search(self.code, pos):
            closer = self.brackets.closer(opener.start())
            pieces += [self.code[pos : opener.end()], " " * (closer - opener.end())]
            pos = closer
        return "".join([*pieces, self.code[pos:]])

    def before(self, offset: int, length: int = 100) -> str:
        return self.code[max(offset - length, 0) : offset].rstrip()

    def after(self, opener: int) -> int:
        return self.brackets.closer(opener) + 1

    def ends_expression(self, offset: int) -> bool:
        return bool(_END_OF_EXPRESSION.match(self.code, offset))

    def entries(self, opener: int) -> Iterator[range]:
        """What lies between the commas inside a bracket, without the space before it."""
        start = pos = opener + 1
        end = self.brackets.closer(opener)
        while start < end:
            mark = _COMMA_OR_OPENER.search(self.code, pos, end)
            if mark and mark[0] != ",":
                pos = self.after(mark.start())
                continue
            stop = mark.start() if mark else end
            if entry := self.code[start:stop].lstrip():
                yield range(stop - len(entry), stop)
            start = pos = stop + 1

    def text(self, span: range) -> str:
        return self.code[span.start : span.stop].strip()
