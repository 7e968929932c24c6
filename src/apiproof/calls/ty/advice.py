"""What to use in place of a member that an instance does not have."""

from __future__ import annotations

import re

from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.search import removal_note
from apiproof.calls.ty.lineage import Lineage
from apiproof.calls.verdict import nearest
from apiproof.support.text import one_line

_NEAR = 0.7
_LONGEST_NOTE = 200


def member_advice(lookup: Lookup, lineage: Lineage, name: str) -> str:
    """The class's own removal message, else its package's, else the names that are spelt most like it."""
    package, _, _ = lineage.classes[0].file.module.name.partition(".")
    if note := _note_in_getattr(lineage, name) or removal_note(lookup.modules, package, name):
        return note
    if near := nearest(name, lineage.members(), cutoff=_NEAR):
        return f"Near: {', '.join(near)}."
    return ""


def _note_in_getattr(lineage: Lineage, name: str) -> str:
    """The first sentence-like string after the name, as in `{"melt": "use `unpivot` instead"}`."""
    for text in lineage.hook_texts:
        if note := re.search(rf"""['"]{name}['"][^'"]{{0,80}}f?"([^"\n]* [^"\n]*)\"""", text):
            sentence = one_line(note[1], _LONGEST_NOTE).rstrip(".")
            return f"{sentence[0].upper()}{sentence[1:]}."
    return ""
