"""Whether two lessons are about the same thing, and whether they say the same about it."""

from __future__ import annotations

from apiproof.lessons import words
from apiproof.lessons.lesson import Lesson
from apiproof.packages.package import canonical

_SAME_TRIGGER = 0.7  # the share of two triggers' keywords that both must have


def have_same_subject(one: Lesson, other: Lesson) -> bool:
    """They share a package, and are about the same mistake, pattern or trigger."""
    if one.kind != other.kind or _package_names(one).isdisjoint(_package_names(other)):
        return False
    if one.key and one.key == other.key:
        return True
    if one.has_pattern and _have_same_pattern(one, other):
        return True
    if one.has_pattern and other.has_pattern:
        return False  # different patterns are different subjects, however alike the triggers sound
    return _have_same_trigger(one, other)


def is_duplicate(old: Lesson, new: Lesson) -> bool:
    """Whether the new lesson adds nothing. Only its steps matter if the old one is pending or was turned down."""
    if not words.say_the_same(" ".join(old.steps), " ".join(new.steps)):
        return False
    if old.state:
        return True
    # A candidate whose check did not hold may be proposed again with a better one.
    has_same_check = old.check == new.check or (old.holds and _have_same_pattern(old, new))
    return has_same_check and _have_same_scope(old, new)


def _package_names(lesson: Lesson) -> set[str]:
    return {canonical(name) for name in lesson.packages}


def _have_same_pattern(one: Lesson, other: Lesson) -> bool:
    """The examples may differ. Two lessons with no pattern have the same one."""
    return all(one.check.get(part) == other.check.get(part) for part in ("name", "keyword", "prefix"))


def _have_same_trigger(one: Lesson, other: Lesson) -> bool:
    package_words = words.distinctive_words(" ".join(one.packages))
    first = words.distinctive_words(one.trigger) - package_words
    second = words.distinctive_words(other.trigger) - package_words
    return bool(first) and len(first & second) >= _SAME_TRIGGER * len(first | second)


def _have_same_scope(one: Lesson, other: Lesson) -> bool:
    return (
        one.versions == other.versions
        and one.paths == other.paths
        and words.in_order(one.exception) == words.in_order(other.exception)
    )
