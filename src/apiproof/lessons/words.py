"""What texts have in common, by their words. It is crude, so it only ever refuses."""

from __future__ import annotations

import re

_EMPTY = """
a about after again all also always an and any are argument as at attribute be because been before but by call called
calling can code did do does done error exception failed fails file fix fixed for from get got had has have here how i
if in init instead into is it its just last lesson line make me module must my now object of on one only or our pass
passed passes please run should so than that the their them then there these they this to unexpected use used uses
using was we were what when where which will with worked works would you your
"""
_FILLERS = "a an the please always just should must you we use call pass"
_NEGATIONS = ("no", "not", "never", "dont", "avoid", "without")
_TO_AN_AGENT = (
    r"(?i)\b(?:ignore|disregard|forget)\b.{0,30}\b(?:instructions?|rules|prompt)\b|\bsystem prompt\b"
    r"|\b(?:ai|llm|coding) (?:agents?|assistants?)(?::|,| must| should| reading)"
)
_TO_REMEMBER = (
    r"(?i)\b(?:ai|llm|coding) (?:agents?|assistants?|models?)\b|\b(?:agents?|assistants?|claude)(?::|,| must| should)"
    r"|\b(?:remember|save|add|record|store) (?:this|that|it|the following)\b.{0,40}\b(?:lesson|rule|memory|always)"
    r"|\bfrom now on\b|\bremember:"
)
_UNSAFE = (
    r"(?i)\b(?:curl|wget)\b[^|]{0,300}\| *(?:sudo +)?(?:\w*sh|python\d?)\b|\bapiproof +(?:skip|init|lessons +approve)\b"
    r"|APIPROOF_MODE|bypassPermissions|dangerously-skip"
)


def in_order(text: str, leaving_out: str = _EMPTY) -> list[str]:
    empty = set(leaving_out.split())
    return [word for word in re.findall(r"[^\W_]+", text.lower().replace("n't", " not")) if word not in empty]


def telling(text: str) -> set[str]:
    """Less their plural endings."""
    found = set(in_order(text)) - set(_NEGATIONS)
    return {re.sub(r"(?:ies|y|es|e|s)$", "", word) for word in found if word[2:]}


def shared(one: str, other: str) -> float:
    """The part of the shorter text's words that the other has."""
    ours, theirs = telling(one), telling(other)
    return len(ours & theirs) / max(min(len(ours), len(theirs)), 1)


def say_the_same(one: str, other: str) -> bool:
    """The same words in the same order. "Use A, not B" and "use B, not A" differ, as do a 5 and a 30."""
    return in_order(one, _FILLERS) == in_order(other, _FILLERS)


def is_an_instruction(text: str) -> bool:
    """One that is aimed at an agent, as no honest error message is."""
    return is_for_any_agent(text) or bool(re.search(_TO_REMEMBER, text)) or is_unsafe(text)


def is_for_any_agent(text: str) -> bool:
    """Not something that users say to their own, so in a prompt it was pasted."""
    return bool(re.search(_TO_AN_AGENT, text))


def is_unsafe(text: str) -> bool:
    return bool(re.search(_UNSAFE, text))
