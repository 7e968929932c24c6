"""One running TypeScript: gives it the jobs, and passes on the diagnostics that are worth a closer look."""

from __future__ import annotations

import os

from apiproof.calls.problem import Job, Problem
from apiproof.calls.tsc import codes, compiler, settings
from apiproof.calls.tsc.compiler import Program
from apiproof.packages.environments import environments_of
from apiproof.packages.node.environment import NodeEnvironment
from apiproof.project.project import Project
from apiproof.source.code import NPM
from apiproof.support.budget import Budget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.tsc.compiler import Json
    from apiproof.calls.tsc.review import Reviewer


class Batch:
    """The jobs that share a program."""

    def __init__(self, program: Program, sources: dict[Job, tuple[str, str]]) -> None:
        self.program = program
        self.sources = sources  # each job's name and text, as the compiler has them
        self._requests: dict[Job, list[int]] = {}

    def diagnostics(self, job: Job) -> list[Json]:
        """The first call asks for those of every job, so that the compiler works on while we review."""
        if not self._requests:
            self._requests = {each: self._request(each) for each in self.sources}
        diagnostics: list[Json] = []
        for request_id in self._requests[job]:
            diagnostics += self.program.result(request_id) or []
        return diagnostics

    def _request(self, job: Job) -> list[int]:
        name, _ = self.sources[job]
        methods = ["getSemanticDiagnostics"]
        if job.wants_deprecations:
            methods.append("getSuggestionDiagnostics")
        return [self.program.request(method, files=[name]) for method in methods]


class TscSession:
    def __init__(self, project: Project, budget: Budget) -> None:
        self._project = project
        self._budget = budget
        self._server = compiler.start(project.root, budget)
        self._batches: dict[Job, Batch] = {}
        self._reviewer: Reviewer | None = None

    def submit(self, jobs: list[Job]) -> None:
        jobs_by_config: dict[str, list[Job]] = {}
        for job in jobs:
            folder = settings.config_folder(os.path.dirname(job.path), self._project)
            jobs_by_config.setdefault(folder, []).append(job)
        for folder, its_jobs in jobs_by_config.items():
            self._batches.update(dict.fromkeys(its_jobs, self._start_batch(folder, its_jobs)))

    def problems(self, job: Job) -> list[Problem]:
        batch = self._batches.pop(job)
        diagnostics = batch.diagnostics(job)
        proposals = [diagnostic for diagnostic in diagnostics if codes.is_proposal(diagnostic, job)]
        if not proposals:
            return []
        if self._reviewer is None:
            from apiproof.calls.tsc.review import Reviewer

            self._reviewer = Reviewer(self._project, self._budget)
        name, text = batch.sources[job]
        return self._reviewer.problems(job, self._environment_of(job), batch.program, name, text, proposals)

    def close(self) -> None:
        self._server.close()

    def _start_batch(self, folder: str, jobs: list[Job]) -> Batch:
        sources = {job: settings.as_compiled(job.path, job.code) for job in jobs}
        environment = self._environment_of(jobs[0])
        options = settings.compiler_options(folder, environment)
        environments = dict.fromkeys(map(self._environment_of, jobs))
        links: dict[str, object] = {}
        for links_of in (settings.borrowed_modules, settings.overlaid_modules):
            for its_environment in environments:
                links |= links_of(its_environment, self._project)
        return Batch(Program(self._server, dict(sources.values()), options, links), sources)

    def _environment_of(self, job: Job) -> NodeEnvironment:
        environment = environments_of(self._project).at(NPM, os.path.dirname(job.path))
        assert isinstance(environment, NodeEnvironment)
        return environment
