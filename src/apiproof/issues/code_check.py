"""The call check, on the code that an issue proposes."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass

from apiproof.gate.finding import BAD_ARGUMENTS, NO_SUCH_NAME, Finding
from apiproof.gate.judge import judge, packages_in
from apiproof.gate.wording import partly_checked
from apiproof.issues.blocks import Block, blocks_in, is_readable
from apiproof.issues.fragments import completed
from apiproof.issues.issue import Issue
from apiproof.issues.rows import Check, Result, Row
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package, same_version
from apiproof.project.project import Project
from apiproof.source.change import Change
from apiproof.source.code import JSX, PYTHON, TYPESCRIPT, Code
from apiproof.support.budget import UNLIMITED
from apiproof.support.text import one_line

_MOST_BLOCKS = 50
_SUFFIXES = {PYTHON: "py", JSX: "tsx", TYPESCRIPT: "ts"}
_CODE_LENGTH = 60


@dataclass(frozen=True)
class Proposal:
    """A block of code, as if it were a file of the project."""

    path: str
    block: Block
    packages: list[Package]


def proposals_in(issue: Issue, project: Project) -> list[Proposal]:
    """The blocks that propose something, and use a third-party package."""
    blocks = blocks_in(issue)[:_MOST_BLOCKS]
    proposals = []
    for number, block in enumerate(completed(blocks, project), 1):
        file = f"apiproof_issue_block_{number}.{_SUFFIXES.get(block.code.language, block.code.language)}"
        packages = list(packages_in(os.path.join(project.root, file), block.code, project, UNLIMITED))
        if not packages or not block.proposed_lines:
            continue
        folder = _folder_with(packages, project)
        if folder != project.root:
            packages = list(packages_in(os.path.join(folder, file), block.code, project, UNLIMITED))
        proposals.append(Proposal(os.path.join(folder, file), block, packages))
    return proposals


def _folder_with(packages: list[Package], project: Project) -> str:
    """In a monorepo, the root may not have them."""
    for package in packages:
        for _, folder in environments_of(project).locate(package.name, package.ecosystem, project.root):
            return folder
    return project.root


def call_rows(issue: Issue, proposals: list[Proposal], project: Project) -> list[Row]:
    """This may start a type checker, which later issues share, and which `gate.judge.finish` stops."""
    rows = []
    for proposal in proposals:
        if not any(package.installed for package in proposal.packages):
            continue
        code = proposal.block.code
        if not is_readable(code):
            rows.append(Row(Check.CALL, line_of(code, 1), Result.WARN, "this block does not parse, so it is unchecked"))
            continue
        judgement = judge(Change(proposal.path, Code(code.language), code, rewrites=True), project, UNLIMITED)
        for finding in sorted(judgement.findings, key=lambda finding: finding.line):
            if finding.code in (NO_SUCH_NAME, BAD_ARGUMENTS) and finding.line in proposal.block.proposed_lines:
                rows.append(_row(finding, code, issue))
        rows += [Row(Check.CALL, "its code", Result.WARN, partly_checked(gap)) for gap in judgement.gaps]
    return list(dict.fromkeys(rows))


def line_of(code: Code, number: int) -> str:
    return one_line(code.text.split("\n")[number - 1], _CODE_LENGTH)


def _row(finding: Finding, code: Code, issue: Issue) -> Row:
    subject = line_of(code, finding.line)
    if version := _other_version(finding.package, issue):
        return Row(Check.CALL, subject, Result.WARN, f"{finding.message} (the issue may mean {version})")
    return Row(Check.CALL, subject, Result.FAIL, finding.message)


def _other_version(package: Package, issue: Issue) -> str | None:
    """One that the issue wants to move the package to."""
    names = "|".join(map(re.escape, package.names))
    move = rf"(?i)\b(?:upgrad|bump|migrat|updat|mov)\w* .{{0,40}}?\b(?:{names})\b`?"
    for version in re.findall(rf"{move}(?: from \S+)?(?: to | ?[=>@]=?| )v?(\d+(?:\.\d+)*)", issue.text):
        installed = package.version or ""
        if not same_version(version, installed) and not installed.startswith(f"{version}."):
            return str(version)
    return None
