"""Names that vanished between two releases of real packages, with each release's own interpreter as the judge.

Caught: of the public modules and module-level names that the old release has and the new one lacks, those called
missing. Class members and keywords are counted apart, where their owner is still there. False: of everything that the
interpreter finds in either release, private names too, those called missing. Exits 1 if a limit is missed.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from measure import CHECKOUT, ENV, virtualenv

sys.path.insert(0, str(CHECKOUT / "src"))
os.environ["APIPROOF_HOME"] = ENV["APIPROOF_HOME"]

from apiproof.calls.python.reader import PythonReader
from apiproof.calls.verdict import Answer
from apiproof.source.reference import Reference
from apiproof.support.budget import UNLIMITED

PAIRS = """
jinja2 jinja2==3.0.3 jinja2==3.1.6
httpx httpx==0.23.3 httpx==0.28.1
packaging packaging==21.3 packaging==22.0
numpy numpy==1.26.4 numpy==2.2.6
flask flask==2.2.5,werkzeug==2.2.3 flask==3.1.1
werkzeug werkzeug==2.0.3 werkzeug==3.1.3
marshmallow marshmallow==3.26.1 marshmallow==4.0.0
urllib3 urllib3==1.26.20 urllib3==2.4.0
sqlalchemy sqlalchemy==1.4.54 sqlalchemy==2.0.41
click click==7.1.2 click==8.2.1
django django==4.2.20 django==5.2.1
jwt pyjwt==1.7.1 pyjwt==2.10.1
redis redis==3.5.3 redis==6.2.0
PIL pillow==9.5.0 pillow==11.2.1
itsdangerous itsdangerous==1.1.0 itsdangerous==2.2.0
starlette starlette==0.27.0 starlette==0.47.0
networkx networkx==2.8.8 networkx==3.4.2
pymongo pymongo==3.13.0 pymongo==4.13.0
markdown markdown==3.3.7 markdown==3.8
tornado tornado==6.1 tornado==6.5.1
pandas pandas==1.5.3,numpy==1.26.4 pandas==2.2.3
pydantic pydantic==1.10.22 pydantic==2.11.5
attr attrs==21.4.0 attrs==25.3.0
rich rich==10.16.2 rich==14.0.0
fastapi fastapi==0.88.0 fastapi==0.115.12
celery celery==5.0.5 celery==5.5.2
cryptography cryptography==38.0.4 cryptography==45.0.3
aiohttp aiohttp==3.8.6 aiohttp==3.12.6
paramiko paramiko==2.12.0 paramiko==4.0.0
openai openai==0.28.1 openai==1.82.0
websockets websockets==10.4 websockets==15.0.1
docker docker==5.0.3 docker==7.1.0
elasticsearch elasticsearch==7.17.9 elasticsearch==8.18.1
typer typer==0.6.1 typer==0.16.0
arrow arrow==0.17.0 arrow==1.3.0
wtforms wtforms==2.3.3 wtforms==3.2.1
mistune mistune==0.8.4 mistune==3.1.3
shapely shapely==1.8.5.post1,numpy==1.26.4 shapely==2.1.1
trio trio==0.19.0 trio==0.30.0
"""
# No rule was written with these in view. A pair that prompts one moves to the list above.
HELD_OUT = """
requests requests==2.20.1 requests==2.32.3
anyio anyio==3.6.2 anyio==4.9.0
anthropic anthropic==0.2.10 anthropic==0.52.1
kombu kombu==5.0.2 kombu==5.5.4
falcon falcon==2.0.0 falcon==4.0.2
structlog structlog==20.1.0 structlog==25.3.0
dns dnspython==1.16.0 dnspython==2.7.0
openpyxl openpyxl==2.6.4 openpyxl==3.1.5
pypdf pypdf==3.1.0 pypdf==5.5.0
sentry_sdk sentry-sdk==1.14.0 sentry-sdk==2.29.1
neo4j neo4j==4.4.12 neo4j==5.28.1
graphene graphene==2.1.9 graphene==3.4.3
bs4 beautifulsoup4==4.9.3 beautifulsoup4==4.13.4
jsonschema jsonschema==3.2.0 jsonschema==4.24.0
"""
LEAST_CAUGHT = 0.9
BEHIND_GETATTR = ["pydantic"]  # its modules answer through `__getattr__`, so only a proof can tell
KINDS = ("names", "members", "keywords")
ORACLE = str(Path(__file__).with_name("names_oracle.py"))
MOST_FALSE_ALARMS_SHOWN = 20


class Use(NamedTuple):
    """A module, a name in it or a keyword of that name, as the oracle lists them."""

    module: str
    names: tuple[str, ...]
    keyword: str
    is_public: bool = True

    @property
    def path(self) -> tuple[str, ...]:
        return (self.module, *self.names)

    @property
    def kind(self) -> str:
        if self.keyword:
            return "keywords"
        return "members" if len(self.names) > 1 else "names"

    @property
    def owner(self) -> tuple[str, ...]:
        return self.path if self.keyword else self.path[:-1]


def ask_oracle(venv: Path, question: object) -> list:
    command = [venv / "bin/python", "-I", ORACLE]
    done = subprocess.run(command, input=json.dumps(question), text=True, capture_output=True)
    if not done.stdout:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


class Release:
    """One release of a package, with both its interpreter's view and apiproof's."""

    def __init__(self, package: str, specs: str) -> None:
        self.venv = virtualenv(f"names-{specs}", *specs.split(","))
        rows = ask_oracle(self.venv, package)
        self.uses = [Use(module, tuple(names), keyword, is_public) for module, names, keyword, is_public in rows]
        self._reader = PythonReader(str(self.venv), [], UNLIMITED)

    def is_called_missing(self, use: Use) -> bool:
        return self._reader.verdict(Reference(1, use.module, use.names, use.keyword)).answer is Answer.MISSING


def compare(package: str, old_specs: str, new_specs: str) -> Counter[str]:
    old, new = Release(package, old_specs), Release(package, new_specs)
    kept, removed = [], []
    for use, exists in zip(old.uses, ask_oracle(new.venv, old.uses), strict=True):
        if exists:
            kept.append(use)
        elif exists is False and use.is_public:
            removed.append(use)
    kept_paths = {use.path for use in kept if not use.keyword}
    to_catch = [use for use in removed if use.kind == "names" or use.owner in kept_paths]
    return count_false_alarms(old, old.uses) + count_false_alarms(new, new.uses + kept) + count_caught(new, to_catch)


def count_false_alarms(release: Release, existing: list[Use]) -> Counter[str]:
    false_alarms = [use for use in existing if release.is_called_missing(use)]
    for use in false_alarms[:MOST_FALSE_ALARMS_SHOWN]:
        print("false:", release.venv.name, [use.module, list(use.names), use.keyword], file=sys.stderr)
    return Counter(existing=len(existing), false=len(false_alarms))


def count_caught(release: Release, removed: list[Use]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for use in removed:
        counts[use.kind] += 1
        if release.is_called_missing(use):
            counts[f"{use.kind} caught"] += 1
        elif "--verbose" in sys.argv:
            print(f"missed {use.kind}:", [use.module, list(use.names), use.keyword], file=sys.stderr)
    return counts


def show(name: str, counts: Counter[str]) -> None:
    shares = "".join(f"{counts[f'{kind} caught']:>9}/{counts[kind]:<6}" for kind in KINDS)
    print(f"{name:16}{shares}{counts['false']:>8}/{counts['existing']}", flush=True)


def main() -> int:
    """Arguments other than --verbose and --held-out are pairs of your own: `top old==1 new==2`."""
    given_pairs = [argument for argument in sys.argv[1:] if not argument.startswith("--")]
    default_pairs = HELD_OUT if "--held-out" in sys.argv else PAIRS
    print(f"{'':16}" + "".join(f"{kind:^16}" for kind in KINDS) + "   false alarms")
    total: Counter[str] = Counter()
    readable: Counter[str] = Counter()
    for pair in given_pairs or default_pairs.strip().splitlines():
        package, old_specs, new_specs = pair.split()
        counts = compare(package, old_specs, new_specs)
        show(package, counts)
        total.update(counts)
        if package not in BEHIND_GETATTR:
            readable.update(counts)
    show("total", total)
    show("less " + ", ".join(BEHIND_GETATTR), readable)
    print(", ".join(f"{kind} {readable[f'{kind} caught'] / max(readable[kind], 1):.1%}" for kind in KINDS))
    if total["false"] or readable["names caught"] < LEAST_CAUGHT * readable["names"]:
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
