"""Exports lessons for another project and imports them there, as text with digests and a named source."""

from __future__ import annotations

import json
import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import Enum
from typing import Annotated, Any

from pydantic import Field

from apiproof.lessons import assessment, formats, scripts, words
from apiproof.lessons.formats import FORMAT, Content, Fraction, Script, Text
from apiproof.lessons.lesson import PENDING, SUCCESSES_FOR_RULE, Lesson
from apiproof.lessons.similarity import have_same_subject, is_duplicate
from apiproof.project.project import Project
from apiproof.support.errors import Undecided
from apiproof.support.text import digest
from apiproof.support.validation import Loose, validated

DEFAULT_TRUST = 0.5
_LONGEST_ID_STEM = 70  # leaves room in an id for the suffix that makes it unique
_ABOUT_SCRIPT = {True: "its script matches its digest", None: "its script was not checked: that commit is not here"}


class _Entry(Content):
    digest: str
    approved_by: Text = ""
    confidence: Fraction | None = None
    successes: Annotated[int, Field(ge=0)] = 0
    script: Script | None = None


class _Bundle(Loose):
    format: Annotated[int, Field(le=FORMAT)]
    source: Text = ""
    lessons: Annotated[list[dict[str, Any]], Field(max_length=1000)]  # as they are in the file, for the digest
    digest: str


class Result(Enum):
    IMPORTED = "imported"
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"
    REJECTED = "rejected"


@dataclass(frozen=True)
class Arrival:
    """What becomes of one lesson in an imported file."""

    id: str
    result: Result
    detail: str
    lesson: Lesson | None = None  # the one to save, as pending


def with_script_reference(lesson: Lesson, project: Project) -> Lesson:
    if lesson.has_script and lesson.approved_by:
        return lesson.replace(script=scripts.reference_to(lesson, project))
    return lesson


def export_obstacle(lesson: Lesson) -> str | None:
    if not lesson.approved_by:
        return "it is not approved"
    if lesson.has_script and not lesson.script:
        return "a script is shared through git alone, and this one is not a file that is committed as it is now"
    if details := assessment.sensitive_details(assessment.text_of(_portable(lesson))):
        return f"it has {details[0]} in it"
    return None


def bundle(lessons: list[Lesson], source: str) -> dict[str, Any]:
    entries = [_as_entry(_portable(lesson)) for lesson in lessons]
    return {"format": FORMAT, "source": source, "lessons": entries, "digest": _bundle_digest(source, entries)}


def _portable(lesson: Lesson) -> Lesson:
    """Without its paths, or a pattern about a command, which only make sense in this project; and without a script."""
    if "prefix" in lesson.check or lesson.has_script:
        return lesson.replace(paths=[], check={})
    return lesson.replace(paths=[])


def _as_entry(lesson: Lesson) -> dict[str, Any]:
    entry = {
        "id": lesson.id,
        **lesson.content(),
        "digest": lesson.digest,
        "author": lesson.author,
        "approved_by": lesson.approved_by,
        "confidence": lesson.rounded_confidence,
        "successes": lesson.success_count,
    }
    if lesson.script:
        entry["script"] = lesson.script
    return entry


def _bundle_digest(source: str, entries: list[dict[str, Any]]) -> str:
    return digest(json.dumps([source, entries], sort_keys=True))


def arrivals(text: str, project: Project, known: Collection[Lesson]) -> list[Arrival]:
    """Judges each lesson in an exported file. It runs and saves nothing, and raises if the file was changed."""
    exported = validated(_Bundle, formats.parse_json(text))
    if exported.digest != _bundle_digest(exported.source, exported.lessons):
        raise Undecided("does not match its digest, so it was changed after it was exported")
    trust = dict(project.config.lesson_trust).get(exported.source, DEFAULT_TRUST)
    known_so_far = list(known)
    judged = []
    for fields in exported.lessons:
        entry = validated(_Entry, fields)
        arrival = _judge_entry(entry, exported.source or "an export", trust, known_so_far)
        if entry.script and arrival.result is not Result.REJECTED:
            arrival = _with_script_checked(arrival, entry.script, project)
        judged.append(arrival)
        if arrival.lesson:
            known_so_far.append(arrival.lesson)
    return judged


def _with_script_checked(arrival: Arrival, script: Script, project: Project) -> Arrival:
    is_match = scripts.matches(script.model_dump(), project)
    if is_match is False:
        return Arrival(arrival.id, Result.REJECTED, f"its script does not match its digest in {script.commit[:12]}")
    return replace(arrival, detail=f"{arrival.detail}; {_ABOUT_SCRIPT[is_match]}")


def _judge_entry(entry: _Entry, source: str, trust: float, known: list[Lesson]) -> Arrival:
    new = _as_pending(entry, source, trust)
    if new.digest != entry.digest:
        return Arrival(new.id, Result.REJECTED, "it does not match its digest")
    text = assessment.text_of(new)
    if new.has_script or words.is_unsafe(text) or assessment.has_secret(text):
        return Arrival(new.id, Result.REJECTED, "it has a script, a secret or an unsafe instruction in it")
    related = [old for old in known if _portable(old).digest == new.digest or have_same_subject(old, new)]
    for old in related:
        if is_duplicate(_portable(old), new):
            return Arrival(new.id, Result.DUPLICATE, f"of {old.id}")
    if any(old.id == new.id for old in known):
        new = new.replace(id=f"{new.id[:_LONGEST_ID_STEM]}-{new.digest[:6]}")
    if related:
        return Arrival(new.id, Result.CONFLICT, f"with {related[0].id}; it is pending", new)
    return Arrival(new.id, Result.IMPORTED, f"pending, with trust {trust:g}", new)


def _as_pending(entry: _Entry, source: str, trust: float) -> Lesson:
    now = time.time()
    lesson = entry.lesson(source=source, trust=trust, state=PENDING, made=now, validated=now)
    # An export only counts its successes, so their conversations get made-up names.
    successes = [f"{lesson.digest[:8]}-{number}" for number in range(min(entry.successes, SUCCESSES_FOR_RULE))]
    base = None if entry.confidence is None else entry.confidence * trust
    script = entry.script.model_dump() if entry.script else None
    return lesson.replace(successes=successes, base=base, script=script)
