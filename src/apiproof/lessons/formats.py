"""Validates a lesson's files, private and approved, and writes the approved one."""

from __future__ import annotations

import json
from datetime import datetime, timezone
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from apiproof.lessons import events, patterns
from apiproof.lessons.lesson import PENDING, Lesson
from apiproof.support import markdown
from apiproof.support.errors import Undecided
from apiproof.support.markdown_edit import with_keys
from apiproof.support.validation import Loose, validated

FORMAT = 1
_APPROVED_BODY = (
    "This lesson was approved as it stands above. An edit makes it pending until someone approves it again."
)


def _text_as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
Texts = Annotated[list[Text], BeforeValidator(_text_as_list), Field(max_length=20)]
Id = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9-]{0,80}$")]
Fraction = Annotated[float, Field(ge=0, le=1)]


class Content(Loose):
    """What a lesson has wherever it comes from: a proposal, a file or an export."""

    id: Id
    kind: Literal["lesson", "memory"] = "lesson"
    trigger: Text = ""
    steps: Texts
    exception: Text = ""
    packages: Texts = []
    versions: Text = ""
    paths: Texts = []
    check: dict[str, str] = {}
    author: Text = ""

    @model_validator(mode="after")
    def _require_usable_check(self) -> Content:
        if fault := patterns.problem_in(self.check, self.versions):
            raise ValueError(fault)
        return self

    def lesson(self, **other_fields: Any) -> Lesson:
        content = {name: getattr(self, name) for name in Content.model_fields}
        return Lesson(**{"evidence": [], **content, **other_fields})


class Script(Loose):
    """A reference to a committed script."""

    repository: Text
    commit: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{40}([0-9a-f]{24})?$")]
    path: Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f]{1,500}$")]
    digest: Annotated[str, StringConstraints(pattern=r"^sha256:[0-9a-f]{64}$")]
    runtime: Text


class _File(Content):
    format: Annotated[int, Field(le=FORMAT)] = FORMAT
    key: str = ""
    source: Text = ""
    trust: Fraction = 1
    successes: list[str] = []
    base: Fraction | None = None
    script: Script | None = None


class _PrivateFile(_File):
    evidence: list[str] = []
    made: float = 0
    was_shared: bool = False
    state: Literal["", "pending", "dismissed", "retired"] = ""
    receipt: dict[str, str] = {}
    failures: list[str] = []
    validated: float = 0
    failed_in_pilot: float = 0


class _ApprovedFile(_File):
    digest: str
    approved_by: Text
    approved: datetime
    pilot: bool = False
    validated: datetime | None = None


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Undecided(f"is not valid JSON: {error}") from None


def from_json(text: str) -> Lesson:
    file = validated(_PrivateFile, parse_json(text))
    return file.lesson(**file.model_dump(exclude={"format"}))


def from_markdown(text: str) -> Lesson:
    """A lesson that was edited after its approval is pending again."""
    file = validated(_ApprovedFile, markdown.read(text))
    lesson = file.lesson(
        made=_timestamp(file.approved),
        validated=_timestamp(file.validated or file.approved),
        **file.model_dump(include={"key", "source", "trust", "successes", "base", "script"}),
    )
    if lesson.approval_digest(is_pilot=file.pilot) != file.digest:
        return lesson.replace(state=PENDING)
    return lesson.replace(approved_by=file.approved_by, is_pilot=file.pilot, holds=True, was_shared=True)


def as_markdown(lesson: Lesson, approver: str, now: float, *, is_pilot: bool) -> str:
    history = {
        "key": lesson.key,
        "author": lesson.author,
        "source": lesson.source,
        "trust": lesson.trust,
        "successes": lesson.successes,
        "base": lesson.base,
        "script": lesson.script,
    }
    if lesson.trust == 1:  # the default
        del history["trust"]
    if lesson.validated:
        history["validated"] = events.stamp(lesson.validated)
    fields = {
        "id": lesson.id,
        **_without_empty(lesson.content()),
        "digest": lesson.approval_digest(is_pilot=is_pilot),
        "approved_by": approver,
        "approved": events.stamp(now),
        **_without_empty({"pilot": is_pilot, **history}),
    }
    return with_keys(f"---\nformat: {FORMAT}\n---\n{_APPROVED_BODY}\n", fields)


def _without_empty(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _timestamp(moment: datetime) -> float:
    """A time with no zone is taken as UTC."""
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
