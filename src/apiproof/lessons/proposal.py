"""What the `learn` skill hands over. Its shape is checked here; `judge` checks whether the log bears it out."""

from __future__ import annotations

import os
import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from apiproof.lessons import words
from apiproof.lessons.formats import Content, Text, Texts
from apiproof.lessons.lesson import LESSON, MEMORY, Lesson
from apiproof.proofs.proof import read_proof
from apiproof.support.text import digest
from apiproof.support.validation import Loose, validated

CREATE = "create"
SKIP = "skip"
_MOST_ID_WORDS = 4
_LONGEST_ID_STEM = 40
_NAMES_THEN_VERSIONS = r"(?s)^([^<>=!~]*)(.*)"


def id_for(subject: str, content: str) -> str:
    """The subject's first words, to be readable, then a little of the content's digest, to be unique."""
    ascii_words = [word for word in dict.fromkeys(words.in_order(subject)) if word.isascii()]
    stem = "-".join(ascii_words[:_MOST_ID_WORDS])[:_LONGEST_ID_STEM].strip("-")
    return f"{stem or LESSON}-{digest(content)[:4]}"


class Scope(Loose):
    packages: Texts = []
    versions: Text = ""
    paths: Texts = []


def _expand_scope(scope: object) -> object:
    """A scope may also be given as a list of packages, or as text such as "httpx>=0.28"."""
    if isinstance(scope, list):
        return {"packages": scope}
    if isinstance(scope, str):
        names, versions = re.findall(_NAMES_THEN_VERSIONS, scope)[0]
        return {"packages": [name.strip() for name in names.split(",") if name.strip()], "versions": versions}
    return scope


def _lower_case(value: object) -> str:
    return str(value).strip().lower()


class Proposal(Loose):
    decision: Annotated[Literal["create", "refine", "memory", "skip"], BeforeValidator(_lower_case)]
    evidence: Annotated[list[Text], Field(max_length=200)] = []
    trigger: Text = ""
    scope: Annotated[Scope, BeforeValidator(_expand_scope)] = Scope()
    steps: Texts = []
    verification: dict[str, Any] | Text = ""
    exception: Text = ""
    lesson: Text = ""  # the id of the one to refine

    def as_lesson(self, root: str) -> Lesson:
        subject = " ".join([*self.scope.packages[:1], self.trigger])
        fields = {
            **self.scope.model_dump(),
            "trigger": self.trigger,
            "exception": self.exception,
            "id": id_for(subject, self.model_dump_json()),
            "kind": MEMORY if self.decision == MEMORY else LESSON,
            "steps": [step for step in self.steps if step],
            "check": self._check(root),
        }
        return validated(Content, fields).lesson(evidence=list(dict.fromkeys(self.evidence)))

    def _check(self, root: str) -> dict[str, Any]:
        if isinstance(self.verification, dict):
            return _check_from(self.verification, root)
        if self.verification and self.decision != MEMORY:
            return {"command": self.verification}
        return {}


def _check_from(verification: dict[str, Any], root: str) -> dict[str, Any]:
    check = {name: value for name, value in verification.items() if value}
    if isinstance(check.get("pattern"), dict):
        # A pattern may be nested. There, "command" means a prefix to match and not something to run.
        for name, value in check.pop("pattern").items():
            if value:
                check["prefix" if name == "command" else name] = value
    path = check.get("proof")
    if isinstance(path, str):
        # The proof's text is copied in, so that the lesson's digest covers it.
        if not os.path.exists(path):
            path = os.path.join(root, path)
        proof = read_proof(path, root, ())
        check["proof"] = proof.text
        check["suffix"] = proof.suffix
    return check
