import pytest

from tests.helpers.loops import add_loop
from tests.helpers.proofs import snapshot
from tests.helpers.tools import CHECKOUT

LEARN = "learn: {type: learning, learning: {targets: [stripe]}, on_yes: done, on_blocked: blocked}"


@pytest.mark.parametrize(
    ("states", "top", "problem"),
    [
        (
            "a: {action: x, on_yes: done, on_no: nope}",
            "",
            "state a: on_no is an unknown route: there is no state 'nope'",
        ),
        ("a: {action: x, next: done}\nb: {action: x, next: a}", "", "state b is unreachable"),
        ("a: {action: x, next: a}", "", "no terminal state can be reached"),
        ("a: {action: x, on_no: done}", "", "state a: needs on_yes or next"),
        ("a: {next: done}", "", "state a: needs one of: action, loop, `type: learning`, `terminal: true`"),
        ("a: {type: learning, next: done}", "", "state a: learning: needs either targets or targets_csv"),
        ("a: {action: '${context.y}', next: done}", "", "state a: ${context.y} is an unknown context name"),
        ("a: {action: '${captured.y.z}', next: done}", "", "state a: ${captured.y.z}: no state captures that"),
        ("a: {action: '${prev.output}', next: done}", "", "${prev.output} is not supported"),
        (
            "a: {action: x, next: done, evaluate: {}}",
            "",
            "state a: evaluate is a little-loops key that is not supported",
        ),
        ("a: {action: x, next: done}", "on_handoff: spawn", "on_handoff is a little-loops key that is not supported"),
        ("a: {action: x, next: done, schema: {}}", "", "state a: schema belongs to a prompt state"),
        ("a: {action: x, next: done}", "max_steps: many", "max_steps must be a number above 0"),
        ("a: {action: /x, schema: {type: object, properties: [a]}, next: done}", "", "schema is not a JSON Schema"),
        (
            """a: {action: "cat <<'E'\\n${context.x}\\nE", next: done}""",
            "context: {x: 1}",
            "in a heredoc with a quoted",
        ),
        ("a: {loop: nope, next: done}", "", "state a: there is no loop 'nope'"),
        ("a: {loop: ready-to-implement-gate, next: done}", "", "`with` lacks targets"),
        ("a: {loop: learning-tests-audit, with: {y: 1}, next: done}", "", "`with` sets y, an unknown context name"),
        ("a: {loop: other, next: done}", "", "sub-loops call each other in a cycle: mine -> other -> mine"),
        ("a: [", "", "it has broken YAML at line"),
    ],
)
def test_each_fault_is_named_and_nothing_runs(box, states, top, problem):
    add_loop(box, states, top=top)
    add_loop(box, "a: {loop: mine, next: done}", "other")
    done = box.run("loop", "validate", "mine")
    assert (done.returncode, len(done.stdout.splitlines()), problem in done.stdout) == (1, 1, True), done.stdout
    assert (box.run("loop", "run", "mine").returncode, (box.root / ".loops/runs").exists()) == (2, False)


def test_missing_keys(box):
    box.add({"x.yaml": "description: nothing else\n"})
    assert box.run("loop", "validate", "x.yaml").stdout.splitlines() == [
        f"x.yaml: the required key {key} is missing" for key in ("states", "name", "initial")
    ]


def test_list_and_show(box):
    add_loop(box, LEARN)
    assert {"name": "mine", "source": ".loops/mine.yaml", "description": ""} in box.json("loop", "list", "--json")
    assert box.run("loop", "show", "mine").stdout == (
        'flowchart TD\n    start(( )) --> s0\n    s0["learn<br/>learning"]\n    s0 -->|on_yes| s1\n'
        '    s0 -->|on_blocked| s2\n    s1(["done"])\n    s2(["blocked (failure)"])\n'
    )


def test_every_built_in_loop_passes_its_tests_and_the_project_is_left_alone(box):
    box.add({"a.py": "import stripe\n"})
    box.record("stripe", {"x": "fail"})
    box.add({".gitignore": "node_modules\n", "node_modules/x/index.js": ""})
    add_loop(box, f"a: {{action: 'git diff HEAD && rm -r a.py node_modules/*; touch made', next: learn}}\n{LEARN}")
    before = snapshot(box.root)

    checks = box.json("loop", "test", "--json")

    assert {check["layer"] for check in checks if check["loop"] == "mine" and check["result"] == "PASS"} == {1, 2, 3, 4}
    assert len({check["loop"] for check in checks}) == 9
    assert (snapshot(box.root), list((box.folder / "tmp").iterdir())) == (before, [])


@pytest.mark.parametrize(
    ("loop", "old", "new", "layer", "transition"),
    [
        (
            "ready-to-implement-gate",
            "on_yes: done\n    on_blocked: blocked",
            "on_yes: blocked\n    on_no: done",
            2,
            "prove -> ",
        ),
        ("ready-to-implement-gate", "    failure: true\n", "", 2, "prove -> blocked"),
        ("ready-to-implement-gate", "on_yes: done", "on_yes: gone", 1, "prove -> ?"),
        ("enumerate-and-prove", "parts.targets", "parts.surfaces", 1, "enumerate -> prove"),
        (
            "proof-first-task",
            "evidence: ${captured.proof.evidence?}",
            "x: ${captured.proof.evidence}",
            1,
            "-> implement",
        ),
        (
            "proof-first-task",
            "on_yes: learning_gate_skipped\n    on_no:",
            "on_no: learning_gate_skipped\n    on_yes:",
            2,
            "",
        ),
    ],
)
def test_a_loop_that_was_broken_on_purpose_fails(box, loop, old, new, layer, transition):
    text = (CHECKOUT / f"src/apiproof/loops/builtin/{loop}.yaml").read_text()
    assert old in text
    box.add({f".loops/{loop}.yaml": text.replace(old, new)})
    done = box.run("loop", "test", loop, "--layer", layer)
    assert (done.returncode, done.stdout.splitlines()[-1][:5]) == (1, "FAIL:")
    for part in (transition, "expected:", "found:", f"file:       .loops/{loop}.yaml"):
        assert part in done.stdout


def test_a_users_own_scenario(box):
    add_loop(box, "deploy: {action: exit 9, on_yes: done, on_no: blocked}")
    scenario = (
        "answers: {deploy: {exit: 0}}\nscenarios:\n- {name: down, answers: {deploy: {exit: 1}}, expect: {end: %s}}"
    )
    box.add({".loops/tests/mine.yaml": scenario % "blocked"})
    assert box.run("loop", "test", "mine").returncode == 0
    box.add({".loops/tests/mine.yaml": scenario % "done"})
    [*_, check] = box.json("loop", "test", "mine", "--layer", "2", "--json", code=1)
    assert check["faults"] == [
        {
            "transition": "deploy -> blocked",
            "expected": "end done",
            "found": "end blocked",
            "file": ".loops/tests/mine.yaml",
        }
    ]
