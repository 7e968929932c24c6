"""The sentences in a user's prompt that are worth keeping. The rest of it is never stored."""

from __future__ import annotations

import re

from apiproof.lessons.events import CORRECTION, PRAISE, PREFERENCE
from apiproof.lessons.words import is_for_any_agent

_MOST = 3
_KINDS = {
    PREFERENCE: (
        r"^(?:no,? |please,? |and |but |also,? )*"
        r"(?:(?:we|you should|you must) )?(?:always|never)\b(?! (?:mind|seen|got|get|had))"
        r"|^(?:(?:i|we|i'd|we'd) )?prefer\b|^remember to\b|^in (?:the )?future\b|\b(?:from now on|going forward)\b"
        r"|^in this (?:project|repo)\b.* (?:we|always|never|use)\b"
        r"|^(?:don't|do not|use)\b.*\b(?:ever|in this (?:project|repo))\b"
    ),
    CORRECTION: (
        r"^(?:no|nope|wrong)[,.!:;]|^(?:no,? |please )?(?:undo|revert|roll back|stop using)\b|\bi (?:told you|said)\b"
        r"|\b(?:that|this|it)(?:'s| is| was) (?:wrong|incorrect|not (?:right|what))"
        r"|\b(?:that|it) (?:didn't|did not) work"
    ),
    PRAISE: r"^(?:perfect|great|excellent|exactly|well done|good job|nice work)[,.!]"
    r"|\b(?:that|it) (?:worked|works now|fixed it)\b",
}
_PASSING = r"\b(?:for now|this time|just (?:this )?once|today|for this (?:task|change|one|pr))\b"


def remarks(prompt: str) -> list[tuple[str, str]]:
    """Each with its kind. Pasted output, quotations and commands are not the user's own words."""
    if prompt.lstrip().startswith(("/", "<")):
        return []
    own = re.sub(r"(?ms)^```.*?(?:^```|\Z)|^(?:>| {4}|\t).*?$", "", prompt[:4000])
    sentences = (sentence.strip(" -*") for sentence in re.split(r"(?<=[.!?])(?<![Nn]o[.!]) +|\n", own))
    return [(kind, sentence) for sentence in sentences if (kind := kind_of(sentence))][:_MOST]


def kind_of(sentence: str) -> str | None:
    if is_for_any_agent(sentence):
        return None
    text = sentence.lower().replace("\u2019", "'")
    kinds = (kind for kind, pattern in _KINDS.items() if re.search(pattern, text) and not text.endswith("?"))
    return next((kind for kind in kinds if kind != PREFERENCE or not re.search(_PASSING, text)), None)
