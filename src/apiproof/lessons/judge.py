"""Judges a proposal by what the log shows, not by what the model says of it. No file is read or written here."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

from apiproof.lessons import events, words
from apiproof.lessons.lesson import MEMORY, Lesson
from apiproof.lessons.mistakes import is_mistake, linked_ids, mistakes_behind, why_unverified
from apiproof.lessons.proposal import CREATE, SKIP, id_for
from apiproof.lessons.similarity import have_same_subject, is_duplicate
from apiproof.packages.package import canonical
from apiproof.packages.python import well_known
from apiproof.proofs.secrets import Secrets

if TYPE_CHECKING:
    from apiproof.lessons.events import Event

_MEANS_EVERYTHING = r"[*./ ]*|every ?(?:thing|where)|all|any(?:thing)?|global(?:ly)?|always|(?:all|any|every) \w+"
_COMMAND_THAT_CANNOT_FAIL = r"(?:true|:|echo|printf|exit|ls|cat|pwd|sleep)(?: |$)|.*(?:\|\| *true| --version| --help)"
# Shares of keywords, as `words.overlap` gives them.
_SUPPORTS_MEMORY = 0.4
_REPLACES_MEMORY = 0.75


class Result(Enum):
    ACCEPTED = "accepted"
    SKIPPED = "skipped"  # there is nothing to learn from this evidence
    REFUSED = "refused"  # the proposal is at fault, and a better one may pass


@dataclass(frozen=True)
class Verdict:
    result: Result
    reason: str
    lesson: Lesson | None = None  # the one to save


class _Skipped(Exception):
    pass


class _Refused(Exception):
    pass


def judge(decision: str, new: Lesson, refines: str, log: Sequence[Event], known: Collection[Lesson]) -> Verdict:
    """`refines` is the id of the lesson to refine, if the proposal names one."""
    try:
        return _accept(decision, new, refines, log, known)
    except _Skipped as reason:
        return Verdict(Result.SKIPPED, str(reason))
    except _Refused as reason:
        return Verdict(Result.REFUSED, str(reason))


def _accept(decision: str, new: Lesson, refines: str, log: Sequence[Event], known: Collection[Lesson]) -> Verdict:
    cited = _cited_events(new, log)
    if decision == SKIP:
        return Verdict(Result.ACCEPTED, "nothing is kept")
    _require_complete(decision, new, cited)
    _require_safe(new, cited, log)
    if decision == MEMORY:
        return _accept_memory(new, cited, known)

    mistakes = mistakes_behind(cited, log)
    _require_relevant(new, cited, mistakes)
    mistake = _first_verified(mistakes, log)
    _require_real_check(new)
    new = new.replace(key=str(mistake.get("key", "")))

    same_subject = [lesson for lesson in known if have_same_subject(lesson, new)]
    _require_novel(new, same_subject)
    rivals = [lesson for lesson in same_subject if not lesson.is_turned_down]
    if decision == CREATE:
        return _accept_creation(new, rivals)
    return _accept_refinement(new, refines, rivals)


def _cited_events(new: Lesson, log: Sequence[Event]) -> list[Event]:
    cited = {event["id"]: event for event in log if event["id"] in new.evidence}
    for event_id in new.evidence:
        if event_id not in cited:
            raise _Refused(f"unknown evidence: the log has no event {event_id}")
    return list(cited.values())


def _require_complete(decision: str, new: Lesson, cited: list[Event]) -> None:
    is_memory = decision == MEMORY  # which needs neither a trigger nor a package
    if not cited:
        raise _Refused("it cites no evidence")
    if not new.steps or not (new.trigger or is_memory):
        raise _Refused("it needs a trigger and steps")
    names_everything = any(re.fullmatch(_MEANS_EVERYTHING, name.lower()) for name in new.packages)
    if names_everything or not (new.packages or is_memory):
        raise _Refused("its scope is everything: name the packages that it is about")


def _require_safe(new: Lesson, cited: list[Event], log: Sequence[Event]) -> None:
    """A failure and its fix are both looked at, even if only one of them is cited."""
    ids = linked_ids(cited)
    evidence = [event for event in log if event["id"] in ids or event.get("of") in ids]
    texts = [new.trigger, *new.steps, new.exception, *new.paths, *new.check.values()]
    secrets = Secrets()
    if any(secrets.appear_in(text) for text in texts) or any(event.get("had_secret") for event in evidence):
        raise _Skipped("it, or its evidence, has a secret in it")
    for event in evidence:
        if event["source"] != events.USER and words.is_an_instruction(event.get("text", "")):
            raise _Skipped("its evidence is tool output that holds an instruction")
    if words.is_unsafe(" ".join(texts)):
        raise _Skipped("it would have agents run a download, or loosen the gate")


def _accept_memory(new: Lesson, cited: list[Event], known: Collection[Lesson]) -> Verdict:
    """What is kept is the user's own sentence, so that the model's paraphrase can add nothing to it."""
    sentence = _stated_preference(new, cited)
    memories = [lesson for lesson in known if lesson.kind == MEMORY]
    for old in memories:
        if words.say_the_same(old.steps[0], sentence):
            raise _Skipped(f"it is a duplicate of {old.id}")
    memory = new.replace(id=id_for(sentence, sentence), trigger="", steps=[sentence], exception="")
    for old in memories:
        if not old.state and words.overlap(old.steps[0], sentence) >= _REPLACES_MEMORY:
            reason = f"the user's preference takes the place of {old.id}"
            return Verdict(Result.ACCEPTED, reason, memory.replace(id=old.id))
    return Verdict(Result.ACCEPTED, "the user stated a lasting preference", memory)


def _stated_preference(new: Lesson, cited: list[Event]) -> str:
    """The last sentence among the cited events in which the user asked for something lasting."""
    from_user = [event for event in cited if event["source"] == events.USER]
    if not from_user:
        raise _Skipped("the user did not state it")
    preferences = [event for event in from_user if event["kind"] == events.PREFERENCE]
    if not preferences:
        raise _Skipped("the user did not say that it is to last")
    proposed = " ".join([new.trigger, *new.steps])
    for event in cited:
        if words.overlap(proposed, event.get("text", "")) < _SUPPORTS_MEMORY:
            raise _Refused(f"irrelevant evidence: {event['id']} does not say that")
    return str(preferences[-1]["text"])


def _require_relevant(new: Lesson, cited: list[Event], mistakes: list[Event]) -> None:
    if not mistakes and any(event["kind"] == events.PREFERENCE for event in cited):
        raise _Refused("a preference that the user stated is a memory")
    # A fix or a rollback is as relevant as the mistake that it belongs to.
    standalone = [event for event in cited if not event.get("of") and not is_mistake(event)]
    for event in [*mistakes, *standalone]:
        if not _is_relevant(event, new):
            raise _Refused(f"irrelevant evidence: {event['id']} is not about what the lesson is about")
    for package in new.packages:
        if mistakes and not any(_is_about(mistake, package) for mistake in mistakes):
            raise _Refused(f"its scope is wider than its evidence, which says nothing of {package}")


def _is_relevant(event: Event, new: Lesson) -> bool:
    """The event names no package but the lesson's, and the two share a keyword besides that name."""
    if event.get("package") and not any(_is_about(event, package) for package in new.packages):
        return False
    if event["kind"] in (events.PRAISE, events.CORRECTION):
        return True  # "that worked" has no keyword to share
    lesson_text = " ".join([new.trigger, *new.steps, new.check.get("name", ""), new.check.get("keyword", "")])
    event_text = f"{event.get('text', '')} {event.get('code', '')}"
    return words.share_keyword(lesson_text, event_text, besides=" ".join(new.packages))


