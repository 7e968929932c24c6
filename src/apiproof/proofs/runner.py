"""Runs a proof once, and returns its graded claims with an output that is fit to commit."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass

from apiproof.packages.protocol import Environment
from apiproof.project.project import Project
from apiproof.proofs import commands
from apiproof.proofs.grading import grade
from apiproof.proofs.project_copy import EVERYTHING, Needs
from apiproof.proofs.proof import Proof
from apiproof.proofs.report import LoadedPackage, Report, read_report
from apiproof.proofs.scrubbing import Scrubber
from apiproof.proofs.secrets import Secrets
from apiproof.proofs.workplace import Workplace, first_needs
from apiproof.registry.receipt import PROOF_LIMIT
from apiproof.registry.record import PASS, UNTESTED, Claim, Covered
from apiproof.support import files, process
from apiproof.support.scratch import scratch_folder

TIMEOUT = 120
OUTPUT_LIMIT = 64 * 1024
OBSERVED_LIMIT = 400
PROBLEM_LIMIT = 600
_CLAIM_LIMIT = 1000
_MISSING_NAME_ERROR_LIMIT = 200


@dataclass(frozen=True)
class Run:
    claims: list[Claim]
    packages: list[Covered]  # at the versions that were loaded
    runtime: str | None
    output: str
    problem: str | None  # why the run as a whole shows nothing


@dataclass(frozen=True)
class _Execution:
    """What came back from the driver, before it is graded and scrubbed."""

    finished: process.Finished
    report: Report | None
    was_proof_edited: bool


def run_proof(proof: Proof, project: Project, environment: Environment, timeout: float = TIMEOUT) -> Run:
    """A run that missed a part of the project, which its copy lacked, does not count and is made again."""
    secrets = Secrets(proof.env)
    secrets.refuse_in(proof.text, "the proof")
    needs = first_needs(proof, project)
    if proof.env:  # a live proof may spend money or send mail, so it must not run twice
        needs.missed.add(EVERYTHING)
    while True:
        with scratch_folder() as scratch:
            execution, workplace = _execute(proof, project, environment, secrets, needs, scratch, timeout)
            scrubber = Scrubber(
                secrets,
                scratch=scratch,
                overlay=environment.overlay,
                root=project.root,
                copy_of_root=workplace.place_of(project.root),
            )
            run = _graded(proof, execution, scrubber, timeout)
            has_passed = not run.problem and all(claim.result == PASS for claim in run.claims)
            missed = workplace.missed(run.output, has_passed=has_passed) - needs.missed
        if not missed:
            return run
        if needs.missed:  # a proof that finds its files one by one must not run once for each
            missed.add(EVERYTHING)
        needs.missed |= missed


def _graded(proof: Proof, execution: _Execution, scrubber: Scrubber, timeout: float) -> Run:
    claims, packages, runtime = [], [], None
    if report := execution.report:
        graded = grade(report.tests, has_package=bool(proof.packages), earlier_passes=proof.earlier_passes)
        claims = [_scrubbed(claim, scrubber) for claim in graded]
        packages = [_covered(package, proof.ecosystem, scrubber) for package in report.packages if package]
        runtime = report.runtime
    problem = _problem(proof, execution, claims, timeout)
    if problem:
        problem = scrubber.line(problem, PROBLEM_LIMIT)
    output = _output(runtime, packages, scrubber.text(execution.finished.text), claims, problem)
    return Run(claims, packages, runtime, output, problem)


def _execute(
    proof: Proof,
    project: Project,
    environment: Environment,
    secrets: Secrets,
    needs: Needs,
    scratch: str,
    timeout: float,
) -> tuple[_Execution, Workplace]:
    env = process.steady(secrets.environment())
    env["TMPDIR"] = f"{scratch}/t"
    os.mkdir(env["TMPDIR"])
    command = commands.for_proof(proof, environment, scratch, env)
    job, job_file = command.job, f"{scratch}/job.json"
    files.write(job.proof, proof.text.encode("utf-8", "replace"), durable=False)
    files.write(job_file, json.dumps(asdict(job)).encode(), durable=False)

    workplace = Workplace(project, needs, command.home_of_copy, scratch)
    workplace.fill(environment, timeout)

    arguments = [*command.arguments, job_file]
    env = workplace.variables(command.env)
    finished = process.run(arguments, cwd=workplace.cwd, timeout=timeout, env=env, limit=OUTPUT_LIMIT, scratch=scratch)
    return _Execution(finished, read_report(job.report), _was_edited(proof, job.proof)), workplace


def _was_edited(proof: Proof, copy: str) -> bool:
    if files.peek(copy, PROOF_LIMIT) != proof.text:
        return True
    return proof.source is not None and files.peek(proof.source, PROOF_LIMIT) != proof.text


def _problem(proof: Proof, execution: _Execution, claims: list[Claim], timeout: float) -> str | None:
    """Why the run as a whole shows nothing."""
    finished, report = execution.finished, execution.report
    if execution.was_proof_edited:
        return "the proof changed while it ran"
    if finished.code is None:
        return f"the proof timed out after {timeout:g} seconds (see --timeout)"
    if report is None:
        last_line = finished.text.strip().rpartition("\n")[2]
        return f"the run ended with exit status {finished.code} and no results: {last_line}"
    if absent := _not_installed(proof, report):
        return f"{', '.join(absent)} is not installed for the project's {report.runtime}"
    if report.problem:
        return report.problem
    if not claims:
        return "the proof has no tests"
    if all(claim.result == UNTESTED for claim in claims):
        return "no claim was decided"
    return None


def _not_installed(proof: Proof, report: Report) -> list[str]:
    pairs = zip(proof.packages, report.packages, strict=True)
    return [package.distribution for package, loaded in pairs if loaded is None]


def _covered(package: LoadedPackage, ecosystem: str, scrubber: Scrubber) -> Covered:
    missing = []
    for name, error in sorted(package.missing.items()):
        missing.append((name, scrubber.line(error, _MISSING_NAME_ERROR_LIMIT)))
    return Covered(package.name, ecosystem, package.version, missing=tuple(missing))


def _scrubbed(claim: Claim, scrubber: Scrubber) -> Claim:
    text = scrubber.line(claim.claim, _CLAIM_LIMIT)
    observed = scrubber.line(claim.observed or "", OBSERVED_LIMIT)
    return claim.replace(claim=text or "(unnamed)", observed=observed or None)


def _output(
    runtime: str | None, packages: list[Covered], printed: str, claims: list[Claim], problem: str | None
) -> str:
    """The text that is kept beside the record."""
    versions = [f"{package.name} {package.version}" for package in packages]
    results = []
    for claim in claims:
        results.append(f"{claim.result}: {claim.claim}")
        if claim.observed:
            results.append(f"  {claim.observed}")
    sections = [", ".join([runtime or "", *versions]), printed.strip(), "\n".join(results)]
    if problem:
        sections.append(f"inconclusive: {problem}")
    return "\n\n".join(section for section in sections if section) + "\n"
