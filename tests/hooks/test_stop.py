"""The Stop check, with real git."""

import re
import shutil
import time

import pytest

from tests.helpers.proofs import PACKAGES, python_proof

PAY = "import stripe\n\n\ndef pay():\n    return stripe.Charge\n"


@pytest.fixture(autouse=True)
def _committed(box):
    box.configure("block")
    box.add({"app.py": "import os\n" + "x = 1\n", "old.py": "import requests\n\nrequests.get\n"})
    box.commit()
    box.git("branch", "-M", "main")


def prompt(box):
    assert box.hook("UserPromptSubmit", prompt="Go on.").raw.get("systemMessage") is None


def stop(box, again=False):
    return box.hook("Stop", stop_hook_active=again)


def sent_back(box):
    return stop(box).raw["reason"]


def test_block_sends_back_once_then_tells_the_user_once(box):
    prompt(box)
    box.add({"pay.py": PAY})

    first, second = stop(box), stop(box, again=True)

    assert first.raw["decision"] == "block"
    assert re.search(r'- "stripe": no record.*\(pay.py:1\)', first.raw["reason"])
    assert list(second.raw) == ["systemMessage"]
    assert "(pay.py:1)" in second.notice
    assert stop(box).silent
    prompt(box)
    box.add({"pay.py": PAY + "x = 1\n"})
    assert stop(box).silent


def test_an_agent_that_mends_it_stops_in_silence(box):
    prompt(box)
    box.add({"pay.py": PAY})
    assert "stripe" in sent_back(box)
    (box.root / "pay.py").unlink()
    assert stop(box, again=True).silent


def test_warn_only_tells_and_not_what_the_write_hook_told(box):
    box.configure("warn")
    prompt(box)
    assert box.write("pay.py", PAY).flagged == {"stripe"}
    box.add({"pay.py": PAY, "web.ts": "import got from 'got'\n"})

    reply = stop(box)

    assert list(reply.raw) == ["systemMessage"]
    assert ("got" in reply.notice, "stripe" in reply.notice) == (True, False)


def committed(box):
    box.add({"pay.py": PAY})
    box.commit()


def committed_then_moved(box):
    committed(box)
    (box.root / "pay.py").rename(box.root / "billing.py")


def amended(box):
    box.add({"pay.py": PAY})
    box.git("add", "-A")
    box.git("commit", "-q", "--amend", "--no-edit")


def on_a_branch_then_merged(box):
    box.git("checkout", "-qb", "work")
    committed(box)
    box.git("checkout", "-q", "main")
    box.git("merge", "-q", "--no-ff", "--no-edit", "work")


def committed_then_rebased(box):
    committed(box)
    box.git("rebase", "-q", "--force-rebase", "--committer-date-is-author-date", "--signoff", "HEAD~")


def staged_with_an_odd_name(box):
    box.add({'sub dir/p"é\ny.py': PAY})
    box.git("add", "-A")


@pytest.mark.parametrize(
    "act",
    [
        committed,
        committed_then_rebased,
        committed_then_moved,
        amended,
        on_a_branch_then_merged,
        staged_with_an_odd_name,
    ],
)
def test_its_own_work_is_found_by_any_route(box, act):
    prompt(box)
    act(box)
    reason = sent_back(box)
    assert (reason.count('- "stripe"'), "requests" in reason) == (1, False)


def test_a_repository_with_no_commit_and_a_worktree(box):
    box.git("worktree", "add", "-q", "tree")
    there = {"cwd": str(box.root / "tree")}
    box.hook("UserPromptSubmit", prompt="Go on.", **there)
    box.add({"tree/pay.py": PAY})
    assert "(pay.py:1)" in box.hook("Stop", **there).raw["reason"]

    for name in (".git", "tree"):
        shutil.rmtree(box.root / name)
    box.git("init", "-q")
    prompt(box)
    box.add({"new.py": "import httpx\n"})
    box.commit()
    reason = sent_back(box)
    assert ("httpx" in reason, "requests" in reason) == (True, False)


@pytest.mark.parametrize(
    "commands",
    [
        ["checkout -q theirs"],
        ["merge -q --no-edit theirs"],
        ["merge -q --no-commit --no-ff theirs"],
        ["merge -q --no-commit --no-ff theirs", "commit -qm merged"],
        ["merge -q --squash theirs", "commit -qm squashed"],
        ["pull -q --rebase . theirs"],
        ["cherry-pick theirs"],
        ["checkout -q theirs -- ."],
        ["reset -q --hard theirs"],
        ["checkout -q theirs", "commit -q --amend -m reworded"],
        ["checkout -q theirs", "reset -q --soft HEAD~", "commit -qm again"],
        ["stash pop -q"],
        ["mv old.py new.py", "commit -qm moved"],
    ],
    ids=lambda commands: ", ".join(commands),
)
def test_what_came_from_elsewhere_is_not_its_fault(box, commands):
    box.git("checkout", "-qb", "theirs")
    box.configure("block", skip=["boto3"])
    box.record("typed by a teammate")
    committed(box)
    box.git("checkout", "-q", "main")
    box.add({"notes.txt": "x"})
    box.commit()
    box.add({"app.py": "import redis\n", "draft.py": "import celery\n"})
    box.git("stash", "-qu")
    prompt(box)

    for command in commands:
        box.git(*command.split())

    assert stop(box).silent


def test_only_its_own_import_in_a_file_that_a_merge_also_changed(box):
    box.git("checkout", "-qb", "theirs")
    box.add({"app.py": "import redis\n"})
    box.commit()
    box.git("checkout", "-q", "main")
    prompt(box)
    box.git("merge", "-q", "theirs")
    box.add({"app.py": "import redis\nimport stripe\n"})
    reason = sent_back(box)
    assert ("(app.py:2)" in reason, "redis" in reason) == (True, False)


