"""Who answers for a file when several agents and checkouts are at work."""

import time

import pytest

REPORT = "<task-notification>\n<result>Use `stripe`.</result>\n</task-notification>"
AT_WORK = [{"id": "helper", "type": "subagent", "status": "running"}]


@pytest.fixture(autouse=True)
def _blocking(box):
    box.configure("block", skip=["redis"])
    box.record("stripe", {"it forgets": "fail", "it answers": "pass"})
    box.add({".gitignore": ".ll/\n"})
    box.commit()
    box.hook("UserPromptSubmit", prompt="Go on.")


def shell(box, files, command="make", **fields):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, **fields}
    box.hook("PreToolUse", **call)
    box.add(files)
    box.hook("PostToolUse", **call)
    time.sleep(0.02)  # a tick of the file system's clock


def test_each_agent_answers_for_its_own_files(box):
    box.hook("SubagentStart", agent_id="helper")
    shell(box, {"theirs.py": "import httpx\n"}, agent_id="helper")
    shell(box, {"mine.py": "import flask\n"})

    main = box.hook("Stop", background_tasks=AT_WORK).raw["reason"]
    helper = box.hook("SubagentStop", agent_id="helper").raw["reason"]

    assert ("mine.py" in main, "theirs.py" in main) == (True, False)
    assert ("mine.py" in helper, "theirs.py" in helper) == (False, True)


def test_the_worktree_of_a_killed_subagent_is_checked(box):
    box.git("worktree", "add", "-q", "../tree")
    box.hook("SubagentStart", agent_id="helper", cwd=str(box.folder / "tree"))
    box.add({"../tree/b.py": "import httpx\n"})

    assert box.hook("Stop", background_tasks=AT_WORK).silent
    assert "(../tree/b.py:1)" in box.hook("Stop", background_tasks=[]).raw["reason"]


def test_a_report_of_background_work_starts_no_turn_and_brings_no_facts(box):
    assert box.hook("Stop").silent
    box.add({"b.py": "import httpx\n"})
    assert box.hook("UserPromptSubmit", prompt=REPORT).silent
    assert "(b.py:1)" in box.hook("Stop").raw["reason"]
    assert box.hook("UserPromptSubmit", prompt=f"Go on.\n{REPORT}").silent
    assert "it forgets" in box.hook("UserPromptSubmit", prompt="Use `stripe`.").context


@pytest.mark.parametrize("command", ["cd ../tree && make", "make >../tree/b.py", 'sh -c "make -C ../tree"'])
def test_a_worktree_is_watched_from_the_command_that_names_it(box, command):
    box.git("worktree", "add", "-q", "../tree")
    shell(box, {"../tree/b.py": "import httpx, stripe, redis\n"}, command)
    bullets = [line for line in box.hook("Stop").raw["reason"].splitlines() if line.startswith("- ")]
    assert [line.split('"')[1] for line in bullets] == ["httpx"]


def test_commands_in_a_worktree_go_by_the_ignored_config_and_records(box):
    box.git("worktree", "add", "-q", "../tree")
    assert box.run("check", "stripe", cwd="../tree").returncode == 0
    assert box.run("skip", "flask", "--reason", "x", cwd="../tree").returncode == 0
    assert box.write("../tree/a.py", "import flask, httpx, redis\n").reason.count('- "') == 1
    assert box.git("-C", "../tree", "status", "--short") == ""


def test_a_worktree_has_the_ignored_config_of_a_nested_project(box):
    box.add({"lab/.ll/ll-config.json": {"learning_tests": {"enabled": False}}})
    box.git("worktree", "add", "-q", "../tree")
    assert box.write("../tree/lab/src/a.py", "import httpx\n").silent


@pytest.mark.parametrize(
    ("tool", "command"),
    [
        ("PowerShell", "& apiproof `\n skip httpx"),
        ("PowerShell", "Invoke-Expression 'apiproof skip httpx'"),
        ("Monitor", "apiproof skip httpx"),
        ("Bash", "pwsh -NoProfile -Command 'apiproof skip httpx'"),
    ],
)
def test_a_waiver_through_another_shell_asks(box, tool, command):
    assert box.hook("PreToolUse", tool_name=tool, tool_input={"command": command}).decision == "ask"
