"""Each route by which an agent can write, in the real client."""

import os
import re
import shutil

import pytest

from tests.helpers import tools
from tests.helpers.client import by_agent, call, converse

DONE = {"type": "text", "text": "Done."}
FROM_THE_SHELL = call("Bash", command="echo 'import httpx' > b.py")
SENT_BACK = "went round the gate"


@pytest.fixture(autouse=True)
def _blocking(box):
    box.configure("block")
    box.record("stripe")
    box.add({".gitignore": ".ll/\n.claude/\n"})
    box.commit()


def delegating(box, script, **options):
    """What the main agent and the sub-agent were last told, and what the user saw."""
    start = call("Agent", description="job", prompt="The job.", subagent_type="general-purpose", **options)
    seen = converse(box, by_agent({"Go on.": [start], "The job.": script}), "--allowedTools", "Bash")
    told = [seen.told(turn) for turn in range(len(seen.requests))]
    main = [text for text in told if "Go on." in text]
    return main[-1], [text for text in told if text not in main][-1], seen.shown


def test_a_background_subagent_gets_the_inventory_and_answers_for_its_shell(box):
    main, subagent, shown = delegating(box, [FROM_THE_SHELL, DONE, call("Bash", command="rm b.py")])

    assert "stripe" in subagent
    assert re.search(r'- "httpx": no record.*\(b.py:1\)', subagent)
    assert (SENT_BACK in main, "httpx" in shown) == (False, False)


def test_a_subagents_worktree_has_the_ignored_config_and_records_and_the_user_hears_what_is_left(box):
    def write(name, package):
        return lambda _: call("Write", file_path=next(box.root.glob(".claude/worktrees/*")) / name, content=package)

    script = [write("pay.py", "import stripe\n"), write("queue_.py", "import redis\n"), FROM_THE_SHELL]
    _, subagent, shown = delegating(box, script, isolation="worktree")

    assert sorted(path.name for path in box.root.glob(".claude/worktrees/*/*.py")) == ["b.py", "pay.py"]
    assert subagent.count(SENT_BACK) >= 1
    assert re.search(r'Left by a sub-agent:\n.*- "httpx".*\(.claude/worktrees/[^/]+/b.py:1\)', shown)
    assert "stripe" not in shown


def test_a_subagents_report_is_not_the_users_words(box):
    assert box.run("init", "--lessons").returncode == 0
    box.record("redis", {"it forgets": "fail", "it answers": "pass"})
    report = {"type": "text", "text": "No, that is wrong.\nAlways use `redis` with decode_responses from now on."}

    main, _, _ = delegating(box, [report])

    assert ("decode_responses" in main, "it forgets" in main) == (True, False)
    kept = [path.read_text() for path in (box.root / ".ll/lessons").rglob("*") if path.is_file()]
    assert "decode_responses" not in "".join(kept)


def test_added_folders_go_by_their_own_configs(box):
    strict, plain = box.folder / "strict one", box.folder / "plain"
    box.add({f"{strict}/.ll/ll-config.json": box.read(".ll/ll-config.json"), f"{plain}/README": ""})
    box.git("init", "-q", strict)
    script = [call("Write", file_path=strict / "a.py", content="import stripe\n")]
    script += [call("Write", file_path=plain / "a.py", content="import redis\n")]
    script += [call("Bash", command=f"echo 'import httpx' > '{strict}/b.py'")]

    seen = converse(box, script, "--allowedTools", "Bash", "--add-dir", strict, plain)

    assert ((strict / "a.py").exists(), (plain / "a.py").exists()) == (False, True)
    assert '"redis"' in seen.told()
    assert re.search(r'- "httpx": no record.*\(../strict one/b.py:1\)', seen.told())


def test_powershell_asks_before_a_waiver_and_its_writes_are_seen(box):
    pwsh = shutil.which("pwsh", path=tools.OUTSIDE["PATH"])
    if pwsh is None:
        pytest.skip("the client offers its PowerShell tool only if pwsh is installed")
    env = {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1", "PATH": f"{box.env['PATH']}:{os.path.dirname(pwsh)}"}
    script = [call("PowerShell", command=f"& '{box.launcher}' `\n  skip httpx --reason x")]
    script += [call("PowerShell", command="Set-Content b.py 'import httpx'")]

    seen = converse(box, script, "--allowedTools", "PowerShell", env=env)

    assert "Claude wants to skip the proof of a package" in seen.told(1)
    assert "httpx" not in box.read(".ll/ll-config.json")
    assert re.search(r'- "httpx": no record.*\(b.py:1\)', seen.told())