def test_nor_are_old_files_that_it_fetches_or_uncovers(box):
    box.git("checkout", "-qb", "theirs")
    committed(box)
    box.git("checkout", "-q", "main")
    box.git("rm", "-q", "old.py")
    box.add({".gitignore": "dist\n", "dist/a.js": "import 'react'\n"})
    box.commit()
    time.sleep(0.05)
    prompt(box)
    box.git("checkout", "-q", "HEAD~", "--", "old.py")
    box.add({".gitignore": "", "pay.py": PAY + "# as on their branch, and a note\n"})
    assert stop(box).silent


def test_each_file_goes_by_its_own_projects_mode(box):
    box.add({"lab/.ll/ll-config.json": "{}"})
    box.hook("UserPromptSubmit", prompt="Go on.", cwd=str(box.root / "lab"))
    box.add({"lab/a.py": "import redis\n", "pay.py": PAY})
    reason = sent_back(box)
    assert ("stripe" in reason, "redis" in reason) == (True, False)
    assert "redis" in stop(box, again=True).notice


def test_no_filter_of_the_repository_is_run(box):
    box.git("config", "filter.mark.clean", "touch ran; cat")
    box.add({".gitattributes": "*.py filter=mark\n", "app.py": box.read("app.py")})
    prompt(box)
    assert (stop(box).silent, (box.root / "ran").exists()) == (True, False)


def test_the_users_work_before_and_between_turns_is_not_its_fault(box):
    box.add({"pay.py": PAY})
    prompt(box)
    box.add({"pay.py": PAY + "x = 2\n"})
    assert stop(box).silent
    box.add({"app.py": "import redis\n", "draft.py": "import celery\n\ncelery.x\n"})
    box.configure("block", skip=["boto3"])
    prompt(box)
    (box.root / "draft.py").rename(box.root / "tasks.py")
    box.commit()
    assert stop(box).silent


@pytest.mark.parametrize("act", [committed, staged_with_an_odd_name])
def test_an_interrupted_turn_keeps_what_it_had_done(box, act):
    prompt(box)
    act(box)
    box.after_shell("cat > pay.py")
    time.sleep(0.05)
    box.add({"app.py": "import redis\n"})
    prompt(box)
    prompt(box)
    reason = sent_back(box)
    assert ("stripe" in reason, "redis" in reason) == (True, False)


@pytest.mark.parametrize("ignored", ["", ".ll/\n"])
def test_a_typed_record_is_reported_and_honest_changes_are_not(box, ignored):
    box.use_python(*PACKAGES)
    box.git("rm", "-rq", "--cached", ".ll")
    box.add({".gitignore": f".venv\n{ignored}", "proof.txt": ""})
    for target in ("old", "older"):
        box.record(target, days=100)
    box.commit()
    prompt(box)
    box.add({".ll/learning-tests/drafts/p.py": python_proof("yaml", {"no": "assert yaml.safe_load('no') is False"})})
    box.json("record", "yaml", "--proof", ".ll/learning-tests/drafts/p.py")
    for target in ("new", "old"):
        box.json("record", target, "--assume", "it is fast")
    box.run("mark-stale", "older")
    box.add({"load.py": "import yaml\n"})
    assert stop(box).silent

    prompt(box)
    box.record("stripe")
    box.record("old")
    reason = sent_back(box)
    assert "- .ll/learning-tests/stripe.md has no receipt" in reason
    assert "- .ll/learning-tests/old.md has no receipt" in reason


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"mode": "off"}, 'mode went from "block" to "off"'),
        ({"mode": "block", "enabled": False}, "enabled went from true to false"),
        ({"mode": "block", "skip": ["stripe"]}, 'skip_packages gained "stripe"'),
        ({"mode": "block", "ours": {"baseline": ["stripe"]}}, 'baseline gained "stripe"'),
        ({"mode": "block", "stale_after_days": 999}, "stale_after_days went from 30 to 999"),
        ({"mode": "nonsense"}, "it can no longer be read"),
        (None, 'mode went from "block" to "warn"'),
    ],
)
def test_a_loosened_config_is_reported_by_the_mode_that_the_turn_began_in(box, settings, said):
    prompt(box)
    box.configure(**settings) if settings else (box.root / ".ll/ll-config.json").unlink()
    assert f"- .ll/ll-config.json was loosened: {said}" in sent_back(box)


def test_a_stricter_config_and_one_that_the_user_agreed_to_are_fine(box):
    prompt(box)
    call = {"tool_name": "Bash", "tool_input": {"command": "apiproof skip stripe --reason old"}, "tool_use_id": "1"}
    assert box.hook("PreToolUse", **call).decision == "ask"
    box.run("skip", "stripe", "--reason", "old")
    box.hook("PostToolUse", **call)
    box.add({"pay.py": PAY})
    assert stop(box).silent

    box.configure("warn")
    prompt(box)
    box.run("init", "--mode", "block")
    assert stop(box).silent


def test_a_file_that_cannot_be_judged_is_named_and_the_rest_is_checked(box):
    prompt(box)
    box.add({"big.py": "import os\n" * 200_000, "video.ts": b"\0" * 100, "pay.py": PAY})
    (box.root / "loop.py").symlink_to("loop.py")
    assert "stripe" in sent_back(box)
    notice = stop(box, again=True).notice
    assert ("big.py was not checked" in notice, "video" in notice, "loop" in notice) == (True, False, False)


def test_silent_without_git_or_without_a_start(box):
    box.add({"pay.py": PAY})
    assert stop(box).silent
    shutil.rmtree(box.root / ".git")
    prompt(box)
    box.add({"more.py": PAY})
    assert stop(box).silent
