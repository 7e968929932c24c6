"""--replay, on real upgrades."""

import zipfile

import pytest

from tests.helpers import tools
from tests.helpers.index import SECRET
from tests.helpers.proofs import python_proof, snapshot

NODE_PROOF = """
const test = require('node:test'), assert = require('assert'), acme = require('acme')
test('the answer is 1', () => assert.equal(acme.answer(), 1))
"""


def release(index, ecosystem, version, answer):
    if ecosystem == "npm":
        return index.tarball("acme", version, f"exports.answer = () => {answer}")
    return index.wheel("acme", version, f"def answer(): return {answer}\ndef name(): return 'acme'\n")


def install(box, index, ecosystem):
    wheel = release(index, ecosystem, "1.0.0", 1)
    if ecosystem == "npm":
        tools.sh("npm", "install", "acme", "--no-audit", "--no-update-notifier", cwd=box.root, env=box.env)
        box.add({"../proof.cjs": NODE_PROOF})
        box.json("record", "acme answer", "--proof", "../proof.cjs")
    else:
        zipfile.ZipFile(wheel).extractall(next(box.root.glob(".venv/lib/*/site-packages")))
        record(box, "acme answer", {"the answer is 1": "assert acme.answer() == 1"})


def record(box, target, tests, *flags, **env):
    box.add({"../proof.py": python_proof("acme", tests)})
    box.json("record", target, "--proof", "../proof.py", *flags, **env)


def upgrades(box, code):
    done = box.run("audit", "--replay")
    assert (done.returncode, done.stderr) == (code, "")
    return done.stdout.partition("## Upgrades\n\n")[2].partition("\n\n")[0].replace(".ll/learning-tests/", "")


@pytest.mark.parametrize("ecosystem", ["pypi", "npm"])
def test_an_upgrade_shows_nothing_or_names_the_claim_that_breaks(box, index, ecosystem):
    install(box, index, ecosystem)
    before = snapshot(box.root)
    assert upgrades(box, 0).startswith("- **acme 1.0.0**: nothing to upgrade, and the claims hold\n")

    release(index, ecosystem, "1.1.0", 1)
    assert upgrades(box, 0).startswith("- **acme 1.0.0 to 1.1.0**: nothing found in these claims, or in")

    release(index, ecosystem, "2.0.0", 2)
    assert upgrades(box, 1).startswith(
        "- **acme 1.0.0 to 2.0.0**: a claim breaks\n"
        "  - **acme answer** (acme-answer.md): changed\n"
        "    - the answer is 1: was true, now false ("
    )
    assert snapshot(box.root) == before


def test_a_broken_claim_comes_with_the_lines_that_use_it(box, index):
    install(box, index, "pypi")
    box.add({"a.py": "import acme\nacme.name()\nacme.answer()\n", "b.py": "import acme\n"})
    release(index, "pypi", "2.0.0", 2)
    assert upgrades(box, 1).endswith("\n      - Used at: a.py:3")


def test_one_broken_record_decides_and_a_live_one_is_not_run(box, index, other):
    install(box, index, "pypi")
    record(box, "acme name", {"it is named": "assert acme.name() == 'acme'"})
    record(box, "acme live", {"it is named": "assert acme.name() == 'acme'"}, "--env", "KEY", KEY="a-long-value")
    box.record("acme typed")
    other.private = True
    release(other, "pypi", "2.0.0", 2)
    box.add({".venv/pip.conf": f"[global]\nindex-url = http://me:{SECRET}@{other.address}/simple\n"})

    [upgrade] = box.json("audit", "--replay", "--json", code=1, KEY="a-long-value")["upgrades"]

    assert (upgrade["newest"], upgrade["verdict"]) == ("2.0.0", "breaks")
    assert [it["outcome"] for it in upgrade["replays"]] == ["changed", "live", "verified", "no proof"]


@pytest.mark.parametrize("ecosystem", ["pypi", "npm"])
def test_what_cannot_be_tried_is_unknown(box, index, ecosystem):
    install(box, index, ecosystem)
    release(index, ecosystem, "2.0.0", 1)
    index.files = {path: file for path, file in index.files.items() if "2.0.0" not in path}
    text = upgrades(box, 0)
    assert text.startswith("- **acme 1.0.0 to 2.0.0**: unknown\n")
    assert "could not be installed" in text
    assert "/files/" not in text

    index.stop()
    assert upgrades(box, 0).startswith("- **acme 1.0.0**: unknown\n")


def test_a_release_on_which_the_proof_no_longer_loads_breaks(box, index):
    install(box, index, "npm")
    index.tarball("acme", "2.0.0", "throw new Error('moved to acme/next')")
    assert "it runs today, and not on this release" in upgrades(box, 1)


def test_true_claims_do_not_hide_a_package_that_no_longer_imports(box, index):
    install(box, index, "pypi")
    plugin = index.wheel("plugin", "1.0", "from acme import name", requires=["acme"])
    zipfile.ZipFile(plugin).extractall(next(box.root.glob(".venv/lib/*/site-packages")))
    box.add({"app.py": "import os\nimport plugin\n"})
    index.wheel("acme", "2.0.0", "def answer(): return 1")

    heading, replayed, broken = upgrades(box, 1).splitlines()

    assert heading == "- **acme 1.0.0 to 2.0.0**: it breaks the project's code"
    assert replayed.endswith(": verified")
    assert broken.startswith("  - app.py:2: ")


def test_a_proof_whose_import_is_gone_has_changed(box, index):
    install(box, index, "pypi")
    box.add({"../proof.py": "from acme import name\n\n\ndef test_name():\n    assert name() == 'acme'\n"})
    box.json("record", "acme name", "--proof", "../proof.py")
    index.wheel("acme", "2.0.0", "def answer(): return 1")

    results = box.json("verify", "--with", "acme==2.0.0", "--json", code=1)

    assert {result["target"]: result["outcome"] for result in results} == {
        "acme answer": "verified",
        "acme name": "changed",
    }


def test_a_package_on_an_explicit_index_is_never_taken_for_its_namesake(box, index, other):
    install(box, other, "pypi")
    release(other, "pypi", "1.1.0", 1)
    release(index, "pypi", "9.0.0", 9)
    settings = f'index = [{{name = "ours", url = "{other.url}/simple", explicit = true}}]\n'
    box.add({"pyproject.toml": f'[tool.uv]\n{settings}sources = {{acme = {{index = "ours"}}}}\n'})

    assert upgrades(box, 0).startswith("- **acme 1.0.0 to 1.1.0**: nothing found")
    assert index.asked == []
