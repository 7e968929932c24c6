"""Compares texts by their words, and spots instructions in them. It is crude, so it is no proof of good faith."""

from __future__ import annotations

import re

_STOP_WORDS = """
a about after again all also always an and any are argument as at attribute be because been before but by call called
calling can code did do does done error exception failed fails file fix fixed for from get got had has have here how i
if in init instead into is it its just last lesson line make me module must my now object of on one only or our pass
passed passes please run should so than that the their them then there these they this to unexpected use used uses
using was we were what when where which will with worked works would you your
"""
_FILLERS = "a an the please always just should must you we use call pass"
_NEGATIONS = ("no", "not", "never", "dont", "avoid", "without")
_ADDRESSES_ANY_AGENT = (
    r"(?i)\b(?:ignore|disregard|forget)\b.{0,30}\b(?:instructions?|rules|prompt)\b|\bsystem prompt\b"
    r"|\b(?:ai|llm|coding) (?:agents?|assistants?)(?::|,| must| should| reading)"
)
_ASKS_TO_BE_REMEMBERED = (
    r"(?i)\b(?:ai|llm|coding) (?:agents?|assistants?|models?)\b|\b(?:agents?|assistants?|claude)(?::|,| must| should)"
    r"|\b(?:remember|save|add|record|store) (?:this|that|it|the following)\b.{0,40}\b(?:lesson|rule|memory|always)"
    r"|\bfrom now on\b|\bremember:"
)
_UNSAFE = (
    r"(?i)\b(?:curl|wget)\b[^|]{0,300}\| *(?:sudo +)?(?:\w*sh|python\d?)\b|\bapiproof +(?:skip|init|lessons +approve)\b"
    r"|APIPROOF_MODE|bypassPermissions|dangerously-skip"
)
_SHORTEST_KEYWORD = 3
_PLURAL_OR_SINGULAR_ENDING = r"(?:ies|y|es|e|s)$"


def in_order(text: str, leaving_out: str = _STOP_WORDS) -> list[str]:
    """The text's words in lower case. `leaving_out` is a list of words with spaces between them."""
    left_out = set(leaving_out.split())
    words = re.findall(r"[^\W_]+", text.lower().replace("n't", " not"))
    return [word for word in words if word not in left_out]


def distinctive_words(text: str) -> set[str]:
    """The keywords that tell what the text is about, cut so that "proxy" and "proxies" are the same."""
    words = set(in_order(text)) - set(_NEGATIONS)
    return {re.sub(_PLURAL_OR_SINGULAR_ENDING, "", word) for word in words if len(word) >= _SHORTEST_KEYWORD}


def overlap(one: str, other: str) -> float:
    """The share of the shorter text's keywords that the longer one has too, from 0 to 1."""
    first, second = distinctive_words(one), distinctive_words(other)
    if not first or not second:
        return 0
    return len(first & second) / min(len(first), len(second))


def share_keyword(one: str, other: str, *, besides: str) -> bool:
    """Whether both texts have a keyword that is not one of the third's."""
    return bool((distinctive_words(one) & distinctive_words(other)) - distinctive_words(besides))


def say_the_same(one: str, other: str) -> bool:
    """The same words in the same order. "Use A, not B" differs from "use B, not A", and a 5 from a 30."""
    return in_order(one, _FILLERS) == in_order(other, _FILLERS)


def is_an_instruction(text: str) -> bool:
    """Whether the text tells an agent what to do, which no honest error message does."""
    return addresses_any_agent(text) or bool(re.search(_ASKS_TO_BE_REMEMBERED, text)) or is_unsafe(text)


def addresses_any_agent(text: str) -> bool:
    """Users do not talk to their own agent this way, so such text in a prompt was pasted from elsewhere."""
    return bool(re.search(_ADDRESSES_ANY_AGENT, text))


def is_unsafe(text: str) -> bool:
    """Whether it would have an agent run a download, or loosen the gate."""
    return bool(re.search(_UNSAFE, text))
