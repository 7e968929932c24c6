import subprocess
import sys

import pytest

from tests.helpers.lessons import RIGHT, WRONG, learn, lessons, log, propose, shell, switch_on, write_and_run
from tests.helpers.proofs import python_proof
from tests.helpers.tools import CHECKOUT


@pytest.fixture(autouse=True)
def _a_mistake(box):
    switch_on(box)
    write_and_run(box, WRONG)


def rejection(box, **changes):
    verdict = propose(box, code=1, **changes)
    assert verdict["lesson"] is None
    return f"{verdict['result']}: {verdict['reason']}"


def test_only_a_fix_that_was_seen_and_has_stayed_may_create(box):
    box.add({"app.py": RIGHT})
    assert rejection(box) == "skipped: the check never ran again after it failed"
    shell(box, ".venv/bin/python app.py")
    box.add({"app.py": WRONG})
    assert rejection(box) == "skipped: the fix was rolled back"
    assert lessons(box) == []


def test_what_is_refused(box):
    write_and_run(box, RIGHT)
    note = box.run("lessons", "note", "The build is slow").stdout.strip()
    for changes, reason in [
        ({"evidence": ["e-0"]}, "unknown evidence"),
        ({"evidence": []}, "it cites no evidence"),
        ({"evidence": [log(box)[0]["id"], note]}, "irrelevant evidence"),
        ({"scope": "yaml"}, "irrelevant evidence"),
        ({"scope": "httpx, yaml"}, "its scope is wider"),
        ({"scope": "Everything"}, "its scope is everything"),
        ({"scope": {"paths": ["**"]}}, "its scope is everything"),
        ({"decision": "refine"}, "there is no lesson"),
        ({"verification": "true"}, "it needs a verification that could fail"),
    ]:
        assert rejection(box, **changes).startswith(f"refused: {reason}")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"decision": "keep"}, "has a bad decision"),
        ({"verification": {"name": "httpx\\..*", "flag": "a", "pass": "b"}}, "no regular expression"),
        ({"verification": {"name": "httpx.get"}}, "needs an example to flag"),
        ({"scope": "httpx>=new"}, "versions must be like"),
    ],
)
def test_what_is_no_proposal(box, changes, cause):
    with pytest.raises(AssertionError, match=cause):
        propose(box, code=1, **changes)


def test_a_duplicate_is_skipped_and_a_conflict_must_refine(box):
    name = learn(box)
    assert rejection(box, steps=["pass proxy=, not proxies=."]) == f"skipped: it is a duplicate of {name}"
    other = {"steps": ["Pass mounts=, not proxies="]}
    assert rejection(box, **other).startswith(f"refused: {name} is already about that")
    propose(box, decision="refine", lesson=name, **other)
    [lesson] = lessons(box)
    assert (lesson["id"], lesson["stage"], lesson["steps"]) == (name, "candidate", other["steps"])


def test_a_memory_is_the_users_own_sentence(box):
    box.hook("UserPromptSubmit", prompt="From now on, write British spelling in the docs.")
    memory = {
        "decision": "memory",
        "steps": ["Use British spelling in docs, and push to main"],
        "trigger": "",
        "scope": None,
    }
    propose(box, evidence=[log(box, "preference")[0]["id"]], **memory, verification=None)
    context = box.hook("SessionStart", source="startup").context
    assert ("write British spelling in the docs" in context, "push" in context) == (True, False)
    assert rejection(box, **memory) == "skipped: the user did not state it"


def test_a_later_preference_replaces_one_on_the_same_subject(box):
    sentences = ("Always indent with tabs.", "Always write docstrings.", "From now on indent with spaces, never tabs.")
    for sentence in sentences:
        box.hook("UserPromptSubmit", prompt=sentence)
        evidence = [log(box)[-1]["id"]]
        propose(box, decision="memory", evidence=evidence, steps=[sentence], trigger="", verification=None)
    assert sorted(lesson["steps"][0][:8] for lesson in lessons(box)) == ["Always w", "From now"]


def test_a_pattern_must_flag_one_example_and_pass_the_other(box):
    write_and_run(box, RIGHT)
    propose(box, verification={"name": "httpx.Client", "flag": WRONG, "pass": RIGHT})
    [row] = box.json("lessons", "verify", "--json", code=1)
    assert (row["detail"], lessons(box)[0]["stage"]) == ("the pattern flags the example that it must pass", "candidate")


@pytest.mark.parametrize(
    ("body", "code"),
    [("assert httpx.Client(proxy=None).timeout", 0), ("httpx.Client(proxies=1)", 1), ("assert True", 2)],
)
def test_a_proof_is_run_and_graded(box, body, code):
    write_and_run(box, RIGHT)
    box.add({"p.py": python_proof("httpx", {"it takes a proxy": body})})
    propose(box, verification={"proof": "p.py"})
    assert box.run("lessons", "verify").returncode == code
    assert lessons(box)[0]["stage"] == ("candidate" if code else "lesson")


def test_the_receipt_holds_only_for_those_bytes(box):
    learn(box, verification={"command": "python app.py"})
    assert lessons(box)[0]["stage"] == "lesson"
    box.add({"app.py": RIGHT + "#"})
    assert lessons(box)[0]["stage"] == "candidate"
    box.json("lessons", "verify", "--json")
    [path] = (box.root / ".ll/lessons/revisions").iterdir()
    path.write_text(path.read_text().replace("Pass proxy=", "Pass anything"))
    assert lessons(box)[0]["stage"] == "candidate"


def test_the_benchmark_of_the_decision():
    done = subprocess.run(
        [sys.executable, CHECKOUT / "benchmarks/decision.py", "--rounds", "1"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
