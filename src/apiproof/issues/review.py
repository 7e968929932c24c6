"""Runs the ready-issue or go-no-go skill headless, and reads its verdict."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from apiproof.claude import headless
from apiproof.issues.issue import Issue
from apiproof.support import files
from apiproof.support.documents import string
from apiproof.support.errors import Undecided
from apiproof.support.scratch import scratch_folder

TURNS = 60
TIMEOUT = 1800  # seconds
_TOOLS = ("Read", "Glob", "Grep", "Bash", "Agent")
_READ_ONLY_RULES = (
    "Read",
    "Glob",
    "Grep",
    "Bash(apiproof about *)",
    "Bash(apiproof check *)",
    "Bash(apiproof issue check *)",
    "Bash(apiproof issue context *)",
    "Bash(apiproof issue list *)",
    "Bash(apiproof issue history *)",
)
_PROVING_RULE = "Bash(apiproof issue *--prove*)"
_VERDICT_LINE = re.compile(r"^[#*\s]*VERDICT[:*\s]+([A-Z_-]+)[*. ]*$", re.MULTILINE)


@dataclass(frozen=True)
class Skill:
    name: str
    passing_verdicts: tuple[str, ...]
    failing_verdicts: tuple[str, ...]

    @property
    def verdicts(self) -> list[str]:
        return [*self.passing_verdicts, *self.failing_verdicts]


READY_ISSUE = Skill(
    name="ready-issue",
    passing_verdicts=("READY", "CORRECTED"),
    failing_verdicts=("BLOCKED", "NOT_READY", "CLOSE", "REGRESSION_LIKELY", "POSSIBLE_REGRESSION"),
)
GO_NO_GO = Skill(name="go-no-go", passing_verdicts=("GO",), failing_verdicts=("NO-GO",))


@dataclass(frozen=True)
class Review:
    verdict: str
    report: str


def run_review(
    skill: Skill, issue: Issue, root: str, flags: Sequence[str], *, may_edit: bool, timeout: float
) -> Review:
    """The model may read, and may change at most the issue's own file. Raises if no valid verdict comes back."""
    with _file_of(issue) as path:
        tools = list(_TOOLS)
        allowed = list(_READ_ONLY_RULES)
        if may_edit:
            tools.append("Edit")
            allowed.append(f"Edit(/{headless.escape_for_rule(path)})")
        prompt = " ".join([f"/apiproof:{skill.name}", headless.quoted(path.removeprefix(f"{root}/")), "--auto", *flags])
        ending = headless.run(
            prompt,
            cwd=root,
            tools=tools,
            allowed=allowed,
            refused=[_PROVING_RULE],
            schema=_answer_schema(skill),
            turns=TURNS,
            timeout=timeout,
        )
    return _read_review(ending, skill)


@contextmanager
def _file_of(issue: Issue) -> Iterator[str]:
    """An issue that came on stdin is put in a temporary file, for the model to read."""
    if issue.path:
        yield issue.path
        return
    with scratch_folder() as folder:
        path = f"{folder}/issue.md"
        files.write(path, issue.text.encode("utf-8", "replace"), durable=False)
        yield path


def _answer_schema(skill: Skill) -> dict[str, object]:
    return {
        "type": "object",
        "properties": {
            "verdict": {"type": "string", "enum": skill.verdicts},
            "report": {"type": "string", "description": "the whole output that the skill asks for"},
        },
        "required": ["verdict"],
    }


def _read_review(ending: headless.Ending, skill: Skill) -> Review:
    """The structured answer is preferred, but a model may give only text."""
    if ending.failure:
        raise Undecided(ending.failure)
    answer = ending.answer or {}
    verdict = string(answer.get("verdict")) or _only_verdict_in(ending.text)
    if verdict not in skill.verdicts:
        if ending.out_of_turns:
            raise Undecided(f"no valid verdict came back in {TURNS} turns")
        raise Undecided("no valid verdict came back")
    if answer:
        return Review(verdict, string(answer.get("report")))
    return Review(verdict, ending.text)


def _only_verdict_in(text: str) -> str:
    """Empty if the text states none, or several that differ."""
    verdicts = set(_VERDICT_LINE.findall(text))
    return verdicts.pop() if len(verdicts) == 1 else ""
