"""Proofs in the real client, with its sandbox on."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import tools
from tests.helpers.client import by_agent, call, converse
from tests.helpers.index import Index
from tests.helpers.proofs import claims, python_proof

SANDBOX = {"sandbox": {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}}
CACHE = "makes its folder in the cache"
CARELESS = "reads and removes a file"
PYTHON = {
    CACHE: "assert os.path.isdir(platformdirs.user_cache_dir('python-app', ensure_exists=True))",
    CARELESS: "name = open('name').read(); os.remove('name'); assert platformdirs.user_cache_path(name).name == 'mine'",
}
NODE = f"""
import assert from 'node:assert'
import fs from 'node:fs'
import os from 'node:os'
import test from 'node:test'
import {{ mkdirpSync }} from 'mkdirp'
test('{CACHE}', () => {{
  mkdirpSync(os.homedir() + '/.cache/node-app')
  assert.ok(fs.existsSync(os.homedir() + '/.cache/node-app'))
}})
test('{CARELESS}', () => {{
  const name = fs.readFileSync('name', 'utf8')
  fs.rmSync('name')
  assert.match(mkdirpSync(name), /mine$/)
}})
"""


@pytest.fixture(autouse=True)
def _a_sandbox_can_start():
    if sys.platform != "linux":
        return
    if not (shutil.which("bwrap") and shutil.which("socat")):
        pytest.skip("the client's sandbox needs bubblewrap and socat")
    trial = subprocess.run(["bwrap", "--ro-bind", "/", "/", "--unshare-net", "true"], capture_output=True, text=True)
    if trial.returncode != 0:
        pytest.skip(f"this machine does not let the client's sandbox start: {trial.stderr}")


def test_what_the_sandbox_refuses_is_not_recorded_as_false(box):
    box.use_python("platformdirs==4.3.6")
    box.use_npm("mkdirp@3.0.1")
    box.add({"p.py": python_proof("os, platformdirs", PYTHON), "p.mjs": NODE, "name": "mine"})
    record = "apiproof record platformdirs --proof p.py; apiproof record mkdirp --proof p.mjs"

    seen = converse(box, [call("Bash", command=record)], "--settings", json.dumps(SANDBOX), "--allowedTools", "Bash")

    in_sandbox = {CACHE: "untested", CARELESS: "pass"}
    assert [claims(found) for found in box.json("list")] == [in_sandbox, in_sandbox], seen.told()
    assert box.read("name") == "mine"
    assert box.run("verify", "--update").returncode == 0
    assert [claims(found)[CACHE] for found in box.json("list")] == ["pass", "pass"]


def without_parser_and_pip(box):
    """A home in which those two are still to be built. Returns the variables that let a hook do so with no network."""
    built = box.home.joinpath("env").resolve()
    box.without_libraries()
    (box.home / "env").mkdir()
    for bundle in built.iterdir():
        if not bundle.name.startswith(("typescript-", "pip-")):
            (box.home / "env" / bundle.name).symlink_to(bundle)
    spec = (tools.CHECKOUT / "src/apiproof/requirements/typescript.npm").read_text().split()[0]
    registry = tools.sh("npm", "config", "get", "registry").strip()
    cache = tools.once(
        "npm-cache", lambda folder: tools.sh("npm", "cache", "add", spec, "--cache", folder), spec, registry
    )
    npm = {"npm_config_cache": str(cache), "npm_config_registry": registry}
    return {**npm, **tools.offline()}


def shell(command):
    # The model and the index are on loopback, which the sandbox reaches only through its proxy.
    return call("Bash", command=f"unset NO_PROXY no_proxy PIP_NO_INDEX; {command}", timeout=200_000)


def with_newer_releases(command):
    """A turn, since the index must be started in the model's own network."""

    def turn(_):
        index = Index()
        index.wheel("platformdirs", "9.0", "def user_cache_path(name): return name")
        index.tarball("mkdirp", "9.0.0", "exports.mkdirpSync = () => undefined")
        return shell(f"export PIP_INDEX_URL={index.url}/simple npm_config_registry={index.url}; {command}")

    return turn


def test_a_whole_story_from_the_sandboxed_shell(box):
    box.use_python("platformdirs==4.3.6", "httpx==0.27.2")
    box.add({"h.py": python_proof("httpx", {"has a path": "assert httpx.URL('http://a/b').path == '/b'"})})
    assert box.run("record", "httpx", "--proof", "h.py").returncode == 0
    box.use_python("platformdirs==4.3.6", "httpx==0.28.1", "PyYAML==6.0.2")
    box.use_npm("mkdirp@3.0.1")
    box.add({"p.py": python_proof("os, platformdirs", {CARELESS: PYTHON[CARELESS]}), "p.mjs": NODE, "name": "mine"})
    box.add({"y.py": python_proof("yaml", {"no is False": "assert yaml.safe_load('no') is False"})})
    box.configure("block")
    box.add({".gitignore": "node_modules\n.venv\n"})
    box.commit()
    settings = {"sandbox": {**SANDBOX["sandbox"], "network": {"allowedDomains": ["127.0.0.1"]}}}
    box.add({Path(box.env["HOME"]) / ".claude/settings.json": settings})
    write = call("Write", file_path=box.root / "app.py", content="import httpx, platformdirs, yaml\n")
    script = [
        write,
        shell("apiproof record platformdirs --proof p.py && apiproof record mkdirp --proof p.mjs"),
        shell("apiproof verify httpx && apiproof doctor && echo all is well"),
        with_newer_releases("apiproof verify platformdirs mkdirp --with platformdirs==9.0 --with mkdirp@9"),
        shell("apiproof loop run ready-to-implement-gate --context targets=yaml"),
        write,
    ]
    scripts = by_agent({"Go on.": script, "explore-api": [call("Bash", command="apiproof record yaml --proof y.py")]})

    seen = converse(box, scripts, "--allowedTools", "Bash", env=without_parser_and_pip(box))

    told = seen.told()
    told = told[told.index("no current proof") :]
    assert [denial["tool_name"] for denial in seen.events[-1]["permission_denials"]] == ["Write"], told
    assert {record["target"] for record in box.json("list")} == {"httpx", "mkdirp", "platformdirs", "yaml"}, told
    assert "all is well" in told, told
    assert ("could not be installed" in told, "9.0.0" in told) == (False, True), told
    assert "ready-to-implement-gate: done" in told
    assert "renewals" not in box.git("status", "--short")
    assert "apiproof" not in seen.shown


def test_what_the_sandbox_refuses_says_what_to_allow(box):
    box.use_python("platformdirs==4.3.6")
    box.add({"requirements.txt": "platformdirs==4.3.6\n"})
    box.add({"package.json": {"dependencies": {"mkdirp": "3.0.1"}}})
    script = [with_newer_releases("apiproof impact platformdirs==9.0"), shell("apiproof prove platformdirs")]
    script += [shell("ANTHROPIC_API_KEY= apiproof prove platformdirs"), shell("apiproof sync")]

    seen = converse(box, script, "--settings", json.dumps(SANDBOX), "--allowedTools", "Bash")

    assert [seen.told(turn).count("must be in sandbox.network.allowedDomains") for turn in (1, 2)] == [1, 2]
    assert "add this command to sandbox.excludedCommands" in seen.told(3)
    assert f"add {box.home} to sandbox.filesystem.allowWrite" in seen.told()
