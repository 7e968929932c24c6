"""The hook's judgement of many files: each as a whole, or what a diff adds to it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from apiproof.gate.finding import Finding
from apiproof.gate.judge import judge
from apiproof.git import diff
from apiproof.packages import scan
from apiproof.packages.scan import Skipped
from apiproof.project.project import Project
from apiproof.source.change import Change, change_between
from apiproof.source.code import FILE_LIMIT, Code, may_be_code
from apiproof.support import files
from apiproof.support.budget import UNLIMITED
from apiproof.support.errors import NotOurs, Undecided

_SUBMODULE = NotOurs("is a repository of its own")


def in_files(project: Project, paths: Sequence[str], skipped: Skipped) -> list[Finding]:
    named = list(map(os.path.realpath, paths))
    found, others = [], set()
    for path, code in scan.codes(project, paths, skipped):
        top = project.of(path).top
        if top != project.top and not any(files.is_within(each, top) for each in named):
            others.add(top)
        else:
            found += _judged(Change(path, Code(code.language), code, rewrites=True), project)
    for top in sorted(others):
        skipped(project.relative(top), _SUBMODULE)
    return found


def in_diff(project: Project, paths: Sequence[str], since: str | None, staged: bool, skipped: Skipped) -> list[Finding]:
    return [finding for it in _changes(project, paths, since, staged, skipped) for finding in _judged(it, project)]


def _changes(
    project: Project, paths: Sequence[str], since: str | None, staged: bool, skipped: Skipped
) -> Iterator[Change]:
    top, scope = project.top, [os.path.realpath(path) for path in paths] or scan.scope(project)

    def is_wanted(name: str) -> bool:
        return any(files.is_within(f"{top}/{name}", folder) for folder in scope)

    def skip(name: str, cause: Undecided) -> None:
        if is_wanted(name):
            skipped(project.relative(f"{top}/{name}"), cause)

    base = diff.base_of(top, since)
    names, submodules = diff.changed_since(top, base, staged=staged)
    for path in paths:
        if not os.path.lexists(path) and os.path.realpath(path).removeprefix(f"{top}/") not in names:
            raise Undecided(f"{path} does not exist")
    for name in submodules:
        skip(name, _SUBMODULE)
    names = [name for name in names if may_be_code(name) and scan.is_source(project, f"{top}/{name}", top)]
    after = diff.at(top, diff.INDEX, names) if staged else diff.on_disk(top, names, skip)
    parents = [base, *([] if since else diff.being_merged(top))]
    for edit in diff.edits([diff.at(top, parent, names) for parent in parents], after):
        try:
            if is_wanted(edit.path) and (
                change := change_between(f"{top}/{edit.path}", edit.before, edit.after, FILE_LIMIT)
            ):
                yield change
        except Undecided as error:
            skip(edit.path, error)


def _judged(change: Change, outer: Project) -> list[Finding]:
    project = outer.of(change.path)
    project.require_config()
    is_ours = outer.is_own_code(change.path) and project.is_own_code(change.path)
    return judge(change, project, UNLIMITED).findings if is_ours else []
