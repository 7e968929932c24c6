import json

import pytest

CONFIG = ".ll/ll-config.json"


@pytest.mark.parametrize(
    "path",
    [
        ".ll/learning-tests/stripe.md",
        ".ll/learning-tests/Stripe.MD",
        ".ll/learning-tests/raw/stripe.txt",
        "src/../.ll/learning-tests/stripe.md",
        "link/stripe.md",
    ],
)
def test_typed_evidence_is_denied_in_block_mode_only(box, path):
    box.record("other")
    (box.root / "link").symlink_to(".ll/learning-tests")
    assert box.write(path, "x").silent
    box.configure("block")
    reply = box.write(path, "x")
    assert (reply.decision, "apiproof record TARGET --proof FILE" in reply.reason) == ("deny", True)
    assert box.edit(path, "a", "b").decision == "deny"


@pytest.mark.parametrize("name", ["drafts/a.py", "proofs/test_a.py", "README.md", "../other-tool.json"])
def test_proofs_and_other_files_may_be_written(box, name):
    box.configure("block")
    assert box.write(f".ll/learning-tests/{name}", "import stripe\n").silent


def test_a_second_registry_would_switch_the_gate_off_below_it(box):
    box.configure("block")
    assert "second registry" in box.write("api/.ll/learning-tests/drafts/a.py", "").reason
    assert box.write(f"api/{CONFIG}", "{}").decision == "ask"


def test_a_change_to_our_config_asks_and_one_to_another_tools_does_not(box):
    box.configure("block")
    old = json.loads(box.read(CONFIG))
    assert box.write(CONFIG, json.dumps({**old, "other": 1})).silent
    reply = box.edit(CONFIG, '"block"', '"warn"')
    assert (reply.decision, 'mode went from "block" to "warn"' in reply.reason) == ("ask", True)
    assert box.write(CONFIG, "{").decision == "ask"
    box.configure("warn")
    assert box.edit(CONFIG, '"warn"', '"off"').silent


def before(box, command):
    return box.hook("PreToolUse", tool_name="Bash", tool_input={"command": command})


@pytest.mark.parametrize(
    "command",
    [
        "apiproof skip stripe --reason x",
        "cd api && X=1 /opt/plugin/bin/apiproof  'skip' stripe --reason x | tail",
        "ll-learning-tests skip stripe --reason x",
        "uv run python -m apiproof skip stripe --reason x",
        "bash -lc 'apiproof skip stripe --reason x'",
        "for p in a b; do apiproof skip $p --reason x; done",
        "echo a | xargs -n1 apiproof skip --reason x",
        'x="$(apiproof skip a --reason x)"',
        "apiproof init --mode warn",
        pytest.param("echo " + "x" * 30_000 + "; apiproof skip a --reason x", id="too long to take apart"),
    ],
)
def test_waiving_from_the_shell_asks(box, command):
    assert before(box, command).silent
    box.configure("block")
    assert before(box, command).decision == "ask"


@pytest.mark.parametrize(
    "command",
    [
        "apiproof skip --help",
        "apiproof check skip",
        "git commit -m 'run apiproof skip x'",
        "echo apiproof skip",
        "cat > notes.md <<'E'\napiproof skip x\nE",
        "echo 'unbalanced apiproof",
    ],
)
def test_other_commands_do_not(box, command):
    box.configure("block")
    assert before(box, command).silent


def test_require_receipt(box):
    box.record("stripe")
    box.configure("block", ours={"require_receipt": True})
    assert "it has no receipt" in box.write("pay.py", "import stripe\n").reason
    box.use_python("httpx==0.28.1", "PyYAML==6.0.2", "pydantic==2.10.6")
    box.add({"p.py": "import yaml\ndef test_no():\n    assert yaml.safe_load('no') is False\n"})
    box.json("record", "yaml", "--proof", "p.py")
    assert box.write("load.py", "import yaml\n").decision is None
