"""Sends files to ty, and collects what may be wrong in them. Most writes end here, with nothing to judge."""

from __future__ import annotations

import os
from functools import cached_property

from apiproof.calls import quirks
from apiproof.calls.ty.server import Diagnostic, Place, TyServer
from apiproof.calls.ty.suspects import Suspect, Suspects
from apiproof.packages.python.installed import site_folders
from apiproof.support import files
from apiproof.support.rpc import RequestFailed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.problem import Job, Problem
    from apiproof.calls.ty.judge import Judge
    from apiproof.packages.python.environment import PythonEnvironment
    from apiproof.project.project import Project
    from apiproof.support.budget import Budget

# Modules are for reading to settle, and what ty says about the other receivers is not about a package.
_ABOUT_NO_INSTANCE = ("Module `", "Function `", "Object of type `None`")


class TySession:
    def __init__(self, environment: PythonEnvironment, project: Project, budget: Budget) -> None:
        assert environment.prefix
        self._environment = environment
        self._project = project
        self._budget = budget
        self._server = TyServer(environment.prefix, project.root, budget)
        self._sites = site_folders(environment.prefix)
        self._paths: dict[Job, str] = {}
        self._pending: dict[Job, tuple[int, Suspects]] = {}
        self._doubts: dict[Job, tuple[list[Diagnostic], list[Suspect]]] = {}
        self._failures: dict[Job, RequestFailed] = {}
        self._show_rewritten_files()

    def submit(self, jobs: list[Job]) -> None:
        """All are opened before any is checked, since opening a file makes ty start over."""
        for job in jobs:
            self._paths[job] = self._server.open(_as_python_file(job.path), job.code.text)
        for job in jobs:
            path = self._paths[job]
            self._pending[job] = self._server.request_diagnostics(path), Suspects(job, path, self._server)

    def problems(self, job: Job) -> list[Problem]:
        self._collect_answers()
        if job in self._failures:
            raise self._failures[job]
        diagnostics, suspects = self._doubts[job]
        if not diagnostics and not suspects:
            return []
        return self._judge.problems(job, self._paths[job], diagnostics, suspects)

    def close(self) -> None:
        self._server.close()

    def _collect_answers(self) -> None:
        """For all files, before any is judged. Judging opens more files, which would cancel what is under way."""
        for job, (request_id, suspects) in self._pending.items():
            try:
                diagnostics = self._server.diagnostics(self._paths[job], request_id)
            except RequestFailed as error:
                self._failures[job] = error
                continue
            relevant = [diagnostic for diagnostic in diagnostics if _may_matter(diagnostic, job)]
            self._doubts[job] = relevant, suspects.collect(self._sites)
        self._pending.clear()

    def _show_rewritten_files(self) -> None:
        for site in self._sites:
            for name, (old, new) in quirks.REWRITTEN_FOR_TY.items():
                if text := files.peek(f"{site}/{name}"):
                    self._server.open(f"{site}/{name}", text.replace(old, new))

    @cached_property
    def _judge(self) -> Judge:
        from apiproof.calls.ty.judge import Judge

        return Judge(self._server, self._environment, self._project, self._budget)


def _as_python_file(path: str) -> str:
    """ty would read a notebook's code as JSON."""
    stem, suffix = os.path.splitext(path)
    if suffix == ".py":
        return path
    return f"{stem}_apiproof.py"


def _may_matter(diagnostic: Diagnostic, job: Job) -> bool:
    if diagnostic.rule == "deprecated" and not job.wants_deprecations:
        return False
    if diagnostic.message.startswith(_ABOUT_NO_INSTANCE):
        return False
    # Metaclasses give classes all kinds of data, such as Django's `objects`, so only a class's methods are judged.
    if diagnostic.message.startswith("Class `") and not _is_followed_by_a_bracket(diagnostic.end, job):
        return False
    return job.covers(diagnostic.start.line, diagnostic.end.line)


def _is_followed_by_a_bracket(place: Place, job: Job) -> bool:
    line = job.code.text.split("\n", place.line)[place.line - 1]
    return line.encode("utf-8", "replace")[place.column :].startswith(b"(")
