import pytest

from apiproof.lessons import approval, patterns, revisions
from apiproof.lessons.lesson import Lesson
from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.source.code import Code
from apiproof.source.shell.commands import simple_commands
from tests.helpers.lessons import (
    RIGHT,
    WRONG,
    at_a_terminal,
    learn,
    lessons,
    log,
    make_a_rule,
    outcome,
    plant,
    switch_on,
    write_and_run,
)


@pytest.fixture(autouse=True)
def _on(box):
    switch_on(box, "block")


def test_only_all_four_parts_make_an_outcome(box):
    name = learn(box)

    def parts(session, **options):
        answer = outcome(box, name, session, **options)
        return [answer[key] for key in ("result", "shown", "applied", "checked", "tied")]

    assert parts("unseen") == ["neutral", False, None, None, None]
    assert name in box.write("a.py", RIGHT, session_id="unchecked").context
    assert parts("unchecked") == ["neutral", True, True, None, None]
    write_and_run(box, WRONG, "ignored", "b.py")
    assert parts("ignored") == ["neutral", True, False, None, None]
    write_and_run(box, RIGHT + "1 / 0\n", "unrelated", "c.py")
    assert parts("unrelated") == ["neutral", True, True, "failed", False]
    assert f"apiproof lessons outcome {name}" in write_and_run(box, RIGHT, "good", "d.py")[1].context
    assert parts("good", reason="done") == ["neutral", True, True, "passed", False]
    assert [lessons(box)[0][key] for key in ("confidence", "successes")] == [None, None]
    assert parts("good")[0] == parts("good")[0] == "success"
    assert [lessons(box)[0][key] for key in ("confidence", "successes", "stage")] == [0.9, 1, "lesson"]
    write_and_run(box, RIGHT.replace("None", "'nonsense'"), "bad", "e.py")
    assert (parts("bad")[0], lessons(box)[0]["confidence"]) == ("failure", 0.45)


def test_a_rule_warns_and_only_an_approved_one_denies_and_only_in_block_mode(box):
    name = make_a_rule(box)
    assert name in box.hook("SessionStart", source="startup", session_id="new").context
    assert name in box.hook("SessionStart", source="compact", session_id="new").context
    reply = box.write("new.py", WRONG)
    assert (reply.decision, f"breaks the rule {name}. Pass proxy=" in reply.context) == (None, True)

    assert at_a_terminal(box, "approve", name).returncode == 0

    assert box.write("new.py", WRONG).decision == "deny"
    assert box.write("new.py", WRONG.replace(")", ")  # apiproof: ignore")).decision is None
    assert box.write("other.py", WRONG, env={"APIPROOF_MODE": "warn"}).decision is None
    box.add({"new.py": WRONG})
    assert [(finding["line"], finding["code"]) for finding in box.json("gate", "--json", code=1)] == [(3, "rule")]
    [week] = box.json("lessons", "report", "--json")["weeks"]
    assert list(week.values())[1:] == [1, 3, 1, 1]


def test_confidence_decays_on_reading_and_a_replay_restores_it(box):
    check = {"name": "httpx.Client", "keyword": "proxies", "flag": WRONG, "pass": RIGHT}
    plant(box, days=30, check=check)
    at_a_terminal(box, "approve", "planted")
    assert [lessons(box)[0][key] for key in ("confidence", "needs_review")] == [0.22, True]
    assert box.write("a.py", WRONG).decision is None
    assert "up for review" in box.run("lessons", "review").stdout
    box.json("lessons", "verify", "--json")
    assert (lessons(box)[0]["confidence"], box.write("a.py", WRONG).decision) == (0.9, "deny")


def test_a_rule_about_a_command(box):
    plant(box, check={"prefix": "pip install", "flag": "pip install x", "pass": "uv add x"})
    at_a_terminal(box, "approve", "planted")
    commands = ("cd x && python -m pip install httpx", "echo pip install", "uv add httpx")
    replies = [box.hook("PreToolUse", tool_name="Bash", tool_input={"command": command}) for command in commands]
    assert ([reply.decision for reply in replies], len(log(box, "save"))) == (["deny", None, None], 1)


def test_the_lessons_in_force_are_read_once_and_again_after_a_change(box):
    plant(box)
    project = Project(str(box.root))
    assert revisions.in_force(project) is revisions.in_force(project)
    [lesson] = revisions.in_force(project)

    approval.approve(lesson, project)
    [approved] = revisions.in_force(project)
    assert approved.approved_by
    approval.retire(approved, project)
    assert revisions.in_force(project) == []


def test_rules_take_at_most_2000_characters_at_the_start(box):
    for number in range(40):
        plant(box, f"rule-{number}", steps=["x" * 200])
    assert 1200 < len(box.hook("SessionStart", source="startup").context) <= 2000


@pytest.mark.parametrize(
    ("check", "language", "text", "lines"),
    [
        ({"name": "httpx.get"}, "python", "from httpx import get as g\n# httpx.get\ng('httpx.get')", [1, 3]),
        (
            {"name": "httpx.Client.get", "keyword": "k"},
            "python",
            "import httpx\nwith httpx.Client() as c:\n c.get(k=1)",
            [3],
        ),
        ({"keyword": "verify"}, "python", "import httpx, os\nos.f(verify=1)\nhttpx.post(verify=0)", [3]),
        ({"name": "httpx.get"}, "python", "def f(httpx): httpx.get", []),
        ({"name": "httpx.Client.get"}, "python", "import httpx\ndef f(c: httpx.Client):\n c.get()", [3]),
        ({"name": "js-yaml.old"}, "jsx", "import y, {load as old} from 'js-yaml'\nold('y.old') /* y.old */", []),
        ({"name": "js-yaml.old"}, "jsx", "const {old: o} = require('js-yaml')\nf('http://x', o())", [1, 2]),
        ({"name": "js-yaml.old"}, "jsx", "require('js-yaml').old()", [1]),
        (
            {"name": "js-yaml.safeLoad"},
            "jsx",
            "import y from 'js-yaml'\n// y.safeLoad\ny.safeLoad(x)\ny.safeLoadAll",
            [3],
        ),
        (
            {"name": "js-yaml.load", "keyword": "json"},
            "jsx",
            "import y from 'js-yaml'\ny.load(x,\n{json: 1})\ny.load(x)",
            [2],
        ),
    ],
)
def test_patterns_in_code(check, language, text, lines):
    references = patterns.in_code(check, Code(language, (text,)), {"httpx", "js-yaml"})
    assert sorted({reference.line for reference in references}) == lines


def test_a_prefix_is_whole_words_and_another_tool_is_not_it():
    commands = ("sudo pip3 install x", "uv pip install x", "pip installer", "pip list")
    matches = [patterns.in_command("pip install", simple_commands(command)) for command in commands]
    assert matches == [True, False, False, False]


@pytest.mark.parametrize(
    "versions", [">=0.28,<1", "==0.28.*", "~=0.28.0", "!=0.27", ">0.28", "<=0.28", "<0.28.1", "==0.28"]
)
def test_versions_are_compared_as_packaging_does(versions):
    from packaging.specifiers import SpecifierSet

    lesson = Lesson("x", "lesson", "", [], "", ["httpx"], versions, [], {}, [])
    for version in ("0.27.0", "0.28", "0.28.1", "0.100", "1.0"):
        assert patterns.covers(lesson, Package("pypi", "httpx", "httpx", version)) == (
            version in SpecifierSet(versions)
        )
