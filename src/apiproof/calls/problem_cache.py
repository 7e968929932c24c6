"""Keeps the checkers' problems for a whole project, so that asking again with nothing changed starts no checker."""

from __future__ import annotations

from typing import Any

from apiproof.calls.checkers import CheckerFailed, Checkers
from apiproof.calls.problem import Job, Problem
from apiproof.calls.verdict import Fault, FaultKind
from apiproof.packages.environments import environments_of
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.support import progress
from apiproof.support.cache import Inputs, cached

_Rows = dict[str, list[dict[str, Any]]]


def problems_by_path(
    jobs: list[Job], all_sources: list[str], checkers: Checkers, project: Project
) -> dict[str, list[Problem]]:
    """A value can come from any other file, so a change to one of `all_sources` retires the answers for all.

    A job whose checker failed is left out.
    """
    environments = {environments_of(project).of_file(job.path, job.code) for job in jobs}
    installed_paths = set()
    for environment in environments:
        installed_paths.update(environment.paths_to_watch())
    watched = [*all_sources, *sorted(installed_paths)]

    def check(inputs: Inputs) -> _Rows:
        for path in watched:
            inputs.watch(path)
        rows = _check(jobs, checkers)
        inputs.lasting &= len(rows) == len(jobs)
        return rows

    key = repr((project.root, watched, any(job.wants_deprecations for job in jobs)))
    rows = cached("problems", key, check)
    return {job.path: [_decode(row) for row in rows[job.path]] for job in jobs if job.path in rows}


def _check(jobs: list[Job], checkers: Checkers) -> _Rows:
    checkers.submit(jobs)
    rows = {}
    for job in progress.over_files(jobs, "Checking calls"):
        try:
            rows[job.path] = [_encode(problem) for problem in checkers.problems(job)]
        except CheckerFailed:
            continue
    return rows


def _encode(problem: Problem) -> dict[str, Any]:
    fault = {**problem.fault.fields(), "kind": problem.fault.kind.value}
    return {**problem.fields(), "package": problem.package.fields(), "fault": fault}


def _decode(row: dict[str, Any]) -> Problem:
    fault = Fault(**{**row["fault"], "kind": FaultKind(row["fault"]["kind"])})
    return Problem(**{**row, "package": Package(**row["package"]), "fault": fault})
