"""Runs ready-issue or go-no-go headless, and reads the verdict."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Sequence

from apiproof.claude import headless
from apiproof.issues.issue import Issue
from apiproof.support import files
from apiproof.support.documents import string
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

TURNS = 60
TIMEOUT = 1800
_READS = ["Read", "Glob", "Grep", "Bash(apiproof about *)", "Bash(apiproof check *)"]
_READS += [f"Bash(apiproof issue {name} *)" for name in ("check", "context", "list", "history")]


class Skill(Struct):
    name: str
    good: tuple[str, ...]
    others: tuple[str, ...]


READY_ISSUE = Skill(
    "ready-issue", ("READY", "CORRECTED"), ("BLOCKED", "NOT_READY", "CLOSE", "REGRESSION_LIKELY", "POSSIBLE_REGRESSION")
)
GO_NO_GO = Skill("go-no-go", ("GO",), ("NO-GO",))


class Review(Struct):
    verdict: str
    report: str


def review(skill: Skill, issue: Issue, root: str, flags: Sequence[str], *, may_edit: bool, timeout: float) -> Review:
    """The model may read, and change at most the issue's own file. Raises if no valid verdict comes back."""
    verdicts = [*skill.good, *skill.others]
    schema: dict[str, object] = {
        "type": "object",
        "properties": {
            "verdict": {"type": "string", "enum": verdicts},
            "report": {"type": "string", "description": "the whole output that the skill asks for"},
        },
        "required": ["verdict"],
    }
    with tempfile.TemporaryDirectory(prefix="apiproof-") as scratch:
        path = issue.path or f"{scratch}/issue.md"
        if issue.path is None:
            files.write(path, issue.text.encode("utf-8", "replace"), durable=False)
        rule = f"Edit(/{headless.in_rule(path)})"
        ending = headless.run(
            " ".join([f"/apiproof:{skill.name}", headless.quoted(path.removeprefix(f"{root}/")), "--auto", *flags]),
            cwd=root,
            tools=["Read", "Glob", "Grep", "Bash", "Agent", *["Edit"] * may_edit],
            allowed=[*_READS, *[rule] * may_edit],
            refused=["Bash(apiproof issue *--prove*)"],
            schema=schema,
            turns=TURNS,
            timeout=timeout,
        )
    if ending.failure:
        raise Undecided(ending.failure)
    answer = ending.answer or {}
    stated = set(re.findall(r"^[#*\s]*VERDICT[:*\s]+([A-Z_-]+)[*. ]*$", ending.text, re.MULTILINE))
    verdict = string(answer.get("verdict")) or (stated.pop() if len(stated) == 1 else "")
    if verdict not in verdicts:
        raise Undecided(f"no valid verdict came back{f' in {TURNS} turns' if ending.out_of_turns else ''}")
    return Review(verdict, string(answer.get("report")) if answer else ending.text)
