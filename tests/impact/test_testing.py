"""The source `test`."""

import signal
import subprocess
import sysconfig

import pytest

from apiproof.impact.report import Finding, Source
from apiproof.impact.suite.failures import place_in, read_results
from tests.helpers.proofs import snapshot
from tests.impact.upgrades import places

ANSWER = "def answer(): return %d"
LIBRARY = "import kit\ndef check():\n    open('written', 'w').close()\n    assert kit.answer() == 1\n"
TESTS = """import os, unittest, kit, library
class Test(unittest.TestCase):
    def test_passes(self): assert "apiproof-r-" in library.__file__
    def test_failed_before(self): assert False
    def test_breaks(self): library.check()
    def test_flaky(self):
        if kit.answer() == 2 and not os.path.exists("seen"):
            open("seen", "w").close()
            assert False
"""
NODE_TESTS = """const { test } = require('node:test')
test('passes', () => {})
test('failed before', () => { throw new Error('old') })
test('breaks', () => require('library')())
"""


@pytest.mark.parametrize("command", [".venv/bin/python -m unittest", "pytest -x --tb=no -rN"])
def test_new_failures_of_python_tests(upgrade, box, command):
    upgrade.python(ANSWER % 1, ANSWER % 2)
    script = f"#!{box.root}/.venv/bin/python\nimport pytest\nraise SystemExit(pytest.console_main())\n"
    box.add({"src/library.py": LIBRARY, "test_all.py": TESTS, ".venv/bin/pytest": script})
    box.add({upgrade.site / "own.pth": f"{box.root}/src\n{sysconfig.get_path('purelib')}\n"})
    upgrade.install("pytest_runner", "")
    with open(upgrade.site / "pytest_runner-1.0.0.dist-info/RECORD", "a") as record:
        record.write("../../../bin/pytest,,\n")
    before = snapshot(box.root)

    report = upgrade.report("kit==2.0.0", "--test", command, code=1)

    assert places(report) == [("src/library.py", 4, "test")]
    assert "test_breaks" in report["findings"][0]["message"]
    assert ["test_flaky" in note for note in report["notes"]] == [True, False]
    assert "fail with the old versions too" in report["notes"][-1]
    assert "test_failed_before" in report["notes"][-1]
    assert report["checked"]["tests"]
    assert snapshot(box.root) == before


def test_new_failures_of_node_tests_in_a_workspace(upgrade, box):
    upgrade.node("exports.answer = () => 1", "exports.answer = () => 2")
    manifest = {"workspaces": ["library"], "scripts": {"test": "node --test"}, "dependencies": {"kit": "*"}}
    library = "const kit = require('kit')\nmodule.exports = () => require('assert').equal(kit.answer(), 1)\n"
    box.add({"package.json": manifest, "all.test.js": NODE_TESTS, "library/index.js": library})
    box.add({"library/package.json": {"name": "library", "version": "1.0.0", "dependencies": {"kit": "*"}}})
    (box.root / "node_modules/library").symlink_to("../library")
    assert places(upgrade.report("kit@2", "--test", "npm test", code=1)) == [("library/index.js", 2, "test")]


@pytest.mark.parametrize(
    ("command", "why"),
    [("sleep 600", "did not finish in 3 seconds"), ("no-such-runner", "fail with the old"), ("tox -q", "of its own")],
)
def test_tests_that_show_nothing_are_unknown(upgrade, box, command, why):
    upgrade.node("", "")
    box.add({"app.cjs": "require('kit')\n"})
    report = upgrade.report("kit@2", "--test", command, "--timeout", "3", code=2)
    assert why in report["notes"][-1]
    assert not report["checked"]["tests"]


def test_code_that_was_mended_for_the_new_version_need_not_run_on_the_old(upgrade, box):
    upgrade.python("def old_name(): ...", "def new_name(): ...")
    box.add({"library.py": "from kit import new_name\n"})

    report = upgrade.report("kit==2.0.0", "--test", "python -c 'import library'", code=0)

    assert report["checked"]["tests"]
    assert "pass with the new versions" in report["notes"][-1]


HALF_MENDED = """import unittest, kit
class Test(unittest.TestCase):
    def test_passes(self): pass
    def test_mended(self): kit.new_name()
    def test_still_broken(self): assert kit.new_name() == 1
"""


