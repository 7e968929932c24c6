"""What the `learn` skill hands over. Its shape is checked here, and its truth in `judge`."""

from __future__ import annotations

import os
import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from apiproof.lessons.formats import Content, Text, Texts
from apiproof.lessons.lesson import LESSON, MEMORY, Lesson
from apiproof.lessons.words import in_order
from apiproof.proofs.proof import read_proof
from apiproof.support.text import digest
from apiproof.support.validation import Loose, validated

CREATE, REFINE, SKIP = "create", "refine", "skip"


def id_for(subject: str, content: str) -> str:
    words = [word for word in dict.fromkeys(in_order(subject)) if word.isascii()]
    return f"{'-'.join(words[:4])[:40].strip('-') or LESSON}-{digest(content)[:4]}"


class Scope(Loose):
    packages: Texts = []
    versions: Text = ""
    paths: Texts = []


def _scope(typed: object) -> object:
    """Text such as "httpx>=0.28", or a list of packages, will do."""
    if not isinstance(typed, str):
        return {"packages": typed} if isinstance(typed, list) else typed
    names, versions = re.findall(r"(?s)^([^<>=!~]*)(.*)", typed)[0]
    return {"packages": [name.strip() for name in names.split(",") if name.strip()], "versions": versions}


class Proposal(Loose):
    decision: Annotated[
        Literal["create", "refine", "memory", "skip"], BeforeValidator(lambda it: str(it).strip().lower())
    ]
    evidence: Annotated[list[Text], Field(max_length=200)] = []
    trigger: Text = ""
    scope: Annotated[Scope, BeforeValidator(_scope)] = Scope()
    steps: Texts = []
    verification: dict[str, Any] | Text = ""
    exception: Text = ""
    lesson: Text = ""  # the one to refine

    def as_lesson(self, root: str) -> Lesson:
        """A proof's text is copied in, so that the lesson's digest is over its bytes."""
        fields = {
            **self.scope.model_dump(),
            **self.model_dump(include={"trigger", "exception"}),
            "id": id_for(" ".join([*self.scope.packages[:1], self.trigger]), self.model_dump_json()),
            "kind": MEMORY if self.decision == MEMORY else LESSON,
            "steps": [step for step in self.steps if step],
            "check": self._check(root),
        }
        return validated(Content, fields).lesson(evidence=list(dict.fromkeys(self.evidence)))

    def _check(self, root: str) -> dict[str, Any]:
        if isinstance(self.verification, str):
            return {"command": self.verification} if self.verification and self.decision != MEMORY else {}
        check = {key: value for key, value in self.verification.items() if value}
        if isinstance(check.get("pattern"), dict):
            check |= {"prefix" if key == "command" else key: it for key, it in check.pop("pattern").items() if it}
        if isinstance(path := check.get("proof"), str):
            proof = read_proof(path if os.path.exists(path) else os.path.join(root, path), root, ())
            check |= {"proof": proof.text, "suffix": proof.suffix}
        return check
