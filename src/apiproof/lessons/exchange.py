"""Lessons as they travel between projects: text, digests and provenance."""

from __future__ import annotations

import json
import time
from collections.abc import Collection
from typing import Annotated, Any

from pydantic import Field

from apiproof.lessons import assessment, formats, judge, words
from apiproof.lessons.formats import FORMAT, Content, Share, Text
from apiproof.lessons.lesson import PENDING, SUCCESSES, Lesson
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct
from apiproof.support.text import digest
from apiproof.support.validation import Loose, validated

DEFAULT_TRUST = 0.5
IMPORTED, DUPLICATE, CONFLICT, REJECTED = "imported", "duplicate", "conflict", "rejected"


class _Entry(Content):
    digest: str
    approved_by: Text = ""
    confidence: Share | None = None
    successes: Annotated[int, Field(ge=0)] = 0


class _Bundle(Loose):
    format: Annotated[int, Field(le=FORMAT)]
    source: Text = ""
    lessons: Annotated[list[dict[str, Any]], Field(max_length=1000)]
    digest: str


class Arrival(Struct):
    id: str
    result: str
    detail: str
    lesson: Lesson | None = None  # to keep, as pending


def why_it_stays(lesson: Lesson) -> str | None:
    if not lesson.approved_by:
        return "it is not approved"
    if lesson.check and not lesson.has_pattern:
        return "it has a script, so it is shared through git alone"
    found = assessment.sensitive(assessment.text_of(_public(lesson)))
    return f"it has {found[0]} in it" if found else None


def bundle(lessons: list[Lesson], source: str) -> dict[str, Any]:
    entries = [
        {
            "id": lesson.id,
            **lesson.content(),
            "digest": lesson.digest,
            "author": lesson.author,
            "approved_by": lesson.approved_by,
            "confidence": lesson.confidence and round(lesson.confidence, 2),
            "successes": len(lesson.successes or ()),
        }
        for lesson in map(_public, lessons)
    ]
    return {"format": FORMAT, "source": source, "lessons": entries, "digest": _digest(source, entries)}


def _public(lesson: Lesson) -> Lesson:
    """Paths and commands are this project's own."""
    return lesson.replace(paths=[], check={} if "prefix" in lesson.check else lesson.check)


def _digest(source: str, entries: list[dict[str, Any]]) -> str:
    return digest(json.dumps([source, entries], sort_keys=True))


def arrivals(text: str, trusts: dict[str, float], known: Collection[Lesson]) -> list[Arrival]:
    """Nothing is run. Raises, and so keeps nothing, if the file is not as it was exported."""
    found = validated(_Bundle, formats.parse_json(text))
    if found.digest != _digest(found.source, found.lessons):
        raise Undecided("does not match its digest, so it was changed after it was exported")
    seen, results = list(known), []
    for entry in (validated(_Entry, fields) for fields in found.lessons):
        results.append(_arrival(entry, found.source or "an export", trusts.get(found.source, DEFAULT_TRUST), seen))
        seen += filter(None, [results[-1].lesson])
    return results


def _arrival(entry: _Entry, source: str, trust: float, known: list[Lesson]) -> Arrival:
    new = entry.lesson(source=source, trust=trust, state=PENDING, made=time.time(), validated=time.time())
    text = assessment.text_of(new)
    if new.digest != entry.digest:
        return Arrival(new.id, REJECTED, "it does not match its digest")
    if (new.check and not new.has_pattern) or words.is_unsafe(text) or assessment.SECRET in assessment.sensitive(text):
        return Arrival(new.id, REJECTED, "it has a script, a secret or an unsafe instruction in it")
    related = [it for it in known if _public(it).digest == new.digest or judge.has_same_subject(it, new)]
    if same := next((it for it in related if judge.is_duplicate(_public(it), new)), None):
        return Arrival(new.id, DUPLICATE, f"of {same.id}")
    if any(lesson.id == new.id for lesson in known):
        new = new.replace(id=f"{new.id[:70]}-{new.digest[:6]}")
    successes = [f"{new.digest[:8]}-{number}" for number in range(min(entry.successes, SUCCESSES))]
    new = new.replace(successes=successes, base=entry.confidence and entry.confidence * trust)
    if related:
        return Arrival(new.id, CONFLICT, f"with {related[0].id}; it is pending", new)
    return Arrival(new.id, IMPORTED, f"pending, with trust {trust:g}", new)
