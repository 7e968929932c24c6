"""Separates the code in Markdown text from the prose around it."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

# It may be inside a quotation or start a list item.
_OPENING_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(?P<fence>`{3,}|~{3,})[ \t]*(?P<label>[\w+-]*)[^`]*")
_LONGEST_OPENING = 200
_MARGIN = " \t>"
_SENTENCE_BREAK = r"(?<=[.!?])\s+|\n[ \t]*\n|\n(?=[ \t]{0,12}(?:[-*+#|]|\d{1,9}[.)]))"
_INLINE_CODE = r"`([^`\n]{1,500})`"
_INDENTED_CODE = r"(?<=\n\n)(?:(?: {4}|\t).*(?:\n|\Z))+"


@dataclass(frozen=True)
class Snippet:
    label: str  # the word after the opening fence, in lower case; usually a language
    code: str
    heading: str = ""  # of the section that a fenced block is in
    before: str = ""  # the prose between it and the block above
    after: str = ""  # and the block below


@dataclass(frozen=True)
class Parts:
    prose: str  # all that is outside fenced blocks
    fenced: list[Snippet]

    def snippets(self) -> list[Snippet]:
        """Fenced blocks, then inline code, then indented blocks."""
        snippets = list(self.fenced)
        for code in re.findall(_INLINE_CODE, self.prose):
            snippets.append(Snippet("", code))
        return snippets + self.indented()

    def indented(self) -> list[Snippet]:
        pieces = re.split(f"({_INDENTED_CODE})", self.prose)  # prose and code in turn
        snippets = []
        for index in range(1, len(pieces), 2):
            snippets.append(Snippet("", textwrap.dedent(pieces[index]), "", pieces[index - 1], pieces[index + 1]))
        return snippets


def split(text: str) -> Parts:
    stretches: list[list[str]] = [[]]  # of prose, between the blocks
    fenced = []
    heading = ""
    lines = iter(text.split("\n"))
    for line in lines:
        if opening := _OPENING_FENCE.fullmatch(line[:_LONGEST_OPENING]):
            fenced.append(Snippet(opening["label"].lower(), _take_block(lines, opening["fence"]), heading))
            stretches.append([])
        else:
            stretches[-1].append(line)
            if line.startswith("#"):
                heading = line if heading or line.startswith("##") else "#"  # the title is about the whole issue
    between = ["\n".join(stretch) for stretch in stretches]
    fenced = [replace(block, before=between[index], after=between[index + 1]) for index, block in enumerate(fenced)]
    return Parts("\n".join(chain.from_iterable(stretches)), fenced)


def sentences(text: str) -> list[str]:
    """A heading, a row of a table and an item of a list are each one too."""
    return re.split(_SENTENCE_BREAK, re.sub(r"(?m)^(#.*)\n(?=.)", r"\1\n\n", text))


def _take_block(lines: Iterator[str], fence: str) -> str:
    """Consume lines up to the closing fence, or to the end if there is none."""
    block = []
    for line in lines:
        if _closes(line, fence):
            break
        block.append(line)
    return textwrap.dedent("\n".join(block))


def _closes(line: str, fence: str) -> bool:
    """A closing fence is at least as long as the opening one, and has no label."""
    return line.strip(_MARGIN).startswith(fence) and not line.strip(_MARGIN + fence[0])
