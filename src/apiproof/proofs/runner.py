"""Runs a proof once, and returns its graded claims with an output that is fit to commit."""

from __future__ import annotations

import json
import os
import re
import tempfile
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from apiproof.packages.protocol import Environment
from apiproof.project.project import Project
from apiproof.proofs import commands
from apiproof.proofs.grading import grade
from apiproof.proofs.proof import Proof
from apiproof.proofs.secrets import Secrets
from apiproof.registry.receipt import PROOF_LIMIT
from apiproof.registry.record import UNTESTED, Claim, Covered
from apiproof.support import files, home, process
from apiproof.support.struct import Struct
from apiproof.support.text import one_line

TIMEOUT = 120
OUTPUT_LIMIT = 64 * 1024
_CLAIM_LIMIT = 1000
_OBSERVED_LIMIT = 400


class Run(Struct):
    claims: list[Claim]
    packages: list[Covered]  # at the versions that were loaded
    runtime: str | None
    output: str
    problem: str | None  # why the run as a whole shows nothing


def run_proof(proof: Proof, project: Project, environment: Environment, timeout: float = TIMEOUT) -> Run:
    secrets = Secrets(proof.env)
    secrets.refuse_in(proof.text, "the proof")
    with tempfile.TemporaryDirectory(prefix="apiproof-", ignore_cleanup_errors=True) as folder:
        scratch = os.path.realpath(folder)
        env = {**process.steady(secrets.environment()), "TMPDIR": f"{scratch}/t"}
        os.mkdir(env["TMPDIR"])
        command, job = commands.for_proof(proof, environment, scratch, env)
        job["report"] = f"{scratch}/report.json"
        files.write(job["proof"], proof.text.encode("utf-8", "replace"), durable=False)
        files.write(f"{scratch}/job.json", json.dumps(job).encode(), durable=False)
        done = process.run(
            [*command, f"{scratch}/job.json"], cwd=job["cwd"], timeout=timeout, env=env, limit=OUTPUT_LIMIT
        )
        report = _report(job["report"])
        was_changed = any(files.peek(path, PROOF_LIMIT) != proof.text for path in (job["proof"], proof.source) if path)

    def scrub(text: str) -> str:
        return _portable(secrets.redact(text), {scratch: "<tmp>", environment.overlay: "<overlay>", project.root: "."})

    claims = [_scrubbed(claim, scrub) for claim in grade(report.get("tests", []), needs_use=bool(proof.packages))]
    packages = [_covered(found, proof.ecosystem, scrub) for found in report.get("packages", ()) if found]
    problem = "the proof changed while it ran" if was_changed else _problem(proof, done, timeout, report, claims)
    problem = problem and one_line(scrub(problem), 600)
    runtime = report.get("runtime")
    heading = ", ".join([runtime or "", *(f"{it.name} {it.version}" for it in packages)])
    results = [f"{it.result}: {it.claim}" + (f"\n  {it.observed}" if it.observed else "") for it in claims]
    parts = (heading, scrub(done.text).strip(), "\n".join(results), problem and f"inconclusive: {problem}")
    return Run(claims, packages, runtime, "\n\n".join(filter(None, parts)) + "\n", problem)


def _report(path: str) -> dict[str, Any]:
    try:
        return dict(json.loads(files.peek(path)))
    except ValueError:
        return {}


def _problem(
    proof: Proof, done: process.Finished, timeout: float, report: dict[str, Any], claims: list[Claim]
) -> str | None:
    if done.code is None:
        return f"the proof timed out after {timeout:g} seconds (see --timeout)"
    if not report:
        return f"the run ended with exit status {done.code} and no results: {done.text.strip().rpartition(chr(10))[2]}"
    if absent := [it.distribution for it, found in zip(proof.packages, report["packages"], strict=True) if not found]:
        return f"{', '.join(absent)} is not installed for the project's {report['runtime']}"
    if report.get("problem"):
        return str(report["problem"])
    if not claims:
        return "the proof has no tests"
    return "no claim was decided" if all(claim.result == UNTESTED for claim in claims) else None


def _covered(found: dict[str, Any], ecosystem: str, scrub: Callable[[str], str]) -> Covered:
    missing = tuple((name, one_line(scrub(said), 200)) for name, said in sorted(found.get("missing", {}).items()))
    return Covered(found["name"], ecosystem, found.get("version"), missing=missing)


def _scrubbed(claim: Claim, scrub: Callable[[str], str]) -> Claim:
    observed = one_line(scrub(claim.observed or ""), _OBSERVED_LIMIT)
    return Claim(one_line(scrub(claim.claim), _CLAIM_LIMIT) or "(unnamed)", claim.result, observed or None)


def _portable(text: str, places: dict[str | None, str]) -> str:
    """Without what differs between machines and runs: paths, addresses of objects, and terminal codes."""
    named = {**places, home.PACKAGE: "<apiproof>", home.path(): "<apiproof>", os.path.expanduser("~"): "~"}
    for path in sorted(filter(None, named), key=len, reverse=True):
        for form in dict.fromkeys((path, quote(path))) if path != "/" else ():
            text = re.sub(rf"{re.escape(form)}(?![\w-])", named[path], text)
    text = re.sub(r"(?<= at 0x)[0-9a-f]{6,}", "…", re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", files.plain(text)))
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)
