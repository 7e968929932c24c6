"""`Verified shape:` comments, and which of them cite a record that no longer bears them out."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum

from apiproof.audit.freshness import AuditedRecord, Freshness
from apiproof.packages.scan import source_files
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.source.code import read_code
from apiproof.support.errors import Undecided

_MARKER = "Verified shape:"
_COMMENT = re.compile(rf"(?:#|//|\*)[ \t]{{0,8}}{_MARKER}[\s`'\"]*(.{{1,400}}?\.md)\b")


class RecordProblem(Enum):
    NEWLY_STALE = "newly stale"
    STALE = "stale"
    REFUTED = "refuted"
    UNREADABLE = "unreadable"
    GONE = "gone"


_PROBLEM_BY_FRESHNESS = {
    Freshness.NEWLY_STALE: RecordProblem.NEWLY_STALE,
    Freshness.ALREADY_STALE: RecordProblem.STALE,
    Freshness.REFUTED: RecordProblem.REFUTED,
}


@dataclass(frozen=True)
class Comment:
    file: str
    line: int
    record_path: str  # as the comment spells it


@dataclass(frozen=True)
class OutdatedComment:
    comment: Comment
    problem: RecordProblem


def find_comments(project: Project, on_unreadable: Callable[[str], None]) -> list[Comment]:
    comments = []
    for path in source_files(project, []):
        try:
            code = read_code(path)
        except Undecided as error:
            on_unreadable(f"{project.relative(path)} {error}")
            continue
        if code and _MARKER in code.text:
            comments += _comments_in(code.text, project.relative(path))
    return comments


def _comments_in(text: str, file: str) -> list[Comment]:
    comments = []
    for number, line in enumerate(text.split("\n"), start=1):
        for record_path in _COMMENT.findall(line):
            comments.append(Comment(file, number, record_path))
    return comments


def outdated_comments(
    comments: Sequence[Comment], records: Sequence[AuditedRecord], project: Project
) -> list[OutdatedComment]:
    freshness_by_file = {audited.record.file: audited.freshness for audited in records}
    outdated = []
    for comment in comments:
        file = os.path.basename(comment.record_path)
        if file in freshness_by_file:
            problem = _PROBLEM_BY_FRESHNESS.get(freshness_by_file[file])
        elif registry_of(project).has_file(file):
            problem = RecordProblem.UNREADABLE
        else:
            problem = RecordProblem.GONE
        if problem is not None:
            outdated.append(OutdatedComment(comment, problem))
    return outdated
