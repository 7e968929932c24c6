"""The parts of Markdown text: fenced blocks, inline code, and what is left."""

from __future__ import annotations

import re
import textwrap

_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}|~{3,})[ \t]*([\w+-]*)[^`]*")


def split(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The text outside fenced blocks, and each block's label and code."""
    prose: list[str] = []
    blocks: list[tuple[str, list[str]]] = []
    fence = ""
    for line in text.split("\n"):
        if not fence and (match := _FENCE.fullmatch(line[:200])):
            fence = match[1]
            blocks.append((match[2].lower(), []))
        elif fence and line.strip(" \t>").startswith(fence) and not line.strip(" \t>" + fence[0]):
            fence = ""
        else:
            (blocks[-1][1] if fence else prose).append(line)
    return "\n".join(prose), [(label, textwrap.dedent("\n".join(lines))) for label, lines in blocks]


def indented_code(prose: str) -> list[str]:
    return list(map(textwrap.dedent, re.findall(r"(?<=\n\n)(?:(?: {4}|\t).*(?:\n|\Z))+", prose)))


def inline_code(prose: str) -> list[str]:
    return re.findall(r"`([^`\n]{1,500})`", prose)
