"""What leaves the private store, and what comes in."""

import json
import shutil

import pytest

from tests.helpers.lessons import WRONG, at_a_terminal, learn, lessons, make_a_rule, propose, switch_on
from tests.helpers.sandbox import Sandbox


@pytest.fixture(autouse=True)
def _on(box):
    switch_on(box, "block")


def approved(box):
    return sorted(path.stem for path in (box.root / ".ll/approved-lessons").glob("*.md"))


def test_only_a_persons_yes_to_that_revision_approves(box):
    name = learn(box)
    [row] = box.json("lessons", "review", "--json")
    assert list(row["assessment"]) == ["reuse", "evidence", "sensitive", "conflicts", "narrow"]
    refusals = [
        box.run("lessons", "approve", name, stdin="y\n"),
        box.run("lessons", "approve", name, CLAUDE_CODE_SESSION_ID="one"),
        at_a_terminal(box, "approve", name, typed=""),
        at_a_terminal(box, "approve", name, "--digest", "0000"),
    ]
    assert ([done.returncode for done in refusals], approved(box)) == ([2, 2, 1, 1], [])
    assert at_a_terminal(box, "approve", name, "--digest", row["digest"]).returncode == 0
    assert approved(box) == [name]

    propose(box, decision="refine", steps=["Pass mounts=, not proxies="])
    assert "has not passed" in at_a_terminal(box, "approve", name).stderr
    assert sorted(bool(lesson["approved_by"]) for lesson in lessons(box)) == [False, True]
    box.run("lessons", "dismiss", name)
    assert approved(box) == [name]
    box.run("lessons", "retire", name)
    assert (approved(box), lessons(box)) == ([], [])
    assert "which was retired" in propose(box, code=1)["reason"]


def test_from_the_agents_shell_the_hook_asks_and_a_refusal_leaves_nothing_behind(box):
    name = learn(box)

    def before(command):
        return box.hook("PreToolUse", tool_name="Bash", tool_input={"command": command}, env={"APIPROOF_MODE": "warn"})

    reply = before(f"apiproof lessons approve {name}")
    assert (reply.decision, "Pass proxy=, not proxies=" in reply.reason) == ("ask", True)
    assert before("sh approve.sh").silent
    assert box.run("lessons", "approve", name, CLAUDE_CODE_SESSION_ID="one").returncode == 2
    assert (
        box.write(f".ll/approved-lessons/{name}.md", "").decision
        == box.write(".ll/lessons/events.jsonl", "").decision
        == "deny"
    )
    assert before("apiproof init --lessons").decision == "ask"


def test_a_teammate_gets_the_rule_through_git_until_its_file_is_edited(box):
    name = make_a_rule(box)
    at_a_terminal(box, "approve", name)
    shutil.rmtree(box.root / ".ll/lessons")
    path = box.root / f".ll/approved-lessons/{name}.md"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))

    assert box.write("new.py", WRONG).decision == "deny"
    assert not (box.root / ".ll/lessons").exists()
    path.write_bytes(path.read_bytes().replace(b"Pass proxy=", b"Pass nothing"))
    assert (box.write("new.py", WRONG).silent, lessons(box)[0]["stage"]) == (True, "pending")


def test_a_distilled_skill_waits_for_approval(box):
    name = learn(box, steps=["Pass proxy=, not proxies=!`touch ran`"])
    assert box.run("lessons", "distill", name).returncode == 0
    assert not (box.root / ".claude").exists()
    at_a_terminal(box, "approve", "httpx-lessons")
    text = box.read(".claude/skills/httpx-lessons/SKILL.md")
    assert (text.startswith("---\nname: httpx-lessons\n"), "!`" in text) == (True, False)
    box.run("lessons", "retire", "httpx-lessons")
    assert not (box.root / ".claude/skills/httpx-lessons").exists()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [({"verification": "python app.py"}, "through git alone"), ({"exception": "in /home/someone/x"}, "a private path")],
)
def test_what_does_not_export(box, changes, reason):
    at_a_terminal(box, "approve", learn(box, **changes))
    done = at_a_terminal(box, "export", "out.json")
    assert (done.returncode, reason in done.stderr, (box.root / "out.json").exists()) == (1, True, False)


def test_export_and_import(box):
    name = make_a_rule(box)
    at_a_terminal(box, "approve", name)
    assert box.run("lessons", "export", "out.json").returncode == 2
    shown = at_a_terminal(box, "export", "out.json", "--source", "shop").stdout
    assert (shown, "app.py" in shown, str(box.folder) in shown) == (box.read("out.json"), False, False)

    (box.folder / "other").mkdir()
    other = Sandbox(box.folder / "other")
    switch_on(other, "block")
    other.configure("block", ours={"baseline": ["httpx"], "check_names": False, "lesson_trust": {"shop": 0.8}})
    other.add({"in.json": shown, "changed.json": shown.replace("Pass proxy", "Pass nothing")})
    assert "does not match its digest" in other.run("lessons", "import", "changed.json").stderr
    results = [other.json("lessons", "import", "in.json", "--json")[0]["result"] for _ in range(2)]
    assert (results, [lessons(other)[0][key] for key in ("stage", "confidence")]) == (
        ["imported", "duplicate"],
        ["pending", 0.72],
    )
    assert other.write("a.py", WRONG).silent
    assert "other than its author" in at_a_terminal(other, "approve", name).stderr
    other.git("config", "user.email", "reviewer@example.invalid")
    assert at_a_terminal(other, "approve", name).returncode == 0
    assert other.write("a.py", WRONG).decision == "deny"

    other.run("lessons", "retire", name)
    shutil.rmtree(other.root / ".ll/lessons/revisions")
    learn(other, steps=["Pass mounts=, not proxies="])
    assert json.loads(other.run("lessons", "import", "in.json", "--json").stdout)[0]["result"] == "conflict"


def test_a_rule_that_a_teammate_retires_ends_here_too(box):
    name = make_a_rule(box)
    at_a_terminal(box, "approve", name)
    (box.root / f".ll/approved-lessons/{name}.md").unlink()
    assert (lessons(box), box.write("new.py", WRONG).silent) == ([], True)
    assert "same evidence" in propose(box, code=1, steps=["Give proxy=. proxies= was removed"])["reason"]
