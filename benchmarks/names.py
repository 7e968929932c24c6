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

from measure import CHECKOUT, ENV, virtualenv

sys.path.insert(0, str(CHECKOUT / "src"))
os.environ["APIPROOF_HOME"] = ENV["APIPROOF_HOME"]

from apiproof.calls.python.modules import Modules
from apiproof.calls.python.reader import Names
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


def ask(venv: Path, question: object) -> list:
    done = subprocess.run(
        [venv / "bin/python", "-I", ORACLE], input=json.dumps(question), text=True, capture_output=True
    )
    return json.loads(done.stdout or sys.exit(done.stderr))


def is_missing(names: Names, row: list) -> bool:
    return names.verdict(Reference(1, row[0], tuple(row[1]), row[2])).answer == "missing"


def compare(top: str, *releases: str) -> Counter[str]:
    old, new = (virtualenv(f"names-{release}", *release.split(",")) for release in releases)
    counts: Counter[str] = Counter()
    listed = {venv: ask(venv, top) for venv in (old, new)}
    ours = {venv: Names(Modules(str(venv), [], UNLIMITED)) for venv in (old, new)}
    there = ask(new, listed[old])
    kept = [row for row, answer in zip(listed[old], there, strict=True) if answer]
    for venv, rows in ((old, listed[old]), (new, listed[new] + kept)):
        false = [row for row in rows if is_missing(ours[venv], row)]
        counts.update(existing=len(rows), false=len(false))
        for row in false[:20]:
            print("false:", venv.name, row[:3], file=sys.stderr)
    owners = {(row[0], *row[1]) for row in kept if not row[2]}
    for row in (row for row, answer in zip(listed[old], there, strict=True) if answer is False and row[3]):
        kind = "keywords" if row[2] else "members" if row[1][1:] else "names"
        if kind == "names" or (row[0], *(row[1] if row[2] else row[1][:-1])) in owners:
            caught = is_missing(ours[new], row)
            counts.update({kind: 1, f"{kind} caught": caught})
            if not caught and "--verbose" in sys.argv:
                print(f"missed {kind}:", row[:3], file=sys.stderr)
    return counts


def show(name: str, counts: Counter[str]) -> None:
    shares = "".join(f"{counts[f'{kind} caught']:>9}/{counts[kind]:<6}" for kind in KINDS)
    print(f"{name:16}{shares}{counts['false']:>8}/{counts['existing']}", flush=True)


def main() -> int:
    """Arguments other than --verbose and --held-out are pairs of your own: `top old==1 new==2`."""
    given = [argument for argument in sys.argv[1:] if not argument.startswith("--")]
    pairs = HELD_OUT if "--held-out" in sys.argv else PAIRS
    print(f"{'':16}" + "".join(f"{kind:^16}" for kind in KINDS) + "   false alarms")
    total: Counter[str] = Counter()
    apart: Counter[str] = Counter()
    for top, *releases in map(str.split, given or pairs.strip().splitlines()):
        show(top, counts := compare(top, *releases))
        (apart if top in BEHIND_GETATTR else total).update(counts)
    show("total", total + apart)
    show("less " + ", ".join(BEHIND_GETATTR), total)
    print(", ".join(f"{kind} {total[f'{kind} caught'] / max(total[kind], 1):.1%}" for kind in KINDS))
    return int((total + apart)["false"] > 0 or total["names caught"] < LEAST_CAUGHT * total["names"])


if __name__ == "__main__":
    sys.exit(main())
