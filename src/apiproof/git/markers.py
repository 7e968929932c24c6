"""The markers that git leaves in a file that it could not merge."""

from __future__ import annotations

import re

from apiproof.support import files

START = "<<<<<<<"
_CONFLICT = (
    r"(?ms)^<{7,}(?: [^\n]*)?\n(?P<ours>.*?)"
    r"(?:^\|{7,}(?: [^\n]*)?\n.*?)?"  # the common ancestor, in the styles diff3 and zdiff3
    r"^={7,}\n(?P<theirs>.*?)^>{7,}(?: [^\n]*)?(?:\n|\Z)"
)


def has_conflict(text: str) -> bool:
    return START in text and _first_is_whole(text)


def sides(text: str) -> tuple[str, str]:
    """The text as we have it, and as they do. Both have the changes that git could merge."""
    if not has_conflict(text):
        return text, text
    ours, theirs = re.sub(_CONFLICT, r"\g<ours>", text), re.sub(_CONFLICT, r"\g<theirs>", text)
    return files.plain(ours), files.plain(theirs)  # only one of them may have been saved with a BOM


def quoted(text: str) -> str:
    """The text, with any markers that it merely shows indented."""
    return re.sub(rf"(?m)^(?={START})", " ", text)


def _first_is_whole(text: str) -> bool:
    """Searching for the whole pattern would take long on a text with many starts and no end."""
    position = 0
    for marker in (r"<{7,}(?: .*)?", r"={7,}", r">{7,}(?: .*)?"):
        match = re.compile(rf"(?m)^{marker}$").search(text, position)
        if match is None:
            return False
        position = match.end()
    return True
