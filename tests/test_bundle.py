"""The plugin's files, and how apiproof installs itself."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from apiproof import __version__
from tests.helpers import tools
from tests.helpers.sandbox import LAUNCHER, Reply


def test_the_manifests_agree():
    manifest = (tools.CHECKOUT / "plugin.json").read_text()
    assert manifest == (tools.CHECKOUT / ".claude-plugin/plugin.json").read_text()
    assert json.loads(manifest)["version"] == __version__


def test_the_launcher_works_through_a_link(box):
    for name in ("apiproof", "ll-learning-tests"):
        (box.folder / name).symlink_to(LAUNCHER.with_name(name))
        assert box.run("plugin-dir", launcher=box.folder / name).stdout == f"{tools.CHECKOUT}\n"


def test_the_interpreter_behind_a_shim_is_remembered(box):
    shim = box.folder / "shims/python3"
    box.add({shim: f'#!/bin/sh\necho >> "$0.calls"\nexec "{tools.PYTHON}" "$@"\n', box.home / "python": "/gone/python"})
    shim.chmod(0o755)
    for _ in range(2):
        assert box.run("--version", PATH=f"{shim.parent}:/usr/bin:/bin").stdout == f"apiproof {__version__}\n"
    assert Path(f"{shim}.calls").read_text() == "\n"


def test_with_no_python_the_hook_says_so_at_the_start_only(box):
    nothing = {"APIPROOF_PYTHON": "/gone"}
    assert "apiproof is not checking anything" in box.hook("SessionStart", env=nothing).notice
    assert box.write("a.py", "import stripe", env=nothing).silent
    assert box.run("list", **nothing).returncode == 2


def test_the_launcher_and_the_library_agree_on_the_default_home(box):
    box.run("hook", stdin='{"hook_event_name": "SessionStart"}', APIPROOF_HOME="", APIPROOF_NO_INSTALL="1")
    assert {path.name for path in (box.folder / "user/.cache/apiproof").iterdir()} >= {"python", "sessions"}


@pytest.fixture
def unbuilt(box):
    box.without_libraries()
    box.record("httpx")
    box.env.update(tools.offline())
    return box


def counting_uv(box, first=":"):
    uv = box.folder / "tools/uv"
    box.add({uv: f'#!/bin/sh\necho >> "$0.calls"\n{first}\nexec "{tools.UV}" "$@"\n'})
    uv.chmod(0o755)
    box.env["PATH"] = f"{uv.parent}:{box.env['PATH']}"
    return Path(f"{uv}.calls")


def test_many_first_calls_build_once(unbuilt):
    calls = counting_uv(unbuilt)
    with ThreadPoolExecutor(5) as threads:
        listed = list(threads.map(unbuilt.json, ["list"] * 5))
    assert [records[0]["target"] for records in listed] == ["httpx"] * 5
    assert calls.read_text() == "\n"


def test_a_build_that_is_killed_is_done_again(unbuilt):
    calls = counting_uv(unbuilt)
    first = subprocess.Popen([LAUNCHER, "list"], cwd=unbuilt.root, env=unbuilt.env, stdout=subprocess.DEVNULL)
    while not calls.exists() and first.poll() is None:
        time.sleep(0.005)
    first.send_signal(signal.SIGKILL)
    first.wait()
    assert unbuilt.json("list")[0]["target"] == "httpx"


def test_no_hook_waits_for_the_build(unbuilt):
    gate = unbuilt.folder / "go"
    counting_uv(unbuilt, f'for _ in $(seq 600); do [ -e "{gate}" ] || sleep 0.1; done')
    assert "under way in the background" in unbuilt.hook("SessionStart").notice
    assert "under way in the background" in unbuilt.write("a.py", "import httpx").notice
    gate.touch()
    unbuilt.json("list")
    assert "true: it answers" in unbuilt.write("a.py", "import httpx").context


def test_a_failed_build_names_its_cause_and_hooks_do_not_keep_trying(unbuilt):
    done = unbuilt.run("list", PIP_FIND_LINKS=str(unbuilt.folder))
    assert done.returncode == 2
    assert "No matching distribution" in done.stderr
    assert "the last try failed. Run: apiproof doctor" in unbuilt.write("a.py", "import httpx").notice


def test_doctor_mends_damaged_libraries(unbuilt):
    counting_uv(unbuilt)
    unbuilt.run("doctor", "--build")
    shutil.rmtree(next(unbuilt.home.glob("env/library-*/pydantic")))
    assert "Run: apiproof doctor" in unbuilt.write("a.py", "import httpx").notice
    assert unbuilt.run("doctor").returncode == 0
    assert "true: it answers" in unbuilt.write("a.py", "import httpx").context


def test_a_wheel_carries_a_plugin_that_works(box):
    tools.sh(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", box.folder, tools.CHECKOUT)
    tools.sh(tools.PYTHON, "-m", "venv", "--without-pip", box.folder / "venv")
    tools.pip_install(box.folder / "venv", next(box.folder.glob("*.whl")))
    box.record("httpx")
    script = box.folder / "venv/bin/apiproof"
    assert box.json("list", launcher=script)[0]["target"] == "httpx"
    plugin = Path(box.run("plugin-dir", launcher=script).stdout.strip())
    assert set(os.listdir(plugin)) >= {".claude-plugin", "hooks", "commands", "skills", "agents"}
    start = json.dumps({"hook_event_name": "SessionStart", "cwd": str(box.root)})
    assert "Proven: httpx" in Reply(box.run("hook", stdin=start, launcher=plugin / "bin/apiproof")).context
