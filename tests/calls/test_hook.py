"""The name check through the hook and `gate`, with real packages."""

import subprocess
import time

import pytest

from apiproof.gate import calls
from apiproof.gate.judge import judge
from apiproof.project.project import Project
from apiproof.source.change import change_between
from apiproof.support.budget import UNLIMITED, Budget
from tests.helpers import tools
from tests.helpers.proofs import PACKAGES, python_proof
from tests.helpers.sandbox import SITE

BEFORE = ("jinja2==3.0.3", "httpx==0.27.2", "packaging==21.3")
AFTER = ("jinja2==3.1.6", "httpx==0.28.1", "packaging==22.0", "numpy>=2,<3")
CODE = """\
from jinja2 import Markup
import httpx
from packaging.version import LegacyVersion
httpx.Client(
    proxies={})
"""
PROXIES = "import httpx\nhttpx.Client(proxies={})\n"


def missing(box, *paths):
    rows = box.json("gate", "--json", *paths, code=1)
    return [(row["line"], row["message"]) for row in rows if row["code"] == "no-such-name"]


def test_real_removals_and_silence_before_them(box):
    box.add({"a.py": CODE + "import numpy as np\nnp.float_\n"})
    box.use_python(*BEFORE)
    assert missing(box) == []
    box.use_python(*AFTER)
    message_by_line = {line: message.partition(" See: ")[0] for line, message in missing(box)}
    assert message_by_line[1] == '"jinja2" 3.1.6: jinja2 has no Markup. Markup is in markupsafe.'
    assert message_by_line[3] == '"packaging" 22.0: packaging.version has no LegacyVersion. Near: Version.'
    assert message_by_line[5].startswith(
        '"httpx" 0.28.1: httpx.Client() takes no keyword proxies. Near: proxy. It takes (*, auth'
    )
    assert message_by_line[7].endswith("`np.float_` was removed in the NumPy 2.0 release. Use `np.float64` instead.")


def test_it_warns_and_denies_also_for_a_proven_package(box):
    box.use_python(*PACKAGES)
    box.record("httpx")
    box.add({"a.py": PROXIES})
    missing(box)  # so that the hook's half second is not what is tested
    first, again = box.write("b.py", PROXIES), box.write("b.py", PROXIES)
    assert first.decision is None
    assert "takes no keyword proxies" in first.context
    assert again.silent
    assert first.notice.startswith("[apiproof] b.py uses what the installed version does not have")
    box.configure("block")
    reply = box.write("b.py", PROXIES)
    assert reply.decision == "deny"
    assert "(line 2)" in reply.reason
    assert "apiproof: ignore" in reply.reason
    assert box.edit("a.py", "import httpx\n", "import httpx\nhttpx.get\n").decision is None
    assert box.edit("a.py", "httpx.Client(", "client = httpx.Client(").decision is None
    assert box.edit("a.py", "import httpx\n", "import httpx\nhttpx.gett\n").decision == "deny"
    for settings in ({"skip": ["httpx"]}, {"ours": {"check_names": False}}):
        box.configure("block", **settings)
        assert box.write("b.py", PROXIES).decision is None


def test_out_of_time_is_unknown(box, mocker):
    box.use_python(*PACKAGES)
    change = change_between(str(box.root / "a.py"), [], PROXIES, 1000)
    mocker.patch.object(calls, "SECONDS_KEPT_BACK", 11)

    def codes(budget):
        return [finding.code for finding in judge(change, Project(str(box.root)), budget).findings]

    assert codes(Budget(10)) == ["missing"]
    assert codes(UNLIMITED) == ["missing", "no-such-name"]


def test_an_editable_installs_change_is_noticed_and_none_of_it_runs(box):
    source = box.folder / "elsewhere"
    (source / "src/kit").mkdir(parents=True)
    box.pretend_installed("kit", "1.0", "kit.pth")
    box.add(
        {f"{SITE}/kit.pth": f"{source}/src\n", f"{SITE}/kit-1.0.dist-info/direct_url.json": {"url": source.as_uri()}}
    )
    box.add({"a.py": "from kit import new\n"})
    for text, expected_count in (("open('ran', 'w')\n", 1), ("new = 1\n", 0)):
        (source / "src/kit/__init__.py").write_text(text)
        time.sleep(0.05)
        assert len(missing(box)) == expected_count
    assert not (box.root / "ran").exists()


