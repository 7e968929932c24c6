"""Where the code is in a Vue, Svelte or Astro file: in its scripts, and in the expressions and tags of its markup."""

from __future__ import annotations

import re

from apiproof.source.javascript import components, lexer
from apiproof.source.javascript.components import ASTRO, HTML_COMMENT, SVELTE, VUE
from apiproof.source.javascript.lexer import lazy_pattern

_COMMENT_OR_TAG = rf"{HTML_COMMENT}|</?(?P<tag>[a-zA-Z][\w$.:-]*)"
_IN_VUE_TEXT = lazy_pattern(rf"{_COMMENT_OR_TAG}|(?P<brace>\{{\{{)")
_IN_BRACED_TEXT = lazy_pattern(rf"{_COMMENT_OR_TAG}|(?P<brace>\{{)")
_IN_TAG = lazy_pattern(r"""(?P<name>[^\s=<>{}"'/]+)(?:\s*=\s*(?P<value>"[^"]*"|'[^']*'))?|(?P<brace>\{)|[<>]""")

_VUE_DIRECTIVES = (":", "@", "#", "v-")  # the value is an expression
_SVELTE_DIRECTIVES = ("use:", "transition:", "in:", "out:", "animate:")  # the rest of the name is a variable


def code_spans(text: str, kind: str) -> list[range]:
    """As `lexer.code_spans`, for a whole component."""
    spans = []
    markup_start = 0
    for block in components.blocks(text, kind):
        spans += _shifted(_Markup(text[markup_start : block.start], kind).code_spans(), markup_start)
        if block.is_script:
            spans += _shifted(lexer.code_spans(text[block.start : block.end], jsx=block.allows_jsx), block.start)
        markup_start = block.end
    return spans + _shifted(_Markup(text[markup_start:], kind).code_spans(), markup_start)


def _shifted(spans: list[range], offset: int) -> list[range]:
    return [range(span.start + offset, span.stop + offset) for span in spans]


class _Markup:
    """Markup with no scripts in it. Each `_read_` method returns the offset at which to go on."""

    def __init__(self, text: str, kind: str) -> None:
        self._text = text
        self._kind = kind
        self._spans: list[range] = []

    def code_spans(self) -> list[range]:
        in_text = _IN_VUE_TEXT if self._kind == VUE else _IN_BRACED_TEXT
        pos = 0
        while match := in_text.search(self._text, pos):
            pos = match.end()
            if match["brace"]:
                pos = self._read_expression(pos)
            elif match["tag"]:
                if lexer.is_component(match["tag"]):
                    self._spans.append(range(*match.span("tag")))
                pos = self._read_attributes(pos)
        return self._spans

    def _read_expression(self, start: int) -> int:
        if self._kind == VUE:
            end = self._text.find("}}", start)
            if end < 0:
                end = len(self._text)
        else:
            end = components.end_of_expression(self._text, start)
            if self._text.endswith("}", start, end):
                end -= 1
        self._add_code(start, end)
        return end

    def _read_attributes(self, pos: int) -> int:
        while match := _IN_TAG.search(self._text, pos):
            if match["name"]:
                pos = self._read_attribute(match)
            elif match["brace"] and self._kind != VUE:
                pos = self._read_expression(match.end())
            else:
                return match.start()
        return len(self._text)

    def _read_attribute(self, attribute: re.Match[str]) -> int:
        name, value = attribute["name"], attribute["value"]
        if self._kind == VUE and value and name.startswith(_VUE_DIRECTIVES):
            self._add_code(attribute.start("value") + 1, attribute.end("value") - 1)
        if self._kind == SVELTE:
            if name.startswith(_SVELTE_DIRECTIVES):
                self._add_code(attribute.start() + name.index(":") + 1, attribute.end("name"))
            if value and "{" in value:  # only in Svelte may quotes hold an expression
                return attribute.start("value") + value.index("{")
        return attribute.end()

    def _add_code(self, start: int, end: int) -> None:
        self._spans += _shifted(lexer.code_spans(self._text[start:end], jsx=self._kind == ASTRO), start)
