"""The row for what cannot be judged."""

import json
import os
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from apiproof.hooks import main
from apiproof.support.errors import OutOfTime
from tests.helpers.sandbox import Reply

STRIPE = "import stripe\n"
NO_INSTALL = {"APIPROOF_NO_INSTALL": "1"}


@pytest.mark.parametrize(
    "stdin",
    ["", '{"hook_event_name": "PreToo', "null", "[]", "\udcff\udcfe", "[" * 200_000, '{"hook_event_name": "New"}'],
    ids=lambda text: ascii(text[:12]),
)
def test_what_is_no_event_gets_silence(box, stdin):
    assert Reply(box.run("hook", stdin=stdin)).silent


def test_stray_or_missing_arguments_do_not_block(box):
    assert Reply(box.run("hook", "--what")).silent
    assert Reply(box.run(CLAUDE_PLUGIN_ROOT="somewhere")).silent


@pytest.mark.parametrize(
    "session", ["../../../escaped", "/", "a\0b", "x" * 10_000, None, {"a": 1}], ids=lambda it: str(it)[:9].strip("\0ab")
)
def test_a_session_id_is_never_a_path(box, session):
    before = set(box.folder.iterdir())
    assert box.write("a.py", STRIPE, session_id=session).flagged == {"stripe"}
    assert box.write("a.py", STRIPE, session_id=session).silent
    assert set(box.folder.iterdir()) == before


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("a.py", STRIPE + "x = 1\n" * 2_000_000, "a.py is over the limit of 1,000,000 characters"),
        ("a.py", STRIPE + "\0\1\2" * 100, "a.py is binary"),
        ("n.ipynb", "{" + STRIPE, "n.ipynb is not a valid notebook"),
        ("pipe.py", STRIPE, "pipe.py is not a regular file"),
    ],
    ids=["large", "binary", "notebook", "pipe"],
)
def test_content_that_cannot_be_judged(box, path, content, cause):
    os.mkfifo(box.root / "pipe.py")
    first = box.write(path, content)
    remedy = f'To check the file, run: apiproof gate "{path}"'
    assert (first.decision, first.notice) == (None, f"[apiproof] Imports were not checked: {cause}. {remedy}.")
    assert box.write(path, content).silent
    box.configure("block")
    blocked = box.write(path, content)
    assert (blocked.decision, blocked.reason) == ("ask", first.notice)
    assert box.write(path, content.replace(STRIPE, "")).silent


def test_too_many_imports(box):
    assert "a.py is over the limit of 2,000 imports" in box.write("a.py", "import httpx\n" * 2001).notice


def test_an_unreadable_config_asks_only_about_a_new_package(box):
    box.add({".ll/ll-config.json": '{"mode": "block",', "a.py": "import httpx\n"})
    reply = box.write("a.py", STRIPE)
    assert reply.decision == "ask"
    assert "ll-config.json is not valid JSON: line 1" in reply.reason
    assert box.write("a.py", "import httpx, os\n").silent
    assert box.write("notes.md", STRIPE).silent


def test_before_the_libraries_are_built(box):
    box.without_libraries()
    box.configure("block")
    assert box.write("a.py", STRIPE, env=NO_INSTALL).decision == "deny"
    box.record("stripe")
    reply = box.write("a.py", STRIPE, env=NO_INSTALL)
    assert reply.decision == "ask"
    assert "APIPROOF_NO_INSTALL forbids" in reply.reason
    assert box.write("a.py", "import os\n", env=NO_INSTALL).silent
    assert not (box.home / "env").exists()


def test_a_cache_that_cannot_be_written_changes_no_answer(box):
    box.add({box.home / name: "in the way" for name in ("cache", "sessions", "projects")})
    box.record("httpx")
    assert box.write("a.py", "import httpx, stripe\n").flagged == {"stripe"}
    assert box.write("a.py", "import httpx, stripe\n").silent


def test_a_home_that_cannot_be_made(box):
    shutil.rmtree(box.home)
    box.home.write_text("in the way")
    box.configure("block")
    assert box.write("a.py", STRIPE).decision == "deny"
    assert "cannot be written. Set APIPROOF_HOME" in box.hook("SessionStart").notice


def respond(box, **fields):
    call = {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": STRIPE}}
    return main.respond(json.dumps({"hook_event_name": "PreToolUse", "cwd": str(box.root), **call, **fields}).encode())


@pytest.mark.parametrize(
    ("fault", "cause"), [(KeyError("x"), "a bug in apiproof (KeyError)"), (OutOfTime("slow"), "slow")]
)
def test_our_own_failure_asks_in_block_mode(box, mocker, fault, cause):
    box.configure("block")
    mocker.patch("apiproof.hooks.write.judge", side_effect=fault)
    answer = respond(box)["hookSpecificOutput"]
    assert answer["permissionDecision"] == "ask"
    assert cause in answer["permissionDecisionReason"]
    assert (box.home / "last-error.log").exists() == isinstance(fault, KeyError)


WORDS = st.sampled_from(["a.py", "n.ipynb", "a.vue", "run", "", "/", "a\0.py", "\ud800.py", "x" * 300 + ".py", STRIPE])
KEYS = st.sampled_from(
    ["file_path", "notebook_path", "content", "old_string", "new_string", "edits", "new_source", "cell_id", "command"]
)
VALUES = st.recursive(
    WORDS | st.none() | st.integers(), lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner)
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    hook_event_name=st.sampled_from(["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart"]),
    tool_name=st.sampled_from(["Write", "Edit", "MultiEdit", "NotebookEdit", "Read", "Bash"]),
    tool_input=st.dictionaries(KEYS, WORDS | VALUES) | VALUES,
    prompt=VALUES,
)
def test_no_payload_meets_a_bug(box, **fields):
    box.record("stripe")
    assert set(respond(box, **fields)) <= {"hookSpecificOutput", "systemMessage"}
    assert not (box.home / "last-error.log").exists()
