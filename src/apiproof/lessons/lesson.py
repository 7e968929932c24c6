"""One revision of a lesson: what it says, and how well it has worked."""

from __future__ import annotations

import json
import time

from apiproof.support.struct import Struct
from apiproof.support.text import digest, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Stages. LESSON and MEMORY are also the two kinds.
CANDIDATE = "candidate"
LESSON = "lesson"
RULE = "rule"
MEMORY = "memory"
# States, which keep a lesson out of use whatever its stage would be.
PENDING = "pending"
DISMISSED = "dismissed"
RETIRED = "retired"

SUCCESSES_FOR_RULE = 3
FULL_CONFIDENCE = 0.9
_REVIEW_BELOW = 0.5
_DECAY_DAYS = 30
_LEFT_AFTER_DECAY = 0.22 / FULL_CONFIDENCE
_SECONDS_A_DAY = 86400

REVISION_IN_RECEIPT = ""  # a receipt's key for the lesson's own digest; no file can have this name
_CONTENT = ("kind", "trigger", "steps", "exception", "packages", "versions", "paths", "check")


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
    evidence: list[str]  # ids of events
    key: str = ""  # of the mistake that it was learned from
    author: str = ""
    made: float = 0
    source: str = ""  # where it was imported from
    trust: float = 1  # in that source
    state: str = ""  # PENDING, DISMISSED or RETIRED
    receipt: dict[str, str] | None = None  # digests of the revision and its command's files, when its check passed
    successes: list[str] | None = None  # the conversations in which it helped
    failures: list[str] | None = None  # and those in which it failed
    base: float | None = None  # the confidence when it was last validated; None if it was never measured
    validated: float = 0
    was_shared: bool = False  # it was approved, so it is retired when its committed file is removed
    failed_in_pilot: float = 0  # when, if that was after its last approval
    script: dict[str, str] | None = None  # where the script of an imported lesson is committed
    # The rest is worked out on reading, and never saved in the private copy.
    approved_by: str = ""
    approved_file: str = ""  # from the project's root
    is_pilot: bool = False  # it was approved as a rule that only warns
    has_outgrown_approval: bool = False  # it is a rule here, and only a lesson in its committed file
    holds: bool = False  # whether the receipt or the approval is for exactly this content

    def content(self) -> dict[str, Any]:
        """What it says. A change to any of this makes a new revision."""
        return {name: getattr(self, name) for name in _CONTENT}

    @property
    def digest(self) -> str:
        return digest(json.dumps(self.content(), sort_keys=True))

    def approval_digest(self, *, is_pilot: bool) -> str:
        """A pilot has its own, so neither an edit nor an earlier release can make a full approval of it."""
        return digest(f"pilot {self.digest}") if is_pilot else self.digest

    @property
    def stage(self) -> str:
        if self.state:
            return self.state
        needs_verifying = self.kind != MEMORY or bool(self.check)
        if needs_verifying and not self.holds:
            return CANDIDATE
        if self.is_pilot or self.has_earned_rule:
            return RULE
        return self.kind

    @property
    def success_count(self) -> int:
        return len(self.successes or ())

    @property
    def has_earned_rule(self) -> bool:
        return self.success_count >= SUCCESSES_FOR_RULE

    @property
    def is_in_force(self) -> bool:
        return self.stage in (LESSON, RULE, MEMORY)

    @property
    def is_turned_down(self) -> bool:
        return self.state in (DISMISSED, RETIRED)

    @property
    def has_pattern(self) -> bool:
        return "flag" in self.check

    @property
    def has_script(self) -> bool:
        """Whether its check is code to run: a proof or a command."""
        return bool(self.check) and not self.has_pattern

    @property
    def confidence(self) -> float | None:
        """It decays from the last validation. None if it was never measured."""
        if self.base is None:
            return None
        days = max(time.time() - self.validated, 0) / _SECONDS_A_DAY
        return float(self.base * _LEFT_AFTER_DECAY ** (days / _DECAY_DAYS))

    @property
    def rounded_confidence(self) -> float | None:
        confidence = self.confidence
        return None if confidence is None else round(confidence, 2)

    @property
    def needs_review(self) -> bool:
        if self.is_pilot and self.failed_in_pilot:
            return True
        if self.is_pilot and self.confidence is None:
            return False  # nothing has been measured yet
        return self.stage == RULE and (self.confidence or 0) < _REVIEW_BELOW

    @property
    def may_deny(self) -> bool:
        return self.stage == RULE and bool(self.approved_by) and not self.is_pilot and not self.needs_review

    @property
    def scope(self) -> str:
        packages = f"{', '.join(self.packages)} {self.versions}".strip()
        paths = ", ".join(self.paths)
        if packages and paths:
            return f"{packages} in {paths}"
        return packages or paths or "this project"

    @property
    def advice(self) -> str:
        advice = " ".join(step.rstrip(".") + "." for step in self.steps)
        if self.exception:
            advice += f" Except: {self.exception}"
        return one_line(advice, limit=500)

    @property
    def line(self) -> str:
        """The lesson as the agent is shown it: one item of a list."""
        when = "the user's preference" if self.kind == MEMORY else f"{self.scope}; {self.trigger.rstrip('.')}"
        return f"- {self.id} ({one_line(when, limit=200)}): {self.advice}"