def _is_about(event: Event, package: str) -> bool:
    import_name = event.get("package", "")
    names = [import_name, *well_known.other_names(import_name), event.get("distribution", "")]
    return any(canonical(str(name)) == canonical(package) for name in names)


def _first_verified(mistakes: list[Event], log: Sequence[Event]) -> Event:
    """The first mistake that was mended and has stayed so. If there is none, the last one's reason is given."""
    reason: str | None = "no check ran: it cites no failure and its fix"
    for mistake in mistakes:
        reason = why_unverified(mistake, log)
        if reason is None:
            return mistake
    raise _Skipped(reason)


def _require_real_check(new: Lesson) -> None:
    if not new.check or re.match(_COMMAND_THAT_CANNOT_FAIL, new.check.get("command", "")):
        raise _Refused("it needs a verification that could fail: a pattern, a proof or a command")


def _require_novel(new: Lesson, same_subject: list[Lesson]) -> None:
    for old in same_subject:
        if is_duplicate(old, new):
            if old.state:
                raise _Skipped(f"it is a duplicate of {old.id}, which was {old.state}")
            raise _Skipped(f"it is a duplicate of {old.id}")
    if all(old.is_turned_down for old in same_subject):
        # Rewording must not bring back what a person turned down. New evidence may.
        for old in same_subject:
            if set(new.evidence) <= set(old.evidence):
                raise _Skipped(f"{old.id} came from the same evidence, and was {old.state}")


def _accept_creation(new: Lesson, rivals: list[Lesson]) -> Verdict:
    if rivals:
        raise _Refused(f"{rivals[0].id} is already about that, and says otherwise: refine it")
    return Verdict(Result.ACCEPTED, "a failure and its fix were both seen", new)


def _accept_refinement(new: Lesson, refines: str, rivals: list[Lesson]) -> Verdict:
    for old in rivals:
        if not refines or old.id == refines:
            refined = new.replace(id=old.id, evidence=[*old.evidence, *new.evidence])
            return Verdict(Result.ACCEPTED, f"it refines {old.id}", refined)
    raise _Refused(f"there is no lesson {refines} on that to refine".replace("  ", " "))  # `refines` may be empty
