"""The less usual ways in which an agent could be denied or sent back for what it did not do."""

import time

import pytest

from tests.helpers.lessons import RIGHT, WRONG, plant

APP = "import os\n"
PAY = "import stripe\n"


@pytest.fixture(autouse=True)
def _blocking(box):
    box.configure("block")
    box.add({"app.py": APP})
    box.commit()


def prompt(box):
    box.hook("UserPromptSubmit", prompt="Go on.")


def is_sent_back(reply):
    return reply.raw.get("decision") == "block"


def commit_on_no_branch(box):
    """Like a commit that is fetched in mid-turn, the tag `theirs` is on none of the branches that a turn knows."""
    box.git("checkout", "-q", "--detach")
    box.add({"app.py": PAY + APP})
    box.configure("block", skip=["boto3"])
    box.commit()
    box.git("tag", "theirs")
    box.git("checkout", "-q", "-")


@pytest.mark.parametrize("command", ["merge theirs", "merge --no-ff --no-commit theirs", "reset --hard theirs"])
def test_editing_a_file_does_not_adopt_what_others_put_in_it(box, command):
    commit_on_no_branch(box)
    prompt(box)
    box.git(*command.split())
    box.add({"app.py": PAY + APP + "x = 1\n"})
    box.configure("block", skip=["boto3"], stale_after_days=7)
    assert box.hook("Stop").silent


def test_nor_does_resolving_a_cherry_pick(box):
    commit_on_no_branch(box)
    box.add({"app.py": "import sys\n"})
    box.commit()
    prompt(box)
    with pytest.raises(AssertionError, match="CONFLICT"):
        box.git("cherry-pick", "theirs")
    box.add({"app.py": PAY + "import sys\n"})
    box.commit()
    assert box.hook("Stop").silent


def test_a_deleted_file_may_be_restored(box):
    box.add({"pay.py": PAY})
    box.commit()
    (box.root / "pay.py").unlink()
    box.commit()
    prompt(box)
    box.git("checkout", "HEAD~", "--", "pay.py")
    assert box.hook("Stop").silent


def test_only_a_deleted_file_is_excused_by_history(box):
    for text in (PAY, APP):
        box.add({"app.py": text})
        box.commit()
    prompt(box)
    box.add({"app.py": PAY})
    assert is_sent_back(box.hook("Stop"))


def test_a_file_that_was_too_large_to_copy_is_not_taken_for_a_new_one(box):
    box.add({"big.py": PAY + "x = 1\n" * 800_000})
    prompt(box)
    box.add({"big.py": PAY})
    reply = box.hook("Stop")
    assert "decision" not in reply.raw
    assert "was not checked: it was uncommitted when the turn began" in reply.notice


def test_the_users_commit_after_an_interruption_is_not_the_agents(box):
    prompt(box)
    box.after_shell("ls")
    time.sleep(1.05)  # the reflog counts in seconds
    box.add({"pay.py": PAY})
    box.commit()
    prompt(box)
    assert box.hook("Stop").silent


def test_an_interrupted_turn_that_ran_no_command_did_nothing(box):
    box.add({"lab/.ll/ll-config.json": box.read(".ll/ll-config.json")})
    box.after_shell("ls")
    prompt(box)
    (box.root / "lab/.ll/ll-config.json").unlink()
    prompt(box)
    assert box.hook("Stop").silent


@pytest.mark.parametrize(("hook_is_active", "expected"), [(False, [True, False]), (True, [False, False])])
def test_neither_we_nor_another_hook_get_a_second_send_back(box, hook_is_active, expected):
    prompt(box)
    box.add({"pay.py": PAY})
    assert [is_sent_back(box.hook("Stop", stop_hook_active=hook_is_active)) for _ in expected] == expected


def test_a_file_that_cannot_be_judged_is_only_named(box):
    prompt(box)
    box.add({"big.py": APP * 200_000})
    reply = box.hook("Stop")
    assert not is_sent_back(reply)
    assert "big.py was not checked" in reply.notice


def test_a_rule_that_nobody_approved_is_only_named(box):
    box.configure("block", ours={"baseline": ["httpx"]})
    plant(box, check={"name": "httpx.Client", "keyword": "proxies", "flag": WRONG, "pass": RIGHT})
    prompt(box)
    box.add({"client.py": WRONG})
    reply = box.hook("Stop")
    assert not is_sent_back(reply)
    assert "breaks the rule planted" in reply.notice


def test_a_nested_project_with_the_gate_off_is_left_alone(box):
    box.add({"lab/.ll/ll-config.json": {"learning_tests": {"enabled": False}}})
    prompt(box)
    box.add({"lab/pay.py": PAY})
    assert box.hook("Stop").silent


def test_files_outside_the_opened_project_are_left_alone(box):
    prompt(box)
    box.add({"pay.py": PAY})
    assert box.hook("Stop", env={"CLAUDE_PROJECT_DIR": str(box.folder / "user")}).silent


def test_another_module_of_a_package_that_the_file_had_is_no_new_import(box):
    box.pretend_installed("acme", "1.0", "alpha/__init__.py", "beta/__init__.py")
    box.add({"a.py": "import alpha\n"})
    assert box.write("a.py", "import beta\n").silent
    assert box.write("b.py", "import beta\n").decision == "deny"


def test_nor_is_a_name_that_the_file_spelt_in_other_characters(box):
    box.add({"a.py": "import \N{FULLWIDTH LATIN SMALL LETTER S}tripe\n"})
    assert box.write("a.py", PAY).silent


def test_nor_is_a_package_that_the_file_imported_by_an_alias(box):
    box.add({"deno.json": {"imports": {"schemas": "npm:zod@3"}}, "a.ts": "import 'schemas'\n"})
    assert box.write("a.ts", "import 'npm:zod@3'\n").silent
    assert box.write("b.ts", "import 'npm:zod@3'\n").decision == "deny"