def test_an_old_failure_of_mended_code_does_not_hide_a_new_one(upgrade, box):
    upgrade.python("def old_name(): return 1", "def new_name(): return 2")
    box.add({"test_all.py": HALF_MENDED})

    report = upgrade.report("kit==2.0.0", "--test", "python -m unittest", code=2)

    assert "test_still_broken" in report["notes"][-1]
    assert "test_mended" not in report["notes"][-1]


def test_tests_that_fail_on_both_sides_give_the_whole_error_of_the_new(upgrade, box):
    upgrade.python("def old_name(): ...", "def new_name(): ...")
    box.add({"library.py": "from kit import new_name\nimport no_such_module\n"})

    report = upgrade.report("kit==2.0.0", "--test", "python -c 'import library'", code=2)

    assert report["notes"][-1].endswith("No module named 'no_such_module'")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing_after_the_next(upgrade, box, ending):
    upgrade.node("", "")
    box.add({"app.cjs": "require('kit')\n"})
    before = snapshot(box.root)
    command = [box.launcher, "impact", "kit@2", "--test", "sleep 600"]
    with subprocess.Popen(command, cwd=box.root, env=box.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert any(b"Running the tests" in line for line in run.stderr)
        run.send_signal(ending)
        assert run.stdout.read() == b""

    assert upgrade.report("kit@2", code=0)["verdict"] == "nothing found"
    assert list(box.folder.glob("tmp/apiproof-*")) == []
    assert snapshot(box.root) == before


@pytest.mark.parametrize(
    ("output", "name"),
    [
        ("FAIL a.js\n  ● sums › adds\n\n    Error: no\n      at add (lib.js:2:9)\nTests: 1 passed", "sums › adds"),  # noqa: RUF001
        (" FAIL  a.ts > adds\nError: no\n ❯ add lib.js:2:9\n Tests  1 failed | 1 passed", "a.ts > adds"),  # noqa: RUF001
        ("  1 passing\n  1) sums\n       adds:\n     Error: no\n      at add (lib.js:2:9)\n", "sums adds"),
    ],
    ids=["jest", "vitest", "mocha"],
)
def test_the_output_of_other_runners(tmp_path, output, name):
    (tmp_path / "lib.js").touch()
    results = read_results(output, "")
    assert results.have_some_passed
    assert {name: failure.error for name, failure in results.failures.items()} == {name: "Error: no"}
    assert place_in(results.failures[name].trace, str(tmp_path), str(tmp_path)) == ("lib.js", 2)


def test_a_conftest_that_fails_adds_to_the_finding_at_its_cause(upgrade, box):
    upgrade.python("def gone(): ...", "")
    box.add({"library.py": "import kit\nkit.gone()\n"})
    box.add({"tests/test_all.py": "def test_one(): ...\n", "own/conftest.py": "import library\n"})
    box.add({upgrade.site / "own.pth": f"{sysconfig.get_path('purelib')}\n"})
    report = upgrade.report("kit==2.0.0", "--test", "python -m pytest .", code=1)
    assert places(report) == [("library.py", 2, "call")]
    assert "Fails: " in report["findings"][0]["message"]


def test_a_failure_inside_another_package_names_its_file(upgrade, box):
    upgrade.python("VERSION = 1", "")
    upgrade.install("frame", "import kit\ndef start(): return kit.VERSION\n")
    box.add({"test_all.py": "import frame\ndef test_start(): frame.start()\n"})
    box.add({upgrade.site / "own.pth": f"{sysconfig.get_path('purelib')}\n"})
    report = upgrade.report("kit==2.0.0", "--test", "python -m pytest .", code=1)
    assert places(report) == [("test_all.py", 2, "test")]
    assert "It is raised in the installed file frame.py:2." in report["findings"][0]["message"]


def test_the_tests_that_an_abort_leaves_open_have_one_cause():
    output = "not ok 1 plan != count\nnot ok 2 test exited without ending: cork\n"
    failures = read_results(output, "").failures
    assert list(failures) == ["plan != count", "cork"]
    assert {failure.error for failure in failures.values()} == {"the run ended before all its tests did"}


def test_an_error_that_ends_in_a_colon_makes_a_sentence():
    assert Finding(None, None, "kit", Source.TEST, "deep-equal:", detail="Fails: a").message == "deep-equal. Fails: a"
