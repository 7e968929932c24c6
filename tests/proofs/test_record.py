import base64
import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from apiproof.project.project import Project
from apiproof.proofs import recording
from apiproof.proofs.proof import Proof
from apiproof.proofs.runner import Run
from apiproof.proofs.secrets import Secrets
from apiproof.registry.index import Registry
from apiproof.registry.record import Claim
from apiproof.support import files
from tests.helpers import tools
from tests.helpers.proofs import PACKAGES, claims, is_running, python_proof, snapshot

RECORD = ".ll/learning-tests/yaml.md"
KEPT = ".ll/learning-tests/proofs/test_yaml.py"
TRUE = {"no is False": "assert yaml.safe_load('no') is False"}
FALSE = {"no is text": "assert yaml.safe_load('no') == 'no'"}


@pytest.fixture(autouse=True)
def _packages(box):
    box.use_python(*PACKAGES)


def record(box, tests, *flags, target="yaml", imports="yaml", **env):
    box.add({"p.py": python_proof(imports, tests)})
    return box.run("record", target, "--proof", "p.py", *flags, **env)


def test_all_that_is_written(box):
    done = record(box, {**TRUE, **FALSE}, "--assume", "yes: it is")
    printed = json.loads(done.stdout)
    runtime, receipt = printed["proof"]["runtime"], printed["proof"]["receipt"]
    used = ["  packages:", "  - PyYAML", "  names:", "  - yaml.safe_load"]

    assert (done.returncode, done.stdout) == (0, box.run("check", "yaml").stdout)
    assert box.read(KEPT) == box.read("p.py")
    assert box.read(RECORD).splitlines() == [
        "---",
        "target: yaml",
        f"date: '{date.today()}'",
        "status: proven",
        "assertions:",
        "- claim: no is False",
        "  result: pass",
        *used,
        "- claim: no is text",
        "  result: fail",
        "  observed: assert False == 'no'",
        *used,
        "- claim: 'yes: it is'",
        "  result: untested",
        "raw_output_path: .ll/learning-tests/raw/yaml.txt",
        "proven_package: PyYAML",
        "proven_version: 6.0.2",
        "packages:",
        "- name: PyYAML",
        "  ecosystem: pypi",
        "  version: 6.0.2",
        "proof:",
        f"  path: {KEPT}",
        "  folder: .",
        f"  runtime: {runtime}",
        f"  receipt: {receipt}",
        "---",
    ]
    first = snapshot(box.root / ".ll")
    record(box, {**TRUE, **FALSE})
    assert snapshot(box.root / ".ll") == first


@pytest.mark.skipif(sys.version_info < (3, 11), reason="little-loops needs Python 3.11")
def test_little_loops_opens_what_we_write(box):
    odd = ["no", "1.10", "null", "a: b # c", "--- é \\\\ 'q'", "2026-01-02"]
    ours = json.loads(record(box, dict.fromkeys(odd, TRUE["no is False"]), target="1.10").stdout)
    box.run("record", "only assumed", "--assume", "~")
    theirs = tools.virtualenv("little-loops==1.167.0") / "bin/ll-learning-tests"

    checked = box.json("check", "1.10", launcher=theirs)

    ours["assertions"] = [{"claim": claim, "result": result} for claim, result in claims(ours).items()]
    assert checked == {key: ours[key] for key in checked}
    assert len(checked["assertions"]) == len(odd)
    assert box.json("list", launcher=theirs)[1]["assertions"] == [{"claim": "~", "result": "untested"}]


def test_refuted(box):
    done = record(box, FALSE)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "refuted")


