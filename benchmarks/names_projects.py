"""The name check over the source and tests of real projects, each in an environment with what it needs.

A finding is put to that environment's interpreter, and is a false alarm unless it too lacks the name. Exits 1 on one.
"""

from __future__ import annotations

import os
import sys
from collections import Counter

from measure import sdist, virtualenv
from names import ask

from apiproof.gate import calls as names
from apiproof.gate import judge
from apiproof.packages.scan import codes
from apiproof.project.project import Project
from apiproof.source.change import Change
from apiproof.source.code import PYPI, Code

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


def check(spec: str, *more: str) -> Counter[str]:
    bare = spec.partition("[")[0].partition("=")[0] + "==" + spec.rpartition("=")[2]
    venv = virtualenv(f"project-{bare}", spec, *more)
    os.environ["VIRTUAL_ENV"] = str(venv)
    project = Project(str(sdist(bare)))
    counts: Counter[str] = Counter()
    found = []
    for path, code in codes(project, [], lambda *_: None):
        if code.ecosystem == PYPI:
            packages = judge.packages_in(path, code, project, None)
            for reference, _, verdict in names.verdicts(Change(path, Code("python"), code), packages, project, False):
                counts[verdict.answer] += 1
                if verdict.answer == "missing" and verdict.depth > reference.settled:
                    found.append((project.relative(path), reference, verdict))
    answers = ask(venv, [[it.module, it.names, it.keyword] for _, it, _ in found])
    for (file, reference, verdict), exists in zip(found, answers, strict=True):
        counts["true" if exists is False else "false"] += 1
        print(f"  {'true' if exists is False else 'FALSE'}: {file}:{reference.line} {verdict.fault}", file=sys.stderr)
    show(bare, counts)
    return counts


def show(name: str, counts: Counter[str]) -> None:
    uses = counts["present"] + counts["missing"] + counts["unknown"]
    print(f"{name:22}{uses:8}{counts['unknown'] / max(uses, 1):9.1%}{counts['true']:7}{counts['false']:7}", flush=True)


def main() -> int:
    print(f"{'':22}{'uses':>8}{'unknown':>9}{'true':>7}{'false':>7}")
    total = sum((check(*line.split()) for line in sys.argv[1:] or PROJECTS.strip().splitlines()), Counter())
    show("total", total)
    return int(total["false"] > 0)


if __name__ == "__main__":
    sys.exit(main())
