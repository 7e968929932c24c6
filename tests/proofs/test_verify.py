import time
from xml.etree import ElementTree

import pytest

from apiproof.project.project import Project
from apiproof.registry.index import Registry
from apiproof.registry.state import state_of
from tests.helpers import tools
from tests.helpers.proofs import PACKAGES, claims, python_proof, snapshot

HOLDS = "assert httpx.URL('http://a/b').path == '/b'"
MERGES = "assert httpx.Request('GET', 'http://t/?a=1', params={'b': 2}).url.query == b'a=1&b=2'"
REJECTS = (
    "assert marshmallow.Schema.from_dict({'a': marshmallow.fields.Int(validate=lambda n: False)})().validate({'a': 1})"
)
OCTAL = """
import assert from 'node:assert'
import test from 'node:test'
import yaml from 'js-yaml'
test('breaks', () => assert.equal(yaml.load('0123'), 83))
test('holds', () => assert.equal(yaml.load('1'), 1))
"""
UPGRADES = {
    "httpx": ("httpx==0.27.2", "httpx==0.28.1", python_proof("httpx", {"breaks": MERGES, "holds": HOLDS})),
    "marshmallow": (
        "marshmallow==3.26.1",
        "marshmallow==4.0.0",
        python_proof("marshmallow", {"breaks": REJECTS, "holds": "assert marshmallow.Schema().load({}) == {}"}),
    ),
    "js-yaml": ("js-yaml@3.14.1", "js-yaml@4.1.0", OCTAL),
}


def use(box, *specs):
    (box.use_npm if "@" in specs[0] else box.use_python)(*specs)


def recorded(box, target, proof, *flags, **env):
    name = "../p.mjs" if "node:test" in proof else "../p.py"
    box.add({name: proof})
    return box.json("record", target, "--proof", name, *flags, **env)


def changed(results):
    return [
        (it["claim"], it["before"], it["after"])
        for each in results
        for it in each["claims"]
        if it["outcome"] != "verified"
    ]


@pytest.mark.parametrize("name", UPGRADES)
def test_an_upgrade_that_breaks_silently(box, name):
    old, new, proof = UPGRADES[name]
    use(box, old)
    user = "a.js" if "@" in old else "a.py"
    box.add({user: f"require('{name}').load('1')" if "@" in old else f"import {name}"})
    recorded(box, name, proof)
    assert box.run("verify").returncode == 0
    box.reach_the_index()
    before = snapshot(box.root), snapshot(box.root / ".venv/")

    tried = box.json("verify", "--with", new, "--json", code=1)

    assert changed(tried) == [("breaks", "pass", "fail")]
    assert new.endswith(tried[0]["packages"][0]["version"])
    assert (snapshot(box.root), snapshot(box.root / ".venv/")) == before
    assert box.json("check", name)["state"] == "proven"

    use(box, new)
    before = snapshot(box.root)
    real = box.json("verify", "--json", code=1)
    assert (changed(real), real[0]["files"]) == (changed(tried), [user])
    assert snapshot(box.root) == before
    assert box.json("check", name)["state"] == "stale"

    assert box.run("verify", "--update").returncode == 1
    assert box.run("verify", "--update").returncode == 0
    assert f"was true on {old.replace('@', '=').rpartition('=')[2]}" in box.after_read(user).context