@pytest.mark.parametrize(
    "body",
    ["from pydantic import BaseModel; assert BaseModel.Config", "assert pydantic.BaseModel.Config.extra"],
)
def test_what_a_proof_saw_missing_on_this_version(box, body):
    box.use_python(*PACKAGES)
    box.add({"a.py": "import stripe\nfrom pydantic import BaseModel; BaseModel.Config, BaseModel.model_fields\n"})
    assert missing(box, "a.py") == []
    box.add(
        {"p.py": python_proof("pydantic", {"there": body, "so is": "assert pydantic.BaseModel.model_fields == {}"})}
    )
    path = box.root / box.json("record", "pydantic", "--proof", "p.py")["path"]

    [(line, message)] = missing(box, "a.py")

    assert line == 2
    assert "pydantic.BaseModel has no Config. A proof saw: " in message
    box.use_python("pydantic==2.11.5")
    assert missing(box, "a.py") == []
    box.use_python(*PACKAGES)
    path.write_text(path.read_text().replace("pydantic.BaseModel.Config:", "pydantic.BaseModel:"))
    assert missing(box, "a.py") == []


def test_a_bundlers_own_subpath(box):
    box.add({"node_modules/vite/package.json": {"version": "6.0.0", "exports": {"./client": "./client.js"}}})
    box.add({"a.js": "import 'vite/modulepreload-polyfill'\nimport 'vite/nope'\n"})
    assert [line for line, _ in missing(box)] == [2]


def test_npm_subpaths(box):
    box.use_npm("uuid@8.3.2", "lodash@4.17.21", "rxjs@7.8.2")
    wrong = "import v4 from 'uuid/v4'\nrequire('lodash/debounse')\nimport 'rxjs/internal/Subjekt'\n"
    fine = "import 'uuid/package.json'; import 'lodash/fp/map'; import 'rxjs/internal/Subject'\n"
    guarded = "try {\n  require('uuid/v1')\n} catch {}\nimport 'uuid/v3' // apiproof: ignore\n"
    box.add({"a.js": wrong + fine + guarded})
    assert missing(box) == [
        (1, '"uuid" 8.3.2: it neither exports nor has uuid/v4. It exports only uuid.'),
        (2, '"lodash" 4.17.21: it neither exports nor has lodash/debounse. Near: debounce.'),
        (3, '"rxjs" 7.8.2: it neither exports nor has rxjs/internal/Subjekt. Near: Subject.'),
    ]
    assert subprocess.run(
        ["node", "-e", "require('uuid/v4')"], cwd=box.root, env=tools.OUTSIDE, capture_output=True
    ).returncode
    box.use_npm("uuid@3.4.0")
    assert missing(box) == []


REQUESTS = '[project]\nname = "shop"\ndependencies = ["requests>=2"]\n'


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"pyproject.toml": REQUESTS}, "`pip install -e .`"),
        ({"pyproject.toml": REQUESTS, "uv.lock": ""}, "`uv sync`"),
        ({"pyproject.toml": '[dependency-groups]\nci = ["requests"]\n', "uv.lock": ""}, "`uv sync --group ci`"),
        ({"pyproject.toml": '[tool.poetry.group.dev.dependencies]\nrequests = "*"\n'}, "`poetry install`"),
        ({"requirements/dev.txt": "\ufeff# tools\r\nRequests>=2\r\n"}, "`pip install -r requirements/dev.txt`"),
        ({"Pipfile": '[packages]\nrequests = "*"\n'}, "`pipenv install --dev`"),
        ({"api/setup.cfg": "[options]\ninstall_requires =\n  requests\n"}, '`pip install -e .` in "api"'),
    ],
)
def test_a_declared_package_gets_the_projects_own_command(box, files, advice):
    box.add(files)
    assert (
        f"requests: declared, but not installed: run {advice} first."
        in box.write("api/a.py", "import requests\n").context
    )


def test_a_folder_named_like_uv_is_no_uv_workspace(box):
    box.add({"louvre/poetry.lock": "", "louvre/api/pyproject.toml": REQUESTS})
    assert "run `pip install -e .` in" in box.write("louvre/api/a.py", "import requests\n").context


def test_an_invented_name_gets_a_near_match_and_no_command(box):
    box.add({"pyproject.toml": REQUESTS, "package.json": {"dependencies": {"date-fns": "4"}}, "pnpm-lock.yaml": ""})
    context = box.write("a.py", "import reqests\n").context
    assert (
        "neither installed nor declared; the project depends on requests. Confirm the name before adding it." in context
    )
    assert "install " not in context
    context = box.write("a.ts", "import 'date-fn'\nimport 'date-fns'\n").context
    assert "depends on date-fns" in context
    assert "run `pnpm install` first" in context
