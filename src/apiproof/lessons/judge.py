"""Judges a proposal against the log, whatever the model says of it. Nothing is read or written here."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from apiproof.lessons import events, words
from apiproof.lessons.lesson import DISMISSED, MEMORY, RETIRED, Lesson
from apiproof.lessons.proposal import CREATE, REFINE, SKIP, id_for
from apiproof.packages.package import canonical
from apiproof.packages.python import well_known
from apiproof.proofs.secrets import Secrets
from apiproof.support.struct import Struct

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

ACCEPTED, SKIPPED, REFUSED = "accepted", "skipped", "refused"
_EVERYTHING = r"[*./ ]*|every ?(?:thing|where)|all|any(?:thing)?|global(?:ly)?|always|(?:all|any|every) \w+"
_MISTAKES = (events.FAILURE, events.CLAIM)
_CANNOT_FAIL = r"(?:true|:|echo|printf|exit|ls|cat|pwd|sleep)(?: |$)|.*(?:\|\| *true| --version| --help)"


class Ruling(Struct):
    result: str
    reason: str
    lesson: Lesson | None = None  # to keep


class _No(Exception):
    """With the result and the reason."""


def judge(decision: str, new: Lesson, refines: str, log: Sequence[Event], known: Collection[Lesson]) -> Ruling:
    """To keep nothing is always allowed."""
    try:
        cited = _cited(new, log)
        if decision == SKIP:
            return Ruling(ACCEPTED, "nothing is kept")
        _check_form(decision, new, cited)
        _check_safety(new, cited, log)
        if decision == MEMORY:
            return _as_memory(new, cited, known)
        return _as_lesson(decision, new.replace(key=_verified(new, cited, log)), refines, known)
    except _No as no:
        return Ruling(*no.args)


def _cited(new: Lesson, log: Sequence[Event]) -> list[Event]:
    found = {event["id"]: event for event in log if event["id"] in new.evidence}
    if unknown := [name for name in new.evidence if name not in found]:
        raise _No(REFUSED, f"unknown evidence: the log has no event {unknown[0]}")
    return list(found.values())


def _check_form(decision: str, new: Lesson, cited: list[Event]) -> None:
    if not cited:
        raise _No(REFUSED, "it cites no evidence")
    if not new.steps or not (decision == MEMORY or new.trigger):
        raise _No(REFUSED, "it needs a trigger and steps")
    is_unbounded = any(re.fullmatch(_EVERYTHING, name.lower()) for name in new.packages)
    if is_unbounded or (decision != MEMORY and not new.packages):
        raise _No(REFUSED, "its scope is everything: name the packages that it is about")


def _check_safety(new: Lesson, cited: list[Event], log: Sequence[Event]) -> None:
    """An event's other half counts too, cited or not."""
    linked = {name for event in cited for name in (event["id"], event.get("of"))} - {None}
    involved = [event for event in log if event["id"] in linked or event.get("of") in linked]
    texts = [new.trigger, *new.steps, new.exception, *new.paths, *new.check.values()]
    if any(map(Secrets().are_in, texts)) or any(event.get("had_secret") for event in involved):
        raise _No(SKIPPED, "it, or its evidence, has a secret in it")
    from_tools = (event for event in involved if event["source"] != events.USER)
    if any(words.is_an_instruction(event.get("text", "")) for event in from_tools):
        raise _No(SKIPPED, "its evidence is tool output that holds an instruction")
    if words.is_unsafe(" ".join(texts)):
        raise _No(SKIPPED, "it would have agents run a download, or loosen the gate")


def _as_memory(new: Lesson, cited: list[Event], known: Collection[Lesson]) -> Ruling:
    """What is kept is the user's own sentence, so that a paraphrase can add nothing to it."""
    stated = [event for event in cited if (event["source"], event["kind"]) == (events.USER, events.PREFERENCE)]
    if not stated:
        is_users = any(event["source"] == events.USER for event in cited)
        raise _No(SKIPPED, "the user did not say that it is to last" if is_users else "the user did not state it")
    text = " ".join([new.trigger, *new.steps])
    if stray := [event for event in cited if words.shared(text, event.get("text", "")) < 0.4]:
        raise _No(REFUSED, f"irrelevant evidence: {stray[0]['id']} does not say that")
    said = stated[-1]["text"]
    if same := next((it for it in known if it.kind == MEMORY and words.say_the_same(it.steps[0], said)), None):
        raise _No(SKIPPED, f"it is a duplicate of {same.id}")
    new = new.replace(id=id_for(said, said), trigger="", steps=[said], exception="")
    memories = (lesson for lesson in known if lesson.kind == MEMORY and not lesson.state)
    if old := next((lesson for lesson in memories if words.shared(lesson.steps[0], said) >= 0.75), None):
        return Ruling(ACCEPTED, f"the user's preference takes the place of {old.id}", new.replace(id=old.id))
    return Ruling(ACCEPTED, "the user stated a lasting preference", new)


