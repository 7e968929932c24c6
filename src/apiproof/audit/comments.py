"""`Verified shape:` comments, and which of them cite a record that no longer bears them out."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence

from apiproof.audit.freshness import ALREADY_STALE, NEWLY_STALE, Standing
from apiproof.packages.scan import source_files
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import REFUTED, STALE
from apiproof.source.code import read_code
from apiproof.support.errors import Undecided
from apiproof.support.struct import Struct

GONE, UNREADABLE = "gone", "unreadable"
_MARK = "Verified shape:"
_COMMENT = re.compile(rf"(?:#|//|\*)[ \t]{{0,8}}{_MARK}[\s`'\"]*(.{{1,400}}?\.md)\b")
_PROBLEMS = {NEWLY_STALE: NEWLY_STALE, ALREADY_STALE: STALE, REFUTED: REFUTED}


class Comment(Struct):
    file: str
    line: int
    record: str  # the path, as it is written
    problem: str | None = None


def comments_in(project: Project, skipped: Callable[[str], None]) -> list[Comment]:
    found = []
    for path in source_files(project, []):
        try:
            code = read_code(path)
        except Undecided as error:
            skipped(f"{project.relative(path)} {error}")
            continue
        for number, line in enumerate(code.text.split("\n") if code and _MARK in code.text else (), 1):
            found += [Comment(project.relative(path), number, cited) for cited in _COMMENT.findall(line)]
    return found


def unfounded(comments: Sequence[Comment], standings: Sequence[Standing], project: Project) -> list[Comment]:
    problems = {standing.record.file: _PROBLEMS.get(standing.group) for standing in standings}

    def judged(comment: Comment) -> Comment:
        file = os.path.basename(comment.record)
        return comment.replace(problem=problems.get(file, UNREADABLE if registry_of(project).has_file(file) else GONE))

    return [comment for comment in map(judged, comments) if comment.problem]