@pytest.mark.parametrize(
    ("imports", "tests", "flags", "cause"),
    [
        ("stripe", TRUE, [], "stripe is not installed"),
        ("yaml, stripe", TRUE, [], "could not be loaded: ModuleNotFoundError: No module named 'stripe'"),
        ("yaml", {"a": "assert ("}, [], "syntax error"),
        ("yaml", {}, [], "has no tests"),
        ("yaml", {"a": "assert True"}, [], "no claim was decided"),
        ("yaml, os", {**TRUE, "a": "os._exit(7)"}, [], "exit status 7 and no results"),
        ("yaml, pytest", {**TRUE, "a": "pytest.exit('x')"}, [], "stopped early"),
        ("yaml, time", {**TRUE, "a": "time.sleep(60)"}, ["--timeout", "3"], "timed out after 3 seconds"),
        (
            "yaml, os",
            {**TRUE, "a": "open(os.getenv('HOME') + '/../my project/p.py', 'a').write('#')"},
            [],
            "changed while it ran",
        ),
        ("yaml", {**TRUE, "a": "open(__file__, 'a').write('#')"}, [], "changed while it ran"),
    ],
)
def test_a_broken_run_changes_nothing(box, imports, tests, flags, cause):
    record(box, TRUE)
    before = snapshot(box.root / ".ll")

    done = record(box, tests, *flags, imports=imports)

    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    after = snapshot(box.root / ".ll")
    assert cause.encode() in after.pop("learning-tests/raw/yaml.inconclusive.txt")
    assert after == before


def test_the_projects_own_test_setup_does_not_interfere(box):
    box.add({"conftest.py": "raise SystemExit", "pytest.ini": "[pytest]\naddopts = --nope", "yaml/notes.txt": ""})
    box.add({"yaml.py": "raise SystemExit", "pytest.py": "raise SystemExit"})
    before = set(os.listdir(box.root))
    done = record(box, TRUE, "--package", "PyYAML", PYTEST_ADDOPTS="--nope", PYTHONOPTIMIZE="2")
    assert done.returncode == 0, done.stderr
    assert set(os.listdir(box.root)) - before == {".ll", "p.py"}


@pytest.mark.parametrize(("name", "version"), [("packaging", "21.3"), ("pluggy", "0.13.1"), ("pydantic", "1.10.22")])
def test_a_proof_sees_the_projects_copy_of_what_we_use_too(box, name, version):
    box.use_python("packaging==21.3", "pluggy==0.13.1", "pydantic==1.10.22")
    done = record(box, {"a": f"assert {name}.__version__ == {version!r}"}, target=name, imports=name)
    assert (done.returncode, json.loads(done.stdout)["proven_version"]) == (0, version)


def test_our_copy_does_not_stand_in_for_a_missing_one(box):
    done = record(box, {"a": "assert pluggy.HookimplMarker"}, target="pluggy", imports="pluggy")
    assert done.returncode == 2
    assert "pluggy is not installed" in done.stderr


def test_a_proof_about_a_pytest_plugin_uses_the_projects_pytest(box):
    box.use_python("pytest==8.0.2", "pytest-mock==3.14.0")
    box.add(
        {"p.py": "import os\ndef test_spy_counts_calls(mocker):\n    assert mocker.spy(os, 'getcwd').call_count == 0\n"}
    )
    printed = box.json("record", "pytest-mock spies", "--proof", "p.py")
    assert (printed["proven_version"], claims(printed)) == ("3.14.0", {"spy counts calls": "pass"})


def test_a_module_that_shadows_the_installed_one_is_noticed(box):
    box.add({"../elsewhere/yaml.py": "def safe_load(text): return False"})
    done = record(box, TRUE, PYTHONPATH=str(box.folder / "elsewhere"))
    assert done.returncode == 2
    assert "not the installed PyYAML 6.0.2" in done.stderr


@pytest.mark.parametrize(
    ("target", "flags", "covered"),
    [
        ("loading with PyYAML", [], ["PyYAML"]),
        ("loading", [], ["PyYAML", "httpx"]),
        ("httpx", ["--package", "yaml", "--package", "pydantic"], ["PyYAML", "pydantic"]),
    ],
)
def test_which_packages_are_covered(box, target, flags, covered):
    done = record(box, TRUE, *flags, target=target, imports="yaml, httpx, pytest, os")
    assert [package["name"] for package in json.loads(done.stdout)["packages"]] == covered