def _verified(new: Lesson, cited: list[Event], log: Sequence[Event]) -> str:
    """The key of a mistake that was seen, then seen to be mended, and has stayed so."""
    ids = {name for event in cited for name in (event["id"], event.get("of"))}
    mistakes = [event for event in log if event["id"] in ids and event["kind"] in _MISTAKES]
    if not mistakes and any(event["kind"] == events.PREFERENCE for event in cited):
        raise _No(REFUSED, "a preference that the user stated is a memory")
    for event in [*mistakes, *(it for it in cited if not it.get("of") and it["kind"] not in _MISTAKES)]:
        if not _is_relevant(event, new):
            raise _No(REFUSED, f"irrelevant evidence: {event['id']} is not about what the lesson is about")
    if stray := [name for name in new.packages if mistakes and not any(_is_about(it, name) for it in mistakes)]:
        raise _No(REFUSED, f"its scope is wider than its evidence, which says nothing of {stray[0]}")
    reasons = [why_unverified(mistake, log) for mistake in mistakes] or [
        "no check ran: it cites no failure and its fix"
    ]
    if all(reasons):
        raise _No(SKIPPED, reasons[-1])
    if not new.check or re.match(_CANNOT_FAIL, new.check.get("command", "-")):
        raise _No(REFUSED, "it needs a verification that could fail: a pattern, a proof or a command")
    return str(mistakes[reasons.index(None)].get("key", ""))


def why_unverified(mistake: Event, log: Sequence[Event]) -> str | None:
    """The last word on a mistake in its own conversation decides. A rollback counts whenever it came."""
    fix = next((it for it in log if it["kind"] == events.FIX and it.get("of") == mistake["id"]), None)
    own = [
        it
        for it in log
        if it.get("key") == mistake.get("key") and it.get("conversation") == mistake.get("conversation")
    ]
    last = next((it for it in reversed(own) if it["kind"] in (*_MISTAKES, events.FIX)), mistake)
    if fix is None:
        return (
            "the attempt failed: it never passed"
            if last is not mistake
            else "the check never ran again after it failed"
        )
    if any(it["kind"] == events.ROLLBACK and it.get("of") == mistake["id"] for it in log):
        return "the fix was rolled back"
    return None if last["kind"] == events.FIX else "the fix did not hold: it failed again afterwards"


def _is_about(event: Event, package: str) -> bool:
    names = [event.get("package", ""), *well_known.other_names(event.get("package", "")), event.get("distribution", "")]
    return canonical(package) in map(canonical, map(str, names))


def _is_relevant(event: Event, new: Lesson) -> bool:
    """It is about one of its packages, if about any, and they share a word other than that name."""
    if event.get("package") and not any(_is_about(event, name) for name in new.packages):
        return False
    ours = words.telling(" ".join([new.trigger, *new.steps, new.check.get("name", ""), new.check.get("keyword", "")]))
    theirs = words.telling(f"{event.get('text', '')} {event.get('code', '')}")
    is_a_reaction = event["kind"] in (events.PRAISE, events.CORRECTION)  # "that worked" names nothing
    return is_a_reaction or bool((ours & theirs) - words.telling(" ".join(new.packages)))


def _as_lesson(decision: str, new: Lesson, refines: str, known: Collection[Lesson]) -> Ruling:
    related = [lesson for lesson in known if has_same_subject(lesson, new)]
    if same := next((lesson for lesson in related if is_duplicate(lesson, new)), None):
        raise _No(SKIPPED, f"it is a duplicate of {same.id}" + f", which was {same.state}" * bool(same.state))
    turned_down = [lesson for lesson in related if lesson.state in (DISMISSED, RETIRED)]
    related = [lesson for lesson in related if lesson not in turned_down]
    if not related and (same := next((it for it in turned_down if set(new.evidence) <= set(it.evidence)), None)):
        raise _No(SKIPPED, f"{same.id} came from the same evidence, and was {same.state}")
    if decision == CREATE and related:
        raise _No(REFUSED, f"{related[0].id} is already about that, and says otherwise: refine it")
    if decision == CREATE:
        return Ruling(ACCEPTED, "a failure and its fix were both seen", new)
    old = next((lesson for lesson in related if refines in ("", lesson.id)), None)
    if old is None:
        raise _No(REFUSED, f"there is no lesson {refines} on that to {REFINE}".replace("  ", " "))
    return Ruling(ACCEPTED, f"it refines {old.id}", new.replace(id=old.id, evidence=[*old.evidence, *new.evidence]))


def has_same_subject(one: Lesson, other: Lesson) -> bool:
    if one.kind != other.kind or not {canonical(it) for it in one.packages} & {canonical(it) for it in other.packages}:
        return False
    if (one.key and one.key == other.key) or (one.has_pattern and _pattern(one) == _pattern(other)):
        return True
    names = words.telling(" ".join(one.packages))
    ours, theirs = (words.telling(it.trigger) - names for it in (one, other))
    are_apart = one.has_pattern and other.has_pattern
    return not are_apart and bool(ours) and len(ours & theirs) >= 0.7 * len(ours | theirs)


def is_duplicate(old: Lesson, new: Lesson) -> bool:
    """A candidate whose check did not hold may be proposed again with a better one."""
    same_scope = (old.versions, old.paths, words.in_order(old.exception)) == (
        new.versions,
        new.paths,
        words.in_order(new.exception),
    )
    same_check = old.check == new.check or (old.holds and _pattern(old) == _pattern(new)) or bool(old.state)
    return (
        words.say_the_same(" ".join(old.steps), " ".join(new.steps)) and same_check and (same_scope or bool(old.state))
    )


def _pattern(lesson: Lesson) -> str:
    return json.dumps([lesson.check.get(key) for key in ("name", "keyword", "prefix")])
