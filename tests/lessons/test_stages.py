"""Reach, pilots and signed approvals."""

import shutil

import pytest

from tests.helpers import tools
from tests.helpers.lessons import RIGHT, WRONG, at_a_terminal, learn, lessons, outcome, plant, switch_on, write_and_run

PATTERN = {"name": "httpx.Client", "keyword": "proxies", "flag": WRONG, "pass": RIGHT}
FILE = ".ll/approved-lessons/planted.md"


@pytest.fixture(autouse=True)
def _on(box):
    switch_on(box, "block")


def effect(box, **env):
    reply = box.write("new.py", WRONG, session_id=str(len(list(box.home.glob("sessions/*")))), env=env)
    return reply.decision or ("warn" if "breaks the rule" in reply.context else None)


def test_reach_is_shown_before_approval(box):
    plant(box, check=PATTERN, paths=["src"])
    plant(box, "old", check=PATTERN, versions="<0.28")
    ignored = WRONG.rstrip() + "  # apiproof: ignore\n"
    box.add({"src/a.py": WRONG, "src/b.py": RIGHT, "src/c.py": ignored, "tools/d.py": WRONG})
    reach = {row["id"]: row["reach"] for row in box.json("lessons", "review", "--json")}
    inside, outside = ({"file": file, "line": 3, "code": WRONG.splitlines()[2]} for file in ("src/a.py", "tools/d.py"))
    assert reach["planted"] == {"inside": [inside], "outside": [outside], "unread": []}
    assert reach["old"] == {"inside": [], "outside": [inside, outside], "unread": []}
    question = box.hook("PreToolUse", tool_name="Bash", tool_input={"command": "apiproof lessons approve planted"})
    for text in (at_a_terminal(box, "approve", "planted", typed="n").stdout, question.reason):
        assert all(part in text for part in ("1 line in its scope, and 1 outside", "src/a.py:3", "tools/d.py:3"))


def test_a_pilot_denies_only_after_a_second_approval(box):
    plant(box, check=PATTERN)
    command = {"command": "apiproof lessons approve planted --pilot"}
    assert "only warns" in box.hook("PreToolUse", tool_name="Bash", tool_input=command).reason
    assert box.run("lessons", "approve", "planted", CLAUDE_CODE_SESSION_ID="one").returncode == 2
    assert box.run("lessons", "approve", "planted", "--pilot", CLAUDE_CODE_SESSION_ID="one").returncode == 0
    assert (effect(box), "To let it deny" in box.run("lessons", "review").stdout) == ("warn", True)

    piloted = box.read(FILE)
    box.add({FILE: piloted.replace("pilot: true\n", "")})  # which is also how a release without pilots reads it
    assert (effect(box), lessons(box)[0]["stage"]) == (None, "pending")
    box.add({FILE: piloted})
    at_a_terminal(box, "approve", "planted")
    assert effect(box) == "deny"


def test_a_tied_failure_keeps_a_pilot_up_for_review_until_a_person_decides(box):
    name = learn(box)
    at_a_terminal(box, "approve", name, "--pilot")
    assert (effect(box), box.json("lessons", "review", "--json")) == ("warn", [])
    assert "this one has 0" in at_a_terminal(box, "approve", name).stderr
    write_and_run(box, RIGHT.replace("None", "'nowhere://x'"), "two", "other.py")
    assert outcome(box, name, "two", "the proxy that the client was given made it fail")["result"] == "failure"
    box.run("lessons", "verify")
    assert "It failed in its pilot" in box.run("lessons", "review").stdout
    at_a_terminal(box, "approve", name, "--pilot")
    assert box.json("lessons", "review", "--json") == []


def test_a_lesson_that_becomes_a_rule_after_approval_is_reviewed_again(box):
    name = learn(box)
    at_a_terminal(box, "approve", name)
    for session in "abc":
        write_and_run(box, RIGHT, session, f"{session}.py")
        outcome(box, name, session)
    assert "To share the rule" in box.run("lessons", "review").stdout
    at_a_terminal(box, "approve", name)
    assert box.json("lessons", "review", "--json") == []
    shutil.rmtree(box.root / ".ll/lessons")
    assert effect(box) == "deny"


def commit_signed(box, key, *options):
    box.git("add", "-A")
    box.git("-c", "gpg.format=ssh", "-c", f"user.signingkey={key}", "commit", "-S", "-qm", "approve", *options)


@pytest.fixture
def key(box):
    """A trusted key, in a project that requires signatures and has an uncommitted rule."""
    key = box.folder / "key"
    tools.sh("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", str(key))
    (box.folder / "signers").write_text(f"test@example.invalid {key.with_suffix('.pub').read_text()}")
    box.git("config", "gpg.ssh.allowedSignersFile", str(box.folder / "signers"))
    box.configure("block", ours={"baseline": ["httpx"], "check_names": False, "require_signed_lessons": True})
    box.commit()
    plant(box, check=PATTERN)
    at_a_terminal(box, "approve", "planted")
    return key


def test_only_a_signed_and_unedited_approval_denies(box, key):
    assert effect(box) == "warn"
    box.commit()
    assert (effect(box), "does not verify" in box.run("lessons", "review").stdout) == ("warn", True)
    commit_signed(box, key, "--amend")
    assert (effect(box), box.json("lessons", "review", "--json")) == ("deny", [])
    box.git("commit", "--amend", "-qm", "unsigned")
    assert effect(box) == "warn"
    commit_signed(box, key, "--amend")

    signed = box.read(FILE)
    box.add({FILE: signed.replace("\n", "\r\n")})
    assert effect(box) == "deny"
    box.add({FILE: signed.replace("author@", "other@")})
    assert effect(box) == "warn"
    box.add({FILE: signed})
    assert effect(box) == "deny"
    (box.folder / "signers").write_text("")
    assert effect(box) == "warn"


def test_a_later_signed_commit_vouches_for_nothing_even_in_a_shallow_clone(box, key):
    box.commit()
    commit_signed(box, key, "--allow-empty")
    assert effect(box) == "warn"
    box.git("fetch", "-q", "--depth=1", f"file://{box.root}")
    assert (effect(box), "shallow" in box.run("lessons", "review").stdout) == ("warn", True)


def test_the_repositorys_own_programs_are_not_run_and_the_answer_is_kept(box, key):
    commit_signed(box, key)
    program = box.folder / "bin/git"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\ntouch '{box.folder}/ran'\n")
    program.chmod(0o755)
    for setting in ("gpg.program", "gpg.ssh.program"):
        box.git("config", setting, str(program))
    assert effect(box) == "deny"
    assert effect(box, PATH=f"{program.parent}:{box.env['PATH']}") == "deny"
    assert not (box.folder / "ran").exists()
