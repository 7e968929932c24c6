"""The real projects that false_alarms.py checks, each with the dependencies that were the newest on one day."""

from __future__ import annotations

import json
import shutil
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import CACHE, PYTHON, sdist
from toolbox import NPM_INSTALL, check_only_calls, name_and_range, run, uv

DAY = "2025-07-01"
# A release, then what its tests and optional parts need.
PYTHON_PROJECTS = """
alembic==1.16.1 pytest black
djangorestframework==3.15.2 pytest pytest-django markdown pygments pyyaml inflection uritemplate pytz psycopg2-binary
feature-engine==1.8.3 pytest
flask-security[common,fsqla,mfa,babel]==5.6.2 pytest sqlalchemy-utils mongoengine mongomock authlib requests
pydantic-settings[yaml,toml,aws-secrets-manager]==2.9.1 pytest pytest-mock pytest-examples
httpx[http2,cli,socks,brotli,zstd]==0.28.1 pytest trio trustme uvicorn chardet
django-filter==25.1 djangorestframework pytz
django-allauth[socialaccount,mfa]==65.9.0 pytest pytest-django pytest-asyncio djangorestframework django-ninja pyyaml
sqlalchemy-utils==0.41.2 pytest flexmock psycopg2-binary babel arrow cryptography intervals passlib phonenumbers furl
mlxtend==0.23.4 pytest
datasette==0.65.1 pytest pytest-asyncio beautifulsoup4 trustme black
fastapi[all]==0.115.12 pytest sqlmodel dirty-equals inline-snapshot flask pyjwt passlib
scrapy==2.13.0 pytest testfixtures pillow botocore httpx pexpect
sphinx==8.1.3 pytest defusedxml setuptools cython
poetry==2.1.3 pytest pytest-mock httpretty deepdiff
celery[redis,msgpack,auth,yaml,sqlalchemy,mongodb]==5.5.2 pytest eventlet gevent boto3 pydantic django elasticsearch
dvc==3.59.2 pytest pytest-mock pandas
sentry-sdk==2.29.1 django flask celery redis sqlalchemy httpx aiohttp tornado starlette pymongo boto3 openai rq loguru
"""
# A release, the folders of it that are source, then what it needs beside, or in place of, its own `dependencies`.
NPM_PROJECTS = """
express-openid-connect@2.18.1 index.js,lib,middleware express@4
@node-red/editor-api@4.0.9 lib
@apollo/server@4.12.2 src graphql@16 supertest@7 @jest/globals@29 @types/node@20 @types/supertest @types/cors
next-auth@4.24.11 src next@14 react@18 react-dom@18 nodemailer@6 @types/react@18 @types/node@20 @types/nodemailer
create-t3-app@7.39.3 template next@15 react@19 react-dom@19 next-auth@5.0.0-beta.25 @auth/drizzle-adapter \
    drizzle-orm@0.41 drizzle-kit@0.30 @trpc/server@11 @trpc/client@11 @trpc/react-query@11 @tanstack/react-query@5 \
    @t3-oss/env-nextjs zod@3 superjson postgres mysql2 @libsql/client server-only @types/react@19 @types/node@20
ra-core@5.8.3 src react@18 react-dom@18 react-router@6 react-router-dom@6 react-hook-form@7 zod@3 expect@27 \
    @hookform/resolvers@3 @testing-library/react@15 @types/react@18 @types/jest@29 @types/node@20
react-arborist@3.4.3 src react@18 react-dom@18 @types/react@18 @types/react-window@1 @types/jest@29
@fastify/static@8.2.0 index.js,lib,test,example fastify@5 @fastify/compress@8 concat-stream proxyquire simple-get
ungit@1.5.27 source,bin
release-it@19.0.3 bin,lib,test sinon@20 mentoss@0.11 mock-stdio
"""


@dataclass(frozen=True)
class PythonProject:
    spec: str
    needs: list[str]

    @property
    def name(self) -> str:
        return self.spec.partition("==")[0].partition("[")[0]

    def install(self, root: Path) -> None:
        version = self.spec.partition("==")[2]
        shutil.copytree(sdist(f"{self.name}=={version}"), root, symlinks=True)
        run(uv(), "venv", "--no-project", "--no-config", "--python", PYTHON, root / ".venv")
        install = ("pip", "install", "--no-config", "--exclude-newer", DAY, "--python", root / ".venv/bin/python")
        run(uv(), *install, self.spec, *self.needs)


@dataclass(frozen=True)
class NpmProject:
    spec: str
    source: list[str]
    needs: list[str]

    @property
    def name(self) -> str:
        return name_and_range(self.spec)[0].lstrip("@").replace("/", "-")

    def install(self, root: Path) -> None:
        self._unpack(root)
        manifest = json.loads((root / "package.json").read_text())
        for key in ("overrides", "workspaces"):  # these may name what only its repository has
            manifest.pop(key, None)
        manifest["devDependencies"] = dict(map(name_and_range, self.needs))
        for name in manifest["devDependencies"]:
            manifest.get("dependencies", {}).pop(name, None)
        (root / "package.json").write_text(json.dumps(manifest, indent=2))
        run(*NPM_INSTALL, "--before", DAY, cwd=root)

    def _unpack(self, root: Path) -> None:
        """Built copies of the source are left out."""
        root.mkdir(parents=True)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            run("npm", "pack", "--ignore-scripts", self.spec, cwd=folder)
            with tarfile.open(next(folder.glob("*.tgz"))) as archive:
                archive.extractall(folder, filter="data")
            for part in self.source:
                shutil.move(folder / "package" / part, root / part)
            shutil.move(folder / "package/package.json", root)


Project = PythonProject | NpmProject


def all_projects() -> list[Project]:
    projects: list[Project] = []
    for line in PYTHON_PROJECTS.strip().splitlines():
        spec, *needs = line.split()
        projects.append(PythonProject(spec, needs))
    for line in NPM_PROJECTS.strip().splitlines():
        spec, source, *needs = line.split()
        projects.append(NpmProject(spec, source.split(","), needs))
    return projects


def installed(project: Project) -> Path:
    """The project's folder. It is installed on first use, and again when its line above changes."""
    root = CACHE / "projects" / project.name
    stamp, wanted = root.parent / f"{project.name}.ready", f"{project} {DAY}"
    if not stamp.exists() or stamp.read_text() != wanted:
        stamp.unlink(missing_ok=True)
        shutil.rmtree(root, ignore_errors=True)
        project.install(root)
        check_only_calls(root)
        stamp.write_text(wanted)
    return root
