"""What an issue takes for granted, and the installed packages or the records contradict."""

from __future__ import annotations

from apiproof.issues.code_check import call_rows, proposals_in
from apiproof.issues.false_claims import FalseClaims
from apiproof.issues.issue import Issue
from apiproof.issues.rows import Row
from apiproof.project.project import Project


def premise_rows(issue: Issue, project: Project) -> list[Row]:
    proposals = proposals_in(issue, project)
    return call_rows(issue, proposals, project) + project.part(FalseClaims).rows(issue, proposals)
