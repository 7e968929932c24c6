"""Text that stays text when it is put into Markdown."""

from __future__ import annotations

import re

from apiproof.support.text import one_line

_MAX_TEXT_LENGTH = 1000
_INLINE_MARKUP = re.compile(
    r"[\\`*\[\]<|~$]"
    r"|&(?=#?\w+;)"  # an entity
    r"|(?<![^\W_])_|_(?![^\W_])"  # an underscore, unless it is inside a word
    r"|:(?=//)"  # a bare URL
)
# A backslash goes where this ends: before the mark of a heading, a quote or a bullet, or after an item's number.
_BLOCK_START = re.compile(r"^(?=[#>+-])|^\d+(?=[.)](?: |$))")


def escape(text: str) -> str:
    """On one line, with nothing that Markdown reads as a link, a tag, a cell or the start of a block."""
    line = one_line(text, _MAX_TEXT_LENGTH).strip()
    line = _INLINE_MARKUP.sub(r"\\\g<0>", line)
    return _BLOCK_START.sub(r"\g<0>\\", line)