def test_a_proof_that_leaves_the_package_out_lets_no_import_through(box):
    box.configure("block")
    empty = {"a": "assert json.loads('1') == 1"}
    assert record(box, empty, target="httpx", imports="json").returncode == 2
    done = record(box, empty, target="stripe", imports="json")
    assert (done.returncode, json.loads(done.stdout)["packages"]) == (0, [])
    assert box.write("a.py", "import stripe, httpx").flagged == {"stripe", "httpx"}


def test_a_folder_of_a_monorepo(box):
    box.use_python("httpx==0.27.2", at="api/.venv")
    done = record(box, {"a": "assert httpx.Client(proxies={})"}, "--in", "api", target="httpx", imports="httpx")
    assert (json.loads(done.stdout)["proven_version"], json.loads(done.stdout)["state"]) == ("0.27.2", "proven")
    assert box.run("verify").returncode == 0
    assert record(box, TRUE, "--in", "..").stderr == "Error: .. is not a folder in the project\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.js", "const { test } = require('node:test'), assert = require('assert'), { load } = require('js-yaml')"),
        ("p.js", "import test from 'node:test'; import * as assert from 'assert'; import { load } from 'js-yaml'"),
        (
            "p.cts",
            "import { test } from 'node:test'; import assert = require('assert'); import { load } from 'js-yaml'",
        ),
        (
            "p.ts",
            "import { test } from 'node:test'; import assert from 'assert'; import { load, LoadOptions } from 'js-yaml'"
            "\nenum A { B }\nconst options: LoadOptions = {}",
        ),
    ],
)
def test_each_kind_of_node_proof(box, name, text):
    box.use_npm("js-yaml@4.1.0", at="web/node_modules")
    box.add({"package.json": {"type": "commonjs"}, name: text + "\ntest('a', () => assert.equal(load('0123'), 123))"})
    printed = box.json("record", "js-yaml", "--proof", name, "--in", "web")
    assert claims(printed) == {"a": "pass"}
    assert printed["packages"] == [{"name": "js-yaml", "ecosystem": "npm", "version": "4.1.0"}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("import 'left-out'", "left-out is not installed"),
        ("import { old } from 'js-yaml'; old()", "does not provide an export named 'old'"),
        ("import 'js-yaml'; test(", "syntax error at line 2"),
        ("import 'js-yaml'", "has no tests"),
        ("import 'js-yaml'; test('a', () => process.exit(0))", "ended the process"),
    ],
)
def test_a_broken_node_run(box, text, cause):
    box.use_npm("js-yaml@4.1.0")
    box.add({"p.mjs": f"import test from 'node:test'\n{text}"})
    done = box.run("record", "x", "--proof", "p.mjs")
    assert done.returncode == 2
    assert cause in done.stderr


def test_assumptions(box):
    only = box.json("record", "yaml", "--assume", "No is False.", "--assume", "it is fast")
    assert (only["status"], only["state"], only["reason"]) == ("stale", "stale", "only assumed")
    assert claims(json.loads(record(box, TRUE).stdout)) == {"no is False": "pass", "it is fast": "untested"}
    more = box.json("record", "yaml", "--assume", "it is safe", "--assume", "no is false")
    assert (more["state"], list(claims(more))) == ("proven", ["no is False", "it is fast", "it is safe"])


def test_a_skipped_test_erases_neither_an_assumption_nor_a_warning(box):
    record(box, {**TRUE, **FALSE}, "--assume", "it is fast")
    skipped = record(
        box, {**TRUE, "no is text": "pytest.skip()", "it is fast": "pytest.skip()"}, imports="yaml, pytest"
    )
    assert f"- no is text | skipped: Skipped | was false on {date.today()}" in skipped.stderr
    assert claims(json.loads(record(box, TRUE).stdout)) == {"no is False": "pass", "it is fast": "untested"}


@pytest.mark.parametrize("user", ["", "a", "api", "user"])
def test_a_secret_in_basic_authentication(monkeypatch, user):
    monkeypatch.setenv("KEY", "an-api-key-of-ours")
    header = base64.b64encode(f"{user}:an-api-key-of-ours".encode()).decode()
    assert re.fullmatch(r"'\[redacted\]\w{0,3}'", Secrets(["KEY"]).redact(f"'Basic {header}'"))