def test_the_report_and_junit(box):
    use(box, "httpx==0.27.2")
    recorded(box, "httpx <query>", UPGRADES["httpx"][2])
    box.record("typed")
    box.add({"a.py": "import httpx"})
    use(box, "httpx==0.28.1")

    done = box.run("verify", "--junit", "out/report.xml")

    assert done.stdout.splitlines() == [
        "changed       httpx <query> (httpx 0.27.2 -> 0.28.1)",
        "  - breaks",
        "    before: true",
        "    after:  false (assert b'b=2' == b'a=1&b=2')",
        "  imported by: a.py",
        'no proof      typed: run /apiproof:explore-api "typed"',
        "",
        "2 records: 1 changed, 1 with no proof.",
        "Mend the code that relies on what changed, then record it with: apiproof verify --update",
    ]
    report = ElementTree.parse(box.root / "out/report.xml").getroot()
    assert [report.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["3", "1", "0", "1"]
    assert [box.run("verify", target).returncode for target in ("typed", "unknown")] == [2, 2]


def test_a_clean_replay_renews_a_record_here_and_leaves_the_file(box):
    box.configure("block")
    use(box, "httpx==0.27.2")
    recorded(box, "httpx urls", python_proof("httpx", {"holds": HOLDS}))
    use(box, "httpx==0.28.1")
    line = '- "httpx" 0.28.1: proven on 0.27.2. Run: apiproof verify "httpx urls"'
    assert line in box.write("a.py", "import httpx").reason
    before = snapshot(box.root)

    assert box.run("verify").returncode == 0

    assert snapshot(box.root) == before
    assert box.write("a.py", "import httpx").decision is None
    box.run("mark-stale", "httpx urls")
    assert box.run("verify").returncode == 0
    assert box.json("check", "httpx urls")["state"] == "stale"
    box.run("verify", "--update")
    assert box.json("check", "httpx urls", "--stale-aware")["proven_version"] == "0.28.1"


def test_a_renewal_ages_too(box, mocker):
    use(box, "httpx==0.27.2")
    recorded(box, "httpx", python_proof("httpx", {"holds": HOLDS}))
    use(box, "httpx==0.28.1")
    box.run("verify")
    mocker.patch("time.time", return_value=time.time() + 362 * 86400)
    assert state_of(Registry(str(box.root)).find("httpx"), Project(str(box.root))).name == "stale"


def test_a_claim_that_is_now_skipped_is_never_erased(box):
    use(box, *PACKAGES)
    tests = {"holds": HOLDS, "moody": f"os.environ.get('SKIP') and pytest.skip('no'); {HOLDS}"}
    recorded(box, "httpx", python_proof("httpx, os, pytest", tests))
    before = snapshot(box.root)
    [result] = box.json("verify", "--update", "--json", code=2, SKIP="1")
    assert (result["outcome"], changed([result])) == ("could not run", [("moody", "pass", "untested")])
    assert snapshot(box.root) == before


def test_a_live_proof_runs_only_on_request(box):
    use(box, *PACKAGES)
    recorded(box, "httpx", python_proof("httpx", {"holds": HOLDS}), "--env", "API_KEY", API_KEY="secret-1")

    def outcome(*arguments, code=0, **env):
        return box.json("verify", "--json", *arguments, code=code, **env)[0]["outcome"]

    assert outcome(API_KEY="secret-1") == "live"
    assert outcome("--live", API_KEY="secret-1") == outcome("httpx", API_KEY="secret-1") == "verified"
    assert outcome("--live", code=2) == "could not run"
    assert box.run("prove", "httpx").stderr == "Error: the proof needs API_KEY, which is not set\n"


def test_a_record_cannot_point_at_a_file_outside_the_registry(box):
    box.add({"evil.py": "open('ran', 'w')"})
    box.record("x", proof={"path": "evil.py"})
    assert box.json("verify", "--json", code=2)[0]["detail"] == "its proof is gone"
    assert not (box.root / "ran").exists()


def test_an_overlay_hides_the_old_release_and_keeps_other_versions(box):
    use(box, "setuptools==75.8.0", "httpx==0.27.2", "idna==3.4", "jaraco.classes==3.4.0", "jaraco.context==6.0.1")
    tests = {
        "old module": "assert importlib.util.find_spec('pkg_resources')",
        "same idna": "assert importlib.metadata.version('idna') == '3.4' and httpx.URL('http://é.fr').raw_host",
        "namespace": "assert importlib.import_module('jaraco.context') and importlib.import_module('jaraco.classes')",
    }
    names = ("setuptools", "httpx", "jaraco.context")
    flags = [word for name in names for word in ("--package", name)]
    recorded(box, "several", python_proof("httpx, importlib.util, importlib.metadata", tests), *flags)
    box.reach_the_index()
    specs = ("setuptools==82.0.0", "httpx==0.28.1", "jaraco.classes==3.3.1")
    results = box.json("verify", "--json", *(word for spec in specs for word in ("--with", spec)), code=1)
    assert changed(results) == [("old module", "pass", "fail")]


def test_an_overlay_has_the_projects_programs_and_they_see_the_new_release(box):
    use(box, "pygments==2.18.0", "httpx==0.27.2", "ruff==0.8.0")
    run = "subprocess.run({}, capture_output=True, text=True)".format
    tests = {
        "script": "assert '2.18' in " + run("['pygmentize', '-V']") + ".stdout",
        "its Python": "assert sys.prefix in shutil.which('httpx') and sys.prefix in open(shutil.which('httpx')).read()",
        "binary": "assert '0.8.0' in " + run("[sys.executable, '-m', 'ruff', '--version']") + ".stdout",
    }
    recorded(box, "programs", python_proof("shutil, subprocess, sys", tests), "--package", "pygments")
    box.reach_the_index()
    assert changed(box.json("verify", "--json", "--with", "pygments==2.19.1", code=1)) == [("script", "pass", "fail")]


def test_a_node_overlay_has_the_projects_programs(box):
    use(box, "js-yaml@4.1.0", "ms@2.1.2")
    proof = """
        const test = require('node:test'), assert = require('assert'), { execSync } = require('child_process')
        test('program', () => assert.match(String(execSync('node_modules/.bin/js-yaml --version')), /4.1.0/))
    """
    box.add({"../p.cjs": proof})
    box.run("record", "js-yaml", "--proof", "../p.cjs")
    box.reach_the_index()
    assert [it["outcome"] for it in box.json("verify", "--json", "--with", "ms@2.1.3")] == ["verified"]


def test_a_node_overlay_keeps_other_versions_and_reaches_peers(box):
    use(box, "ajv@8.11.0", "ajv-errors@3.0.0", "fast-deep-equal@3.1.3", "require-from-string@2.0.2", "uri-js@4.2.2")
    proof = """
        const test = require('node:test'), assert = require('assert'), { createRequire } = require('module')
        const from = (name, other) => createRequire(require.resolve(name))(`${other}/package.json`).version
        test('peer', () => assert.equal(require('ajv-errors') && from('ajv-errors', 'ajv'), '8.11.0'))
        test('other', () => assert.equal(require('ajv') && from('ajv', 'uri-js'), '4.2.2'))
    """
    box.add({"../p.cjs": proof})
    assert claims(box.json("record", "x", "--proof", "../p.cjs")) == {"peer": "pass", "other": "pass"}
    box.reach_the_index()
    assert changed(box.json("verify", "--json", "--with", "ajv@8.12.0", code=1)) == [("peer", "pass", "fail")]


@pytest.mark.parametrize(
    ("spec", "flipped"), [("js-yaml@3.14.0", ["through", "program"]), ("js-yaml@4.1.0", ["program"])]
)
def test_a_node_overlay_reaches_dependents_whose_range_allows_it_and_subprocesses(box, spec, flipped):
    use(box, "gray-matter@4.0.3", "js-yaml@3.13.1")
    proof = """
        const test = require('node:test'), assert = require('assert'), matter = require('gray-matter')
        const { execSync } = require('child_process')
        test('through', () => assert.match(matter.stringify('', { a: '=' }), /a: =/))
        test('program', () => assert.match(String(execSync(`node -p "require('js-yaml/package').version"`)), /3.13.1/))
    """
    box.add({"../p.cjs": proof})
    assert claims(box.json("record", "x", "--proof", "../p.cjs")) == {"through": "pass", "program": "pass"}
    box.reach_the_index()
    assert [it[0] for it in changed(box.json("verify", "--json", "--with", spec, code=1))] == flipped


def test_an_overlay_that_is_not_what_was_loaded(box):
    use(box, "httpx==0.27.2")
    recorded(box, "httpx", UPGRADES["httpx"][2])
    box.reach_the_index()
    site = next((box.root / ".venv").glob("lib/*/site-packages"))
    [result] = box.json("verify", "--json", "--with", "httpx==0.28.1", code=2, PYTHONPATH=str(site))
    assert result["detail"] == "the proof loaded httpx 0.27.2, not 0.28.1"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--with", "httpx==999"], "could not be installed"),
        (["--with=--index-url=x"], "is not a spec"),
        (["--with", "js-yaml@4"], "no proof runs where"),
        (["--with", "httpx==0.28.1", "--update"], "cannot go with"),
    ],
)
def test_an_overlay_that_cannot_be_made(box, arguments, cause):
    use(box, "httpx==0.27.2")
    recorded(box, "httpx", UPGRADES["httpx"][2])
    box.reach_the_index()
    done = box.run("verify", *arguments)
    assert done.returncode == 2
    assert cause in done.stdout + done.stderr


def test_about(box):
    use(box, "httpx==0.27.2")
    recorded(box, "httpx query", UPGRADES["httpx"][2])
    use(box, "httpx==0.28.1")
    box.add({"a.py": "import httpx"})
    text = box.run("about", "httpx pools").stdout
    assert text.startswith('This target has no record.\nRelated: "httpx query" is stale (proven on 0.27.2')
    assert "Installed: httpx 0.28.1 (pypi)" in text
    assert text.endswith("Imported by: a.py\nWrite the proof to: .ll/learning-tests/drafts/httpx-pools.py\n")
    [source] = box.json("about", "httpx", "--json")["packages"][0]["source"]
    assert (box.root / source / "_client.py").exists()


def test_the_tour(box):
    box.reach_the_index()
    done = box.run(launcher=tools.CHECKOUT / "examples/tour")
    assert done.returncode == 0, done.stdout + done.stderr
    verdicts = [line for line in done.stdout.splitlines() if line.startswith(("search.py:", "export.py:", "changed"))]
    assert verdicts == [
        "search.py: DENIED",
        "search.py: written",
        "export.py: DENIED",
        "changed       httpx query params (httpx 0.27.2 -> 0.28.1)",
        "export.py: written",
    ]
