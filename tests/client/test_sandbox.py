"""Proofs in the real client, with its sandbox on."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.helpers.client import call, converse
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
