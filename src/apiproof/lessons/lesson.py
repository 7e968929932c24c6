"""One revision of a lesson: what it says, and how it has fared."""

from __future__ import annotations

import json
import time

from apiproof.support.struct import Struct
from apiproof.support.text import digest, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CANDIDATE, LESSON, RULE, MEMORY = "candidate", "lesson", "rule", "memory"
PENDING, DISMISSED, RETIRED = "pending", "dismissed", "retired"
CONFIDENT, DOUBTFUL, SUCCESSES = 0.9, 0.5, 3
_LEFT_AFTER_30_DAYS = 0.22 / CONFIDENT
CONTENT = ("kind", "trigger", "steps", "exception", "packages", "versions", "paths", "check")


class Lesson(Struct):
    id: str
    kind: str  # LESSON or MEMORY
    trigger: str
    steps: list[str]
    exception: str
    packages: list[str]
    versions: str
    paths: list[str]
    check: dict[str, str]  # a pattern with its examples, a proof's text, a command, or nothing
    evidence: list[str]
    key: str = ""  # of the mistake that it came from
    author: str = ""
    made: float = 0
    source: str = ""  # where it was imported from
    trust: float = 1
    state: str = ""  # PENDING, DISMISSED or RETIRED
    receipt: dict[str, str] | None = None  # the digests of the revision, and of the files that its command names
    successes: list[str] | None = None  # their conversations
    failures: list[str] | None = None
    base: float | None = None  # the confidence when it was last validated; None if it was never measured
    validated: float = 0
    was_shared: bool = False  # it was approved, and so ends when its committed file is removed
    approved_by: str = ""
    holds: bool = False  # whether the receipt or the approval is for these very bytes

    def content(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CONTENT}

    @property
    def digest(self) -> str:
        return digest(json.dumps(self.content(), sort_keys=True))

    @property
    def stage(self) -> str:
        if self.state or (not self.holds and (self.kind != MEMORY or self.check)):
            return self.state or CANDIDATE
        return RULE if len(self.successes or ()) >= SUCCESSES else self.kind

    @property
    def is_in_force(self) -> bool:
        return self.stage in (LESSON, RULE, MEMORY)

    @property
    def has_pattern(self) -> bool:
        return "flag" in self.check

    @property
    def confidence(self) -> float | None:
        days = max(time.time() - self.validated, 0) / 86400
        return None if self.base is None else float(self.base * _LEFT_AFTER_30_DAYS ** (days / 30))

    @property
    def needs_review(self) -> bool:
        return self.stage == RULE and (self.confidence or 0) < DOUBTFUL

    @property
    def may_deny(self) -> bool:
        return self.stage == RULE and bool(self.approved_by) and not self.needs_review

    @property
    def scope(self) -> str:
        named = " ".join([", ".join(self.packages), self.versions]).strip()
        return " in ".join(filter(None, (named, ", ".join(self.paths)))) or "this project"

    @property
    def advice(self) -> str:
        exception = f" Except: {self.exception}" * bool(self.exception)
        return one_line(" ".join(step.rstrip(".") + "." for step in self.steps) + exception, 500)

    @property
    def line(self) -> str:
        where = "the user's preference" if self.kind == MEMORY else f"{self.scope}; {self.trigger.rstrip('.')}"
        return f"- {self.id} ({one_line(where, 200)}): {self.advice}"
