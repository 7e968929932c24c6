"""The gate in the real client."""

import json
import shutil
import time

from tests.helpers import tools
from tests.helpers.client import call, claude, converse

PAY = "import stripe\n"


def write(box, name="pay.py", content=PAY):
    return call("Write", file_path=box.root / name, content=content)


def install_plugin(box):
    copy = tools.copy_of_release(box.folder / "the plugin")
    claude(box, "plugin", "install", "apiproof", "--marketplace", copy)


def test_a_warning_reaches_the_model_and_the_user_once(box):
    seen = converse(box, [write(box), write(box, "refund.py")])

    assert box.read("pay.py") == box.read("refund.py") == PAY
    assert seen.told().count('- "stripe": no record. Run /apiproof:explore-api "stripe".') == 1
    assert seen.shown.count("pay.py imports what has no current proof: stripe (no record)") == 1
    assert not (box.root / ".ll").exists()


def test_block_holds_until_a_record_appears_in_the_same_conversation(box):
    box.configure("block")
    written = []

    def record_and_retry(_):
        written.append((box.root / "pay.py").exists())
        box.record("stripe", {"amounts are in cents": "pass"})
        return write(box)

    seen = converse(box, [write(box), record_and_retry])

    assert written == [False]
    assert '- "stripe": no record.' in seen.told(1)
    assert box.read("pay.py") == PAY
    assert "true: amounts are in cents" in seen.told()


def test_a_denial_brings_the_facts(box):
    box.configure("block")
    box.record("stripe", {"amounts are in dollars": "fail"}, status="refuted")

    seen = converse(box, [write(box)])

    assert not (box.root / "pay.py").exists()
    assert "FALSE (failed): amounts are in dollars" in seen.told()


def test_the_users_permissions_still_refuse(box):
    box.record("httpx")

    seen = converse(box, [write(box), write(box, "get.py", "import httpx\n")], mode="default")

    assert len(seen.events[-1]["permission_denials"]) == 2
    assert not list(box.root.glob("*.py"))


def test_edits_and_notebook_edits_are_gated(box):
    box.configure("block")
    cell = {"id": "a", "cell_type": "code", "source": "x = 1", "metadata": {}, "outputs": []}
    box.add({"a.py": "import json\r\nx = 1\r\n", "n.ipynb": {"cells": [cell], "metadata": {}, "nbformat": 4}})
    code, notebook = box.root / "a.py", box.root / "n.ipynb"
    before = code.read_bytes(), notebook.read_bytes()

    seen = converse(
        box,
        [
            [call("Read", file_path=code), call("Read", file_path=notebook)],
            call("Edit", file_path=code, old_string="json\nx", new_string="orjson\nx"),
            call("NotebookEdit", notebook_path=notebook, cell_id="a", new_source="import polars"),
        ],
    )

    assert (code.read_bytes(), notebook.read_bytes()) == before
    assert '- "orjson"' in seen.told()
    assert '- "polars"' in seen.told()


def test_facts_come_before_any_write(box):
    box.record("httpx redirects", {"redirects are followed": "fail", "it times out": "pass"})
    box.record("PyYAML", {"no is False": "pass"})
    box.add({"load.py": "import yaml\n"})

    seen = converse(box, [call("Read", file_path=box.root / "load.py")], prompt="Fetch it with httpx.")

    assert "This project has 2 records" in seen.told(0)
    assert "FALSE (failed): redirects are followed" in seen.told(0)
    assert "no is False" not in seen.told(0)
    assert "true: no is False" in seen.told(1)


def test_an_empty_registry_adds_nothing(box):
    box.add({"load.py": "import yaml\n"})
    script = [call("Read", file_path=box.root / "load.py"), write(box, content="import os\n")]

    seen = converse(box, script, prompt="Use httpx.")

    assert "[apiproof]" not in json.dumps(seen.requests) + seen.shown


def test_an_install_is_pointed_out(box):
    tools.sh(tools.PYTHON, "-m", "venv", box.root / ".venv")
    script = [call("Bash", command=".venv/bin/pip install mdurl")]

    seen = converse(box, script, "--allowedTools", "Bash", env=tools.offline())

    assert 'The command installed packages with no current proof:\n- "mdurl" 0.' in seen.told()


def test_installed_from_a_path_with_a_space_into_an_empty_home(box):
    install_plugin(box)
    shutil.rmtree(box.home)
    box.configure("block")

    def record_and_retry(_):
        deadline = time.monotonic() + 180
        while not [it for it in box.home.glob("env/library-*") if not it.suffix] and time.monotonic() < deadline:
            time.sleep(0.1)
        box.record("stripe")
        return write(box)

    seen = converse(box, [write(box), record_and_retry], plugin=None, env=tools.offline())

    assert "under way in the background" in seen.shown
    assert '- "stripe": no record.' in seen.told(1)
    assert box.read("pay.py") == PAY


def test_the_example_settings_keep_the_mode_and_approve_only_reading(box):
    install_plugin(box)
    box.configure("block")
    box.record("httpx")
    box.add({".claude/settings.json": (tools.CHECKOUT / "settings.example.json").read_text()})
    trusted = box.folder / "user/.claude.json"
    projects = {str(box.root): {"hasTrustDialogAccepted": True}}
    trusted.write_text(json.dumps({**json.loads(trusted.read_text()), "projects": projects}))
    commands = ["status", "check httpx", "list", "imports --json", "skip stripe --reason x", "mark-stale httpx"]

    seen = converse(box, [*(call("Bash", command=f"apiproof {it}") for it in commands), write(box)], plugin=None)

    refused = [denial["tool_input"].get("command", "the write") for denial in seen.events[-1]["permission_denials"]]
    assert refused == ["apiproof skip stripe --reason x", "apiproof mark-stale httpx", "the write"]
    assert "No third-party imports found. Mode: block." in seen.told()


def test_the_status_command_may_run_status(box):
    box.add({"pay.py": PAY})

    seen = converse(box, [call("Bash", command="apiproof status")], prompt="/apiproof:status", mode="default")

    assert "The project imports 1 package, and has no records of them." in seen.told()
