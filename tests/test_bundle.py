"""The plugin's files, and how apiproof installs itself."""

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
from apiproof.support import build
from apiproof.support.errors import NotBuilt
from tests.helpers import tools
from tests.helpers.sandbox import LAUNCHER


def test_the_manifests_agree():
    manifest = (tools.CHECKOUT / "plugin.json").read_text()
    assert manifest == (tools.CHECKOUT / ".claude-plugin/plugin.json").read_text()


def test_a_clone_that_converts_line_endings_gets_the_same_files(box):
    tools.copy_of_release(box.root)
    box.commit()
    clone = box.folder / "clone"
    box.git("clone", "--config", "core.autocrlf=true", box.root, clone)

    for name in box.git("ls-files", "-z").rstrip("\0").split("\0"):
        assert (clone / name).read_bytes() == (box.root / name).read_bytes(), name
    assert box.run("--version", launcher=clone / "bin/apiproof").stdout == f"apiproof {__version__}\n"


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


def script(box, name, text):
    box.add({box.folder / name: f"#!/bin/sh\n{text}\n"})
    (box.folder / name).chmod(0o755)
    return box.folder / name


def test_a_named_python_that_is_too_old_is_one_message(box):
    old = {"APIPROOF_PYTHON": str(script(box, "python2", "echo 'Unknown option: -I' >&2; exit 2"))}
    assert box.run("--version", APIPROOF_PYTHON=tools.PYTHON).returncode == 0
    assert "3.10 or later" in box.hook("SessionStart", env=old).notice
    assert box.write("a.py", "import stripe", env=old).silent
    assert "3.10 or later" in box.run("list", **old).stderr


def test_a_named_shim_is_asked_once_and_not_from_the_project(box):
    shim = script(box, "shim", f'pwd >> "$0.calls"; exec "{tools.PYTHON}" "$@"')
    for _ in range(2):
        assert box.run("--version", APIPROOF_PYTHON=str(shim)).returncode == 0
    assert Path(f"{shim}.calls").read_text() == "/\n"


def test_with_no_installer_the_build_says_what_to_install(box, monkeypatch):
    debian = 'case $3 in venv) echo "ensurepip is not available";; *) echo "No module named pip";; esac; exit 1'
    box.without_libraries()
    monkeypatch.setattr(sys, "executable", str(script(box, "python", debian)))
    monkeypatch.setenv("PATH", str(box.folder))
    with pytest.raises(NotBuilt, match=r"neither pip nor ensurepip\. Install uv"):
        build.build()


def test_the_tour_finds_a_python_when_python3_is_too_old(box):
    script(box, "tools/python3", "exit 1")
    script(box, "tools/npm", "exit 1")
    path = f"{box.folder}/tools:{box.env['PATH']}"
    done = box.run(launcher=tools.CHECKOUT / "examples/tour", PATH=path, PIP_NO_INDEX="1")
    assert "No matching distribution found for httpx" in done.stderr  # so it came as far as a working pip


def test_an_update_copied_over_the_plugin_retires_the_cache(box):
    plugin = tools.copy_of_release(box.folder / "plugin")

    def entry():
        code = "from apiproof.support import cache; print(cache._path('kind', 'key'))"
        return tools.sh(tools.PYTHON, "-B", "-c", code, cwd=plugin / "src", env=box.env)

    first = entry()
    assert entry() == first
    tools.copy_of_release(plugin)
    second = entry()
    replaced = plugin / "src/apiproof/support/documents.py"
    os.replace(shutil.copy(replaced, box.folder), replaced)
    assert len({first, second, entry()}) == 3


@pytest.mark.skipif(os.getuid() == 0 and not shutil.which("setpriv"), reason="nothing is read-only to root")
def test_a_read_only_plugin_keeps_its_bytecode_until_an_update(box):
    plugin = tools.copy_of_release(box.folder / "plugin")
    package = plugin / "src/apiproof"
    (package / "__pycache__").mkdir()  # left by some other Python
    bound = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.getuid() == 0)

    def help_after(update):
        tools.copy_of_release(plugin)
        changed = package / "cli/plugin_dir.py"
        changed.write_text(changed.read_text().replace("Use it as", update))
        os.utime(changed, (1, 1))
        tools.sh("chmod", "-R", "a-w", plugin)
        try:
            return tools.sh(*bound, plugin / "bin/apiproof", "plugin-dir", "--help", cwd=box.root, env=box.env)
        finally:
            tools.sh("chmod", "-R", "u+w", plugin)

    assert "Release 1" in help_after("Release 1")
    assert list((box.home / "cache").rglob("plugin_dir.*.pyc"))
    assert "Release 2" in help_after("Release 2")
