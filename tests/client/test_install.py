"""A wheel, installed outside the checkout, in the real client."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.helpers import tools
from tests.helpers.client import call, converse
from tests.helpers.proofs import PACKAGES, python_proof

DRAFT = ".ll/learning-tests/drafts/yaml.py"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The console script."""
    folder = tmp_path_factory.mktemp("installed")
    tools.sh(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, tools.CHECKOUT)
    tools.sh(tools.PYTHON, "-m", "venv", "--without-pip", folder / "my tools")
    tools.pip_install(folder / "my tools", next(folder.glob("*.whl")))
    return folder / "my tools/bin/apiproof"


def plugin_of(box, installed):
    return Path(box.run("plugin-dir", launcher=installed).stdout.strip())


def test_denied_then_proved_then_written(box, installed):
    plugin = plugin_of(box, installed)
    assert set(os.listdir(plugin)) >= {".claude-plugin", "hooks", "commands", "skills", "agents"}
    box.use_python(*PACKAGES)
    box.configure("block")
    write = call("Write", file_path=box.root / "load.py", content="import yaml\n")
    proof = python_proof("yaml", {"no is False": "assert yaml.safe_load('no') is False"})
    script = [write, call("Write", file_path=box.root / DRAFT, content=proof)]
    script += [call("Bash", command=f"apiproof record yaml --proof {DRAFT}"), write]

    seen = converse(box, script, "--allowedTools", "Bash(apiproof record *)", plugin=plugin)

    assert 'Run /apiproof:explore-api "yaml"' in seen.told(1)
    assert [denial["tool_name"] for denial in seen.events[-1]["permission_denials"]] == ["Write"]
    assert box.read("load.py") == "import yaml\n"


def test_the_launcher_uses_the_libraries_beside_it(box, installed):
    launcher = plugin_of(box, installed) / "bin/apiproof"
    box.without_libraries()
    box.record("httpx")
    box.env["APIPROOF_NO_INSTALL"] = "1"
    assert box.json("list", launcher=launcher)[0]["target"] == "httpx"
    assert "ready-to-implement-gate" in box.run("loop", "list", launcher=launcher).stdout
    assert box.run("lessons", "list", launcher=launcher).returncode == 0


def test_the_built_in_loops_come_with_their_tests(box, installed):
    done = box.run("loop", "test", "ready-to-implement-gate", launcher=installed)
    assert done.returncode == 0, done.stdout + done.stderr


def test_doctor_names_a_library_that_has_gone(box, installed):
    shutil.copytree(installed.parents[1], box.folder / "copy", symlinks=True, ignore=shutil.ignore_patterns("rich"))
    launcher = next(box.folder.glob("copy/lib/*/site-packages/apiproof/plugin/bin/apiproof"))
    assert "rich cannot be imported. Install apiproof again" in box.run("doctor", launcher=launcher).stdout
