"""The agent changes a package's version from the shell."""

import json
import os

import pytest

from apiproof.gate.survey import Survey
from apiproof.hooks.main import respond
from apiproof.source.shell.installs import installer_calls

OLD, NEW = "httpx==0.27.2", "httpx==0.28.1"
APP = "import httpx\n\nhttpx.Client(proxies={})\nhttpx.no_such_thing()\nhttpx.get('/')\n"


def around(box, command, change, event="PostToolUse"):
    """What the agent is told after the command, whose effect is `change`."""
    assert box.hook("PreToolUse", tool_name="Bash", tool_input={"command": command}).silent
    change()
    return box.hook(event, tool_name="Bash", tool_input={"command": command}).context


@pytest.fixture
def box(box):
    box.configure(ours={"baseline": ["*"]})
    box.add({".gitignore": ".venv\nnode_modules\n"})
    return box


@pytest.mark.parametrize(
    ("command", "event"),
    [("pip install -U httpx", "PostToolUse"), ("uv sync && pytest", "PostToolUseFailure")],
)
def test_only_the_lines_that_it_broke(box, command, event):
    box.use_python(OLD)
    box.add({"src/app.py": APP})

    told = around(box, command, lambda: box.use_python(NEW), event)

    assert "changed httpx from 0.27.2 to 0.28.1" in told
    assert "- src/app.py:3: " in told
    assert "proxies" in told
    assert "no_such_thing" not in told
    assert "cut short" not in told


def test_a_method_in_javascript(box):
    box.use_npm("commander@11.0.0")
    box.add(
        {"cli.mjs": "import { Command } from 'commander';\n\nconst cli = new Command();\ncli.hook('preAction', f);\n"}
    )

    told = around(box, "npm install", lambda: box.use_npm("commander@7.2.0"))

    assert "- cli.mjs:4: " in told


@pytest.mark.parametrize("code", [APP, "import httpx\n\nhttpx.get('/')\n"], ids=["same version", "nothing breaks"])
def test_silence(box, code):
    box.use_python(OLD)
    box.add({"app.py": code})
    assert around(box, "poetry install", lambda: box.use_python(OLD if code == APP else NEW)) == ""


def test_a_first_install_breaks_nothing(box):
    box.use_python()
    box.add({"app.py": APP})
    assert around(box, "pip install -r requirements.txt", lambda: box.use_python(NEW)) == ""


def test_a_removed_package(box):
    box.use_python(OLD)
    box.add({"app.py": APP, "maybe.py": "try:\n    import httpx\nexcept ImportError:\n    httpx = None\n"})

    told = around(box, "pip uninstall -y httpx", box.use_python)

    assert '- app.py:1: "httpx" 0.27.2 is no longer installed.' in told
    assert "maybe.py" not in told


def test_uv_run_syncs_after_an_edit_to_the_manifest(box):
    box.use_python(OLD)
    box.add({"app.py": APP, "uv.lock": "", "pyproject.toml": ""})
    os.utime(box.root / "uv.lock", (0, 0))
    assert "app.py:3" in around(box, "uv run pytest", lambda: box.use_python(NEW))


def test_a_check_that_was_cut_short_says_so_and_blames_no_old_mistake(box, mocker):
    box.use_python(OLD)
    box.add({"app.py": APP})
    call = {"tool_name": "Bash", "tool_input": {"command": "uv sync"}}
    mocker.patch.object(Survey, "_has_time", side_effect=[True] + [False] * 10)
    respond(json.dumps({"hook_event_name": "PreToolUse", "session_id": "one", "cwd": str(box.root), **call}).encode())
    box.use_python(NEW)

    told = box.hook("PostToolUse", **call).context

    assert "cut short: it did not finish 1 file" in told
    assert "`apiproof gate --only calls`" in told
    assert "no_such_thing" not in told


@pytest.mark.parametrize(
    "command",
    ["uv pip sync r.txt", "pip-sync r.txt", "poetry sync", "npm ci", "npm i", "pnpm -r up", "yarn", "npm audit fix"],
)
def test_commands_that_may_change_versions(command):
    assert len(installer_calls(f"cd web && {command} 2>&1 | tail")) == 1


@pytest.mark.parametrize(
    "command", ["yarn test", "yarn --version", "npm run ci", "npm i -g zod", "uv lock --upgrade", "echo uv sync"]
)
def test_commands_that_do_not(command):
    assert installer_calls(command) == []