def test_git_still_runs_with_settings_in_the_environment(box):
    tests = {"a": "assert subprocess.run(['git', 'config', '-l']).returncode == 0"}
    settings = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "a.b", "GIT_CONFIG_VALUE_0": "c"}
    assert record(box, tests, target="git", imports="subprocess", **settings).returncode == 0


def test_a_rewrite_keeps_what_is_not_ours(box):
    typed = (
        "---\n# top\ntarget: yaml  # why\ndate: 2020-01-02\nowner: 1.10\nassertions:  # all\n"
        "  - claim: gone # bye\n    result: pass\n  # about no\n  - claim: no is False\n    ticket: 010\n"
        "    result: fail  # odd\n# after\nproven_version: '1'\n---\nNotes.\n"
    )
    box.add({RECORD: typed})
    done = record(box, {"new": TRUE["no is False"], **TRUE})
    text = box.read(RECORD)
    assert text.startswith(
        f"---\n# top\ntarget: yaml  # why\ndate: '{date.today()}'\nowner: 1.10\nassertions:\n# all\n# bye\n"
    )
    assert "# about no\n# odd\n- claim: no is False\n  result: pass\n  was: false on 1\n" in text
    assert "  - yaml.safe_load\n  ticket: 010\n# after\n" in text
    assert text.endswith("---\nNotes.\n")
    assert "- gone (was true)" in done.stderr


def test_targets_that_share_a_slug_or_have_none(box):
    targets = ["C++", "C#", "../..", "x" * 200]
    for target in targets:
        assert record(box, {target[:5]: TRUE["no is False"]}, target=target).returncode == 0
    assert [claims(box.json("check", target, "--stale-aware")) for target in targets] == [
        {it[:5]: "pass"} for it in targets
    ]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (KEPT, "is False", "is True"),
        (RECORD, "result: fail", "result: pass"),
        (RECORD, "claim: no is False", "claim: yes is False"),
        (RECORD, f"{date.today()}", "2099-01-01"),
        (RECORD, "  version: 6.0.2", "  version: 7.0.0"),
    ],
)
def test_an_edit_breaks_the_receipt(box, path, old, new):
    record(box, {**TRUE, **FALSE})
    box.json("check", "yaml", "--stale-aware")
    box.add({path: box.read(path).replace(old, new)})
    assert box.json("check", "yaml")["reason"] == "its proof or results were edited after the run"


def test_a_checkout_elsewhere_with_crlf_keeps_the_receipt(box):
    record(box, TRUE)
    box.add({path: box.read(path).replace("\n", "\r\n") for path in (KEPT, RECORD)})
    box.root = shutil.move(box.root, box.folder / "moved")
    assert box.json("check", "yaml")["state"] == "proven"
    (box.root / KEPT).unlink()
    assert box.json("check", "yaml")["reason"] == "its proof is gone"


def test_secrets_stay_out(box):
    given, withheld, shaped = "given/+s3cret", "withheld-value-123", "ghp_" + "a1" * 18
    tests = {
        "withheld": "assert yaml.dump([os.environ.get('MY_TOKEN'), os.environ['PLAIN']]) == '- null\\n- x\\n'",
        "shown": "print('ghp_' + 'a1' * 18, os.getcwd(), os.environ['HOME'], __file__, '\\x1b[31m', object())\n"
        "    assert yaml.safe_load(os.environ['API_KEY']) == 1",
    }
    done = record(box, tests, "--env", "API_KEY", imports="yaml, os", API_KEY=given, MY_TOKEN=withheld, PLAIN="x")
    everything = done.stdout + done.stderr + b"".join(snapshot(box.root / ".ll").values()).decode()

    assert claims(json.loads(done.stdout)) == {"withheld": "pass", "shown": "fail"}
    assert "assert '[redacted]' == 1" in done.stderr
    assert "[redacted] . ~ <tmp>/test_proof.py  <object object at 0x…>" in everything
    assert [text for text in (given, withheld, shaped, str(box.folder)) if text in everything] == []
    for secret in (given, withheld, shaped):
        refused = record(box, {"a": f"key = {secret!r}"}, "--env", "API_KEY", API_KEY=given, MY_TOKEN=withheld)
        assert (refused.returncode, secret in refused.stderr) == (2, False)
        assert "would be committed" in refused.stderr
    assert "needs API_KEY, which is not set" in record(box, TRUE, "--env", "API_KEY").stderr


