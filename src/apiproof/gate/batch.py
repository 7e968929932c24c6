"""Judges many files as the hook would: each as a whole, or only what a diff adds to it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

from apiproof.gate import judge
from apiproof.gate.finding import Finding, Gap
from apiproof.git import diff
from apiproof.git.command import Repository
from apiproof.packages import scan
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package
from apiproof.packages.protocol import Environment
from apiproof.packages.scan import Skipped
from apiproof.project.project import Project
from apiproof.source.change import Change, change_between
from apiproof.source.code import FILE_LIMIT, Code, may_be_code
from apiproof.support import files, progress
from apiproof.support.budget import UNLIMITED
from apiproof.support.errors import NotOurs, Undecided

_OTHER_REPOSITORY = NotOurs("is a repository of its own")


@dataclass(frozen=True)
class Result:
    findings: list[Finding]
    deprecations: list[Finding]
    gaps: list[Gap]  # each cause once
    not_installed: dict[Package, Environment]  # imported packages whose calls could not be checked, and where


def judge_files(project: Project, paths: Sequence[str], skipped: Skipped, *, deprecations: bool = False) -> Result:
    """A repository inside the project is left out, unless one of the paths leads into it."""
    named_paths = [os.path.realpath(path) for path in paths]
    sources = scan.source_files(project, paths)
    changes = []
    other_repositories = set()
    for path, code in scan.read_sources(project, progress.over_files(sources, "Reading files"), skipped):
        top = project.of(path).top
        if top == project.top or any(files.is_within(named, top) for named in named_paths):
            changes.append(Change(path, Code(code.language), code, rewrites=True))
        else:
            other_repositories.add(top)
    for top in sorted(other_repositories):
        skipped(project.relative(top), _OTHER_REPOSITORY)
    with scan.references_cache(project):
        return _judge_all(changes, project, deprecations, all_sources=None if paths else sources)


def judge_diff(
    project: Project,
    paths: Sequence[str],
    skipped: Skipped,
    *,
    since: str | None,
    staged: bool,
    until: str | None = None,
    deprecations: bool = False,
) -> Result:
    """The diff ends at the commit `until`, else in the index if `staged`, else on disk."""
    scope = _Scope(project, paths, skipped)
    changes = []
    for edit in _edits(project, scope, since=since, until=until, staged=staged):
        if not scope.includes(edit.path):
            continue
        try:
            change = change_between(f"{project.top}/{edit.path}", list(edit.before), edit.after, FILE_LIMIT)
        except Undecided as error:
            scope.skip(edit.path, error)
            continue
        if change:
            changes.append(change)
    return _judge_all(changes, project, deprecations, all_sources=None)


class _Scope:
    """The part of a diff that was asked about. Its methods take names as git gives them, from the checkout's top."""

    def __init__(self, project: Project, paths: Sequence[str], skipped: Skipped) -> None:
        self._project = project
        self._paths = paths
        self._real_paths = [os.path.realpath(path) for path in paths] or scan.scope(project)
        self._skipped = skipped

    def includes(self, name: str) -> bool:
        return any(files.is_within(f"{self._project.top}/{name}", path) for path in self._real_paths)

    def skip(self, name: str, cause: Undecided) -> None:
        if self.includes(name):
            self._skipped(self._project.relative(f"{self._project.top}/{name}"), cause)

    def require_paths(self, changed_names: list[str]) -> None:
        """A mistyped path must not pass for a clean one. A file that the diff deletes may be named."""
        for path in self._paths:
            name = os.path.realpath(path).removeprefix(f"{self._project.top}/")
            if not os.path.lexists(path) and name not in changed_names:
                raise Undecided(f"{path} does not exist")


def _edits(project: Project, scope: _Scope, *, since: str | None, until: str | None, staged: bool) -> list[diff.Edit]:
    """Those of the whole checkout, since a file may have moved into the scope from outside it."""
    top = project.top
    repository = Repository(top, UNLIMITED)
    end = diff.require_commit(repository, until) if until else None
    base = diff.base_of(repository, since, end or "HEAD")
    changed = diff.changed_since(repository, base, staged=staged, end=end)
    scope.require_paths(changed.files)
    for name in changed.submodules:
        scope.skip(name, _OTHER_REPOSITORY)
    names = [name for name in changed.files if may_be_code(name) and scan.is_source(project, f"{top}/{name}", top)]
    if end or staged:
        after = diff.texts_at(repository, end or diff.INDEX, names)
    else:
        disk = diff.read_from_disk(top, names)
        after = disk.texts
        for name, error in disk.unreadable.items():
            scope.skip(name, error)
    parents = [base]
    if not since:
        parents += diff.being_merged(repository)
    return diff.edits([diff.texts_at(repository, parent, names) for parent in parents], after)


def _judge_all(
    changes: list[Change], main_project: Project, deprecations: bool, all_sources: list[str] | None
) -> Result:
    """`all_sources` is given if the changes are the whole project."""
    findings: list[Finding] = []
    notes: list[Finding] = []
    gaps: list[Gap] = []
    not_installed: dict[Package, Environment] = {}
    for project, own_changes in _by_project(changes, main_project).items():
        try:
            if all_sources is None:
                judge.start(own_changes, project, UNLIMITED, deprecations=deprecations)
            else:
                judge.start_on_whole_project(own_changes, all_sources, project, deprecations)
            for change in progress.over_files(own_changes, "Checking files"):
                judgement = judge.judge(change, project, UNLIMITED, deprecations=deprecations)
                findings += judgement.findings
                notes += judgement.deprecations
                gaps += judgement.gaps
                for package in _not_installed(judgement):
                    not_installed.setdefault(package, environments_of(project).of_file(change.path, change.after))
        finally:
            judge.finish(project)
    return Result(findings, notes, list(dict.fromkeys(gaps)), not_installed)


def _not_installed(judgement: judge.Judgement) -> list[Package]:
    flagged = [finding.package for finding in judgement.findings if finding.install_advice]
    return [*flagged, *judgement.absent]


def _by_project(changes: list[Change], main_project: Project) -> dict[Project, list[Change]]:
    """A file in a nested project goes by that project's config and records."""
    by_project: dict[Project, list[Change]] = {}
    for change in changes:
        project = main_project.of(change.path)
        project.require_config()
        if main_project.is_own_code(change.path) and project.is_own_code(change.path):
            by_project.setdefault(project, []).append(change)
    return by_project
