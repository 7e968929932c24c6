"""Installing and updating, from a wheel and from git, in the real client."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.helpers import tools
from tests.helpers.client import call, claude, converse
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


def assert_stops_a_wrong_call(box, plugin):
    box.use_python("httpx==0.28.1")
    box.configure("block", ours={"baseline": ["httpx"]})
    code = "import httpx\n\nclient = httpx.Client()\nclient.get('/').raise_for_error()\n"

    seen = converse(box, [call("Write", file_path=box.root / "fetch.py", content=code)], plugin=plugin)

    assert "httpx.Response has no raise_for_error" in seen.told(1)
    assert not (box.root / "fetch.py").exists()


def test_a_wheel_stops_a_wrong_call_on_an_instance(box, installed):
    assert_stops_a_wrong_call(box, plugin_of(box, installed))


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


def git(box, folder, *arguments):
    box.git("-C", folder, *arguments)


@pytest.fixture
def upstream(box):
    """A git repository of the plugin."""
    folder = tools.copy_of_release(box.folder / "upstream")
    git(box, folder, "init")
    git(box, folder, "add", "-A")
    git(box, folder, "commit", "-m", "Release")
    return folder


def commit_new_command(box, upstream, text):
    (upstream / "commands/news.md").write_text(f"---\ndescription: News\n---\n{text}\n")
    git(box, upstream, "add", "-A")
    git(box, upstream, "commit", "-m", text)


def told_by_new_command(box):
    return converse(box, [], prompt="/apiproof:news", plugin=None).told()


def install_from_a_url(box, upstream):
    url = "https://127.0.0.1/apiproof.git"  # git reads the folder in its place, and opens no connection
    box.git("config", "--global", f"url.{upstream.as_uri()}.insteadOf", url)
    claude(box, "plugin", "install", "apiproof", "--marketplace", url)


def test_an_install_from_a_url_stops_a_wrong_call_on_an_instance(box, upstream):
    install_from_a_url(box, upstream)
    shutil.rmtree(upstream)
    assert_stops_a_wrong_call(box, plugin=None)


def test_an_install_from_a_url_takes_every_new_commit(box, upstream):
    install_from_a_url(box, upstream)
    update_commands = re.findall(r"`claude (plugin [^`]*update[^`]*)`", (upstream / "README.md").read_text())

    for change in ("The first change", "The second change"):
        commit_new_command(box, upstream, change)
        for command in update_commands:
            claude(box, *command.split())
        assert change in told_by_new_command(box)


def test_an_install_from_a_clone_needs_only_a_pull(box, upstream):
    clone = box.folder / "my clone"
    box.git("clone", upstream, clone)
    claude(box, "plugin", "install", "apiproof", "--marketplace", clone)

    commit_new_command(box, upstream, "The change")
    git(box, clone, "pull")

    assert "The change" in told_by_new_command(box)


@pytest.mark.parametrize("manifest", ["plugin.json", "marketplace.json"])
def test_the_validator_misses_only_the_version(box, manifest):
    """A version would hold every install from git at its first commit. All else must pass --strict."""
    folder = tools.copy_of_release(box.folder / "plugin") / ".claude-plugin"
    assert "Validation passed" in claude(box, "plugin", "validate", folder / manifest)

    fields = json.loads((folder / "plugin.json").read_text())
    (folder / "plugin.json").write_text(json.dumps({**fields, "version": "1.0.0"}))
    assert "Validation passed" in claude(box, "plugin", "validate", "--strict", folder / manifest)


def test_a_fresh_clone_of_a_team_gets_the_plugin(box, upstream):
    install_from_a_url(box, upstream)
    [launcher] = box.folder.glob("user/.claude/plugins/cache/apiproof/apiproof/*/bin/apiproof")
    assert box.run("init", "--mode", "block", "--team", launcher=launcher).returncode == 0
    box.commit()

    shutil.rmtree(box.folder / "user/.claude")
    box.git("clone", box.root, box.folder / "clone")
    box.root = box.folder / "clone"
    box.add({box.folder / "user/.claude.json": {"projects": {str(box.root): {"hasTrustDialogAccepted": True}}}})
    write = call("Write", file_path=box.root / "pay.py", content="import stripe\n")
    seen = converse(box, [write], plugin=None, env={"CLAUDE_CODE_SYNC_PLUGIN_INSTALL": "1"})

    assert [denial["tool_name"] for denial in seen.events[-1]["permission_denials"]] == ["Write"]