def test_output_is_capped(box):
    assert record(box, {**TRUE, "a": "print('x' * 20_000_000)"}).returncode == 0
    assert len(box.read(".ll/learning-tests/raw/yaml.txt")) < 70_000


def test_killing_apiproof_ends_the_proofs_processes(box):
    test = f"open('{box.root}/pid', 'w').write(str(subprocess.Popen(['sleep', '60']).pid)); time.sleep(60)"
    box.add({"p.py": python_proof("subprocess, time", {"a": test}), "pid": ""})
    running = subprocess.Popen([box.launcher, "record", "x", "--proof", "p.py"], cwd=box.root, env=box.env)
    while not box.read("pid") and running.poll() is None:
        time.sleep(0.02)
    running.send_signal(signal.SIGKILL)
    running.wait()
    assert any(time.sleep(0.02) or not is_running(box.read("pid")) for _ in range(500))


def consistent(box, name):
    [found] = Registry(str(box.root)).all()
    parts = [found.assertions[0].claim, box.read(found.proof.path), box.read(found.raw_output_path)]
    return found.has_valid_receipt and all(name in part for part in parts)


@pytest.mark.parametrize("writes", range(7))
def test_a_crash_after_any_write_leaves_one_whole_run(box, mocker, writes):
    def save(name):
        run = Run([Claim(name, "pass")], [], "python", name, None)
        recording.save("x", Proof(f"# {name}", ".py", str(box.root)), run, Project(str(box.root)))

    def write(path, data, **options):
        if "/.ll/" in path and not next(allowed, False):
            raise KeyboardInterrupt
        real(path, data, **options)

    save("first")
    real, allowed = files.write, iter([True] * writes)
    mocker.patch.object(files, "write", write)
    with pytest.raises(KeyboardInterrupt) if writes < 6 else contextlib.nullcontext():
        save("second")
    mocker.stopall()

    assert consistent(box, "first" if writes < 3 else "second")
    save("third")
    assert len(snapshot(box.root / ".ll")) == 3


def test_runs_at_the_same_time(box):
    names = [f"run{number}" for number in range(4)]
    box.add({f"{name}.py": python_proof("yaml", {name: TRUE["no is False"]}) for name in names})
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda name: box.json("record", "x", "--proof", f"{name}.py", "--assume", f"{name}?"), names))
    assert sum(consistent(box, name) for name in names) == 1
    assert len(claims(box.json("check", "x"))) == 5


def test_a_package_that_only_one_workspace_member_has(box):
    box.use_npm("js-yaml@3.14.1", at="packages/api/node_modules")
    proof = "import { test } from 'node:test'\nimport assert from 'node:assert'\nimport yaml from 'js-yaml'\n"
    box.add({"p.mjs": proof + "test('0123 is octal', () => assert.equal(yaml.load('0123'), 83))\n"})
    assert box.json("about", "js-yaml", "--json")["packages"][0]["folder"] == "packages/api"
    assert box.json("record", "js-yaml", "--proof", "p.mjs")["proof"]["folder"] == "packages/api"

    box.use_npm("js-yaml@4.1.0", at="packages/api/node_modules")
    assert "proven on 3.14.1" in box.after_shell("pnpm --filter api up js-yaml@4").context


def test_a_proof_that_is_not_utf8_is_refused(box):
    box.add({"p.py": "def test_a():\n    assert 'é'.upper() == 'É'\n".encode("cp1252")})
    done = box.run("record", "upper", "--proof", "p.py")
    assert done.returncode == 2
    assert "p.py is not UTF-8, from line 2" in done.stderr
