"""The name check over the source and tests of real projects, each in an environment with what it needs.

A finding is put to that environment's interpreter, and is a false alarm unless it too lacks the name. Exits 1 on one.
"""

from __future__ import annotations

import os
import sys
from collections import Counter
from typing import NamedTuple

from measure import sdist, virtualenv
from names import ask_oracle

from apiproof.calls.verdict import Fault
from apiproof.gate.calls import ProjectCalls
from apiproof.gate.judge import packages_in
from apiproof.packages.scan import read_sources, source_files
from apiproof.project.project import Project
from apiproof.source.change import Change
from apiproof.source.code import PYPI, Code
from apiproof.source.reference import Reference
from apiproof.support.budget import UNLIMITED

PROJECTS = """
fastapi[all]==0.115.12 pytest sqlmodel dirty-equals inline-snapshot flask pyjwt passlib
scrapy==2.13.0 pytest testfixtures pillow botocore httpx pexpect
sphinx==8.1.3 pytest defusedxml setuptools cython
poetry==2.1.3 pytest pytest-mock httpretty deepdiff
celery[redis,msgpack,auth,yaml,sqlalchemy,mongodb]==5.5.2 pytest eventlet gevent boto3 pydantic django elasticsearch
alembic==1.16.1 pytest
dvc==3.59.2 pytest pytest-mock pandas
sentry-sdk==2.29.1 django flask celery redis sqlalchemy httpx aiohttp tornado starlette pymongo boto3 openai rq loguru
seaborn[stats]==0.13.2 pytest
httpx[http2,cli,socks,brotli,zstd]==0.28.1 pytest trio trustme uvicorn chardet
"""


class Alarm(NamedTuple):
    file: str
    use: Reference
    fault: Fault


def check(spec: str, *other_specs: str) -> Counter[str]:
    name, _, version = spec.partition("==")
    release = f"{name.partition('[')[0]}=={version}"  # without extras
    venv = virtualenv(f"project-{release}", spec, *other_specs)
    os.environ["VIRTUAL_ENV"] = str(venv)
    counts, alarms = scan(Project(str(sdist(release))))
    questions = [[alarm.use.module, alarm.use.names, alarm.use.keyword] for alarm in alarms]
    for alarm, exists in zip(alarms, ask_oracle(venv, questions), strict=True):
        outcome = "true" if exists is False else "FALSE"
        counts[outcome.lower()] += 1
        print(f"  {outcome}: {alarm.file}:{alarm.use.line} {alarm.fault.description}", file=sys.stderr)
    show(release, counts)
    return counts


def scan(project: Project) -> tuple[Counter[str], list[Alarm]]:
    """How often each answer is given in the project's Python files, and the uses that are called missing."""
    counts: Counter[str] = Counter()
    alarms = []
    calls = ProjectCalls(project)
    for path, code in read_sources(project, source_files(project, []), lambda *_: None):
        if code.ecosystem != PYPI:
            continue
        packages = packages_in(path, code, project, UNLIMITED)
        for checked in calls.verdicts(Change(path, Code("python"), code), packages, UNLIMITED):
            counts[checked.verdict.answer.value] += 1
            fault = checked.verdict.fault
            if fault and fault.is_caused_by(checked.use):
                alarms.append(Alarm(project.relative(path), checked.use, fault))
    return counts, alarms


def show(name: str, counts: Counter[str]) -> None:
    uses = counts["present"] + counts["missing"] + counts["unknown"]
    print(f"{name:22}{uses:8}{counts['unknown'] / max(uses, 1):9.1%}{counts['true']:7}{counts['false']:7}", flush=True)


def main() -> int:
    print(f"{'':22}{'uses':>8}{'unknown':>9}{'true':>7}{'false':>7}")
    total: Counter[str] = Counter()
    for line in sys.argv[1:] or PROJECTS.strip().splitlines():
        total.update(check(*line.split()))
    show("total", total)
    return 1 if total["false"] else 0


if __name__ == "__main__":
    sys.exit(main())
