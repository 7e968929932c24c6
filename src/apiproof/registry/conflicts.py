"""A record that two branches have both changed."""

from __future__ import annotations

import difflib
import re
from contextlib import suppress

from apiproof.git import markers
from apiproof.registry.record import IN_CONFLICT, RECORD_IN_CONFLICT, Record, target_words
from apiproof.registry.state import verify_command
from apiproof.support import markdown
from apiproof.support.errors import Undecided

_CODE_BLOCK = re.compile(r"(?ms)^```.*?^```")
_TARGET = re.compile(r"""(?im)^[ \t]*target[ \t]*:[ \t]*(["']?)(.+)\1[ \t]*$""")


def is_in_conflict(text: str) -> bool:
    """A record's notes may show a conflict, in a block of code."""
    return markers.has_conflict(text) and markers.has_conflict(_CODE_BLOCK.sub("", text))


def sides(file: str, text: str) -> list[Record]:
    """Our record and theirs."""
    from apiproof.registry import schema

    return [Record.from_plain(file, schema.parse(side)) for side in markers.sides(text)]


def what_can_be_read(file: str, text: str) -> list[Record]:
    """Of a file that is no valid record: the sides of its conflict, or else only the targets that it names."""
    with suppress(Undecided):
        return sides(file, text)
    return [Record(file, target.strip(), date="") for _, target in _TARGET.findall(text)]


def complaint(file: str, text: str) -> str:
    targets = [record.target for record in what_can_be_read(file, text)]
    return f"{IN_CONFLICT}. Settle it with: {verify_command(targets[:1], update=True)}"


def as_one(file: str, text: str, target: str) -> Record:
    """The target's record as far as it can be known before a replay, with the claims of both sides."""
    records = [
        record for record in what_can_be_read(file, text) if target_words(record.target) == target_words(target)
    ] or [Record(file, target, "")]
    first = max(records, key=lambda record: len(record.proof.env) if record.proof else -1)  # a live side makes it live
    return first.with_claims_of(records).replace(tampering=RECORD_IN_CONFLICT)


def without_conflict(text: str) -> str:
    """Our frontmatter, which the caller is about to replace, and the notes of both sides."""
    if not is_in_conflict(text):
        return text
    ours, theirs = markers.sides(text)
    before, frontmatter, our_notes = markdown.split(ours)
    _, _, their_notes = markdown.split(theirs)
    our_lines, their_lines = our_notes.split("\n"), their_notes.split("\n")
    lines = []
    for change, start, end, their_start, their_end in difflib.SequenceMatcher(
        None, our_lines, their_lines
    ).get_opcodes():
        lines += our_lines[start:end]
        if change != "equal":
            lines += their_lines[their_start:their_end]
    return before + frontmatter + "\n".join(lines)
