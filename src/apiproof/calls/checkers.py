"""Runs the pinned type checkers, which follow values where reading a package cannot: through calls and instances.

A checker only proposes. Each language's session keeps a proposal only if our own reading of the package agrees.
"""

from __future__ import annotations

import os

from apiproof.calls.problem import Job, Problem
from apiproof.packages.environments import environments_of
from apiproof.project.project import Project
from apiproof.source.code import PYPI, read_code
from apiproof.support.budget import Budget
from apiproof.support.errors import NotBuilt, Undecided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable
    from typing import Protocol

    from apiproof.calls.problem import Session
    from apiproof.packages.protocol import Environment

    class Language(Protocol):
        """What `ty/language.py` and `tsc/language.py` each give. They are small, since every write imports one."""

        NAME: str

        def is_needed(self, job: Job, environment: Environment) -> bool:
            """Whether the job's lines may use a package in a way that only the checker can follow."""

        def session_key(self, environment: Environment) -> Hashable:
            """Equal for environments that can share a session."""

        def open_session(self, environment: Environment, project: Project, budget: Budget) -> Session: ...


class CheckerFailed(Undecided):
    """A checker is missing, crashed or ran out of time. The message says which, and costs only its own findings."""

    def __init__(self, message: str, *, is_out_of_time: bool = False) -> None:
        super().__init__(message)
        self.is_out_of_time = is_out_of_time


class Checkers:
    """The sessions of one hook call or command. Close it: nothing stays running."""

    def __init__(self, project: Project, budget: Budget) -> None:
        self._project = project
        self._budget = budget
        self._sessions: dict[Hashable, Session] = {}
        self._failures: dict[Hashable, CheckerFailed] = {}
        self._submitted: dict[Job, tuple[Hashable | None, Job]] = {}  # its session's key, and the job with its text

    def submit(self, jobs: list[Job]) -> None:
        """Start on the jobs that need a checker, so that it works while the caller does something else."""
        batches: dict[Hashable, list[Job]] = {}
        for job in jobs:
            if job in self._submitted:
                continue
            full_job = _with_text(job)
            key = self._session_key(full_job)
            self._submitted[job] = key, full_job
            if key is not None:
                batches.setdefault(key, []).append(full_job)
        for key, batch in batches.items():
            if key not in self._failures:
                self._submit_batch(key, batch)

    def problems(self, job: Job) -> list[Problem]:
        """Raises `CheckerFailed` if the job needs a checker that cannot do it."""
        self.submit([job])
        key, job = self._submitted.pop(job)
        if key is None:
            return []
        if key not in self._failures:
            try:
                return self._sessions[key].problems(job)
            except Undecided as error:
                failure = _failure(job, error)
                if not _is_about_one_file(error):
                    self._failures[key] = failure
                raise failure from None
        raise self._failures[key]

    def close(self) -> None:
        for session in self._sessions.values():
            session.close()
        self._sessions.clear()

    def _session_key(self, job: Job) -> Hashable | None:
        """None if the job needs no checker."""
        language, environment = _language_of(job), self._environment_of(job)
        if not language.is_needed(job, environment):
            return None
        return language.NAME, language.session_key(environment)

    def _submit_batch(self, key: Hashable, jobs: list[Job]) -> None:
        first = jobs[0]
        try:
            if key not in self._sessions:
                environment = self._environment_of(first)
                self._sessions[key] = _language_of(first).open_session(environment, self._project, self._budget)
            self._sessions[key].submit(jobs)
        except Undecided as error:
            self._failures[key] = _failure(first, error)

    def _environment_of(self, job: Job) -> Environment:
        return environments_of(self._project).of_file(job.path, job.code)


def _failure(job: Job, error: Undecided) -> CheckerFailed:
    from apiproof.support.rpc import ServerTooSlow

    checker = f"the checker {_language_of(job).NAME}"
    if isinstance(error, NotBuilt):
        return CheckerFailed(f"{checker} is missing: {error}")
    if isinstance(error, ServerTooSlow):
        return CheckerFailed(f"{checker} {error}", is_out_of_time=True)
    if _is_about_one_file(error):
        return CheckerFailed(f"{checker} failed on {os.path.basename(job.path)}")
    return CheckerFailed(f"{checker} {error}. Run: apiproof doctor")


def _is_about_one_file(error: Undecided) -> bool:
    from apiproof.support.rpc import RequestFailed

    return isinstance(error, RequestFailed)


def _with_text(job: Job) -> Job:
    """A scan gives a file's imports from its cache, without the text."""
    if job.code.parts:
        return job
    return job.replace(code=read_code(job.path) or job.code)


def _language_of(job: Job) -> Language:
    if job.code.ecosystem == PYPI:
        from apiproof.calls.ty import language as python

        return python
    from apiproof.calls.tsc import language as javascript

    return javascript
