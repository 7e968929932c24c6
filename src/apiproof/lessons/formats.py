"""A lesson's content as it is validated, and as an approved file holds it."""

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
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
Texts = Annotated[list[Text], BeforeValidator(lambda it: [it] if isinstance(it, str) else it), Field(max_length=20)]
Id = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9-]{0,80}$")]
Share = Annotated[float, Field(ge=0, le=1)]


class Content(Loose):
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
    def _can_be_applied(self) -> Content:
        if fault := patterns.fault_in(self.check, self.versions):
            raise ValueError(fault)
        return self

    def lesson(self, **more: Any) -> Lesson:
        own = {name: getattr(self, name) for name in Content.model_fields}
        return Lesson(**{"evidence": [], **own, **more})


class _Kept(Content):
    format: Annotated[int, Field(le=FORMAT)] = FORMAT
    key: str = ""
    source: Text = ""
    trust: Share = 1
    successes: list[str] = []
    base: Share | None = None


class _Private(_Kept):
    evidence: list[str] = []
    made: float = 0
    was_shared: bool = False
    state: Literal["", "pending", "dismissed", "retired"] = ""
    receipt: dict[str, str] = {}
    failures: list[str] = []
    validated: float = 0


class _Approved(_Kept):
    digest: str
    approved_by: Text
    approved: datetime
    validated: datetime | None = None


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Undecided(f"is not valid JSON: {error}") from None


def from_json(text: str) -> Lesson:
    found = validated(_Private, parse_json(text))
    return found.lesson(**found.model_dump(exclude={"format"}))


def from_markdown(text: str) -> Lesson:
    """One that was edited after its approval is pending again."""
    found = validated(_Approved, markdown.read(text))
    lesson = found.lesson(**found.model_dump(include={"key", "source", "trust", "successes", "base"}))
    lesson = lesson.replace(made=_seconds(found.approved), validated=_seconds(found.validated or found.approved))
    return (
        lesson.replace(approved_by=found.approved_by, holds=True, was_shared=True)
        if lesson.digest == found.digest
        else lesson.replace(state=PENDING)
    )


def as_markdown(lesson: Lesson, approver: str, now: float) -> str:
    names = ("key", "author", "source", "trust", "successes", "base")
    fields = {"id": lesson.id, **{key: value for key, value in lesson.content().items() if value}}
    fields |= {"digest": lesson.digest, "approved_by": approver, "approved": events.stamp(now)}
    fields |= {name: value for name in names if (value := getattr(lesson, name)) and (name, value) != ("trust", 1)}
    fields |= {"validated": events.stamp(lesson.validated)} if lesson.validated else {}
    body = "This lesson was approved as it stands above. An edit makes it pending until someone approves it again.\n"
    return with_keys(f"---\nformat: {FORMAT}\n---\n{body}", fields)


def _seconds(moment: datetime) -> float:
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
