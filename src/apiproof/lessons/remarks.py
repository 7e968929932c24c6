"""Finds the sentences in a user's prompt that are worth keeping. The rest of the prompt is never stored."""

from __future__ import annotations

import re

from apiproof.lessons.events import CORRECTION, PRAISE, PREFERENCE
from apiproof.lessons.words import addresses_any_agent

_MOST_REMARKS = 3
_READ_UP_TO = 4000  # characters
_PATTERN_BY_KIND = {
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
_ONLY_FOR_NOW = r"\b(?:for now|this time|just (?:this )?once|today|for this (?:task|change|one|pr))\b"
_CODE_OR_QUOTATION = r"(?ms)^```.*?(?:^```|\Z)|^(?:>| {4}|\t).*?$"
_SENTENCE_BREAK = r"(?<=[.!?])(?<![Nn]o[.!]) +|\n"  # "No." stays with the sentence that follows it


def remarks(prompt: str) -> list[tuple[str, str]]:
    """The kind and the text of each. Pasted output, quotations and slash commands are not the user's own words."""
    if prompt.lstrip().startswith(("/", "<")) or "<task-notification>" in prompt:
        return []
    users_words = re.sub(_CODE_OR_QUOTATION, "", prompt[:_READ_UP_TO])
    kept = []
    for piece in re.split(_SENTENCE_BREAK, users_words):
        sentence = piece.strip(" -*")
        if kind := kind_of(sentence):
            kept.append((kind, sentence))
    return kept[:_MOST_REMARKS]


def kind_of(sentence: str) -> str | None:
    """The kind of event that the sentence would make, if any."""
    if addresses_any_agent(sentence) or sentence.endswith("?"):
        return None
    text = sentence.lower().replace("\u2019", "'")
    for kind, pattern in _PATTERN_BY_KIND.items():
        if not re.search(pattern, text):
            continue
        if kind == PREFERENCE and re.search(_ONLY_FOR_NOW, text):
            continue
        return kind
    return None
