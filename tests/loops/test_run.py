import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers.loops import add_loop, entered, events, runs
from tests.helpers.proofs import PACKAGES, python_proof

NASTY = """-n a'b"c $(touch ran) `touch ran`; touch ran \\ * ${context.x} $HOME\nEND\ntouch ran"""


def run(box, *context, name="mine", **options):
    arguments = []
    for setting in context:
        arguments += ["--context", setting]
    return box.run("loop", "run", name, *arguments, **options)


def gate(box, targets, *more):
    return run(box, f"targets={targets}", *more, name="ready-to-implement-gate")


@pytest.mark.parametrize(
    "action",
    [
        "printf %s ${context.x}",
        'printf %s "${context.x}"',
        "printf %s '${context.x}'",
        'x=${context.x:shell}; printf %s "$(printf %s ${x+"$x"})"',
        """printf %s "$(printf %s "${context.x}")" # it's""",
        ": $((1<<2)) $'a\\'b';# don't\n    printf %s ${context.x}",
        "cat <<'END-X' >&2\n    it's\n    END-X\n    printf %s $'${context.x}'",
        "cat <<E\n    $(printf %s ${context.x})\n    E",
        "# it's\n    cat <<END\n    ${context.x}\n    END",
        """: "it's" \\' <<< 'a"'; printf %s ${context.x}""",
    ],
)
def test_values_reach_a_shell_as_data(box, action):
    second = "second: {action: 'printf %s ${captured.it.output} > out', next: done}"
    add_loop(box, f"first:\n  capture: it\n  next: second\n  action: |\n    {action}\n{second}", top="context: {x: ''}")
    assert run(box, f"x={NASTY}").returncode == 0
    assert (box.read("out"), (box.root / "ran").exists()) == (NASTY, False)


@pytest.mark.parametrize(
    "action",
    [
        "echo $((${context.x} + 1))",
        "n=${context.x}; let n+=1",
        "s=a; echo ${s:0:${context.x}}",
        "[[ ${context.x} -gt 0 ]]",
    ],
)
def test_shell_arithmetic_does_not_run_a_value(box, action):
    add_loop(box, f"a: {{action: '{action}', on_yes: done}}", top="context: {x: ''}")
    assert [run(box, f"x={value}").returncode for value in ("1", "x[$(touch ran)]")] == [0, 2]
    assert not (box.root / "ran").exists()


@pytest.mark.parametrize(("targets", "code"), [(",", 2), ('[{"name": "stripe"}]', 2), ("[]", 0)])
def test_a_gate_passes_on_nothing_only_if_told_so(box, targets, code):
    assert gate(box, targets).returncode == code


def test_a_claim_that_was_not_tested_is_kept_as_assumed(box):
    box.record("json loads")
    done = gate(box, '[{"target": "json loads", "claim": "it reads YAML"}]', "auto_prove=false")
    assert (done.returncode, "untested (assumed): it reads YAML" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("state", "code", "end"),
    [
        ("action: 'true', on_yes: done, on_no: blocked", 0, "done"),
        ("action: 'false', on_yes: done, on_no: blocked", 1, "blocked"),
        ("action: 'false', next: done", 0, "done"),
        ("action: 'false', next: done, on_error: blocked", 1, "blocked"),
        ("action: 'false', on_yes: done", 1, "a"),
        ("action: exit 3, on_yes: done, on_no: blocked", 2, "a"),
        ("action: no-such-program, on_yes: blocked, on_error: done", 0, "done"),
        ("action: sleep 60, timeout: 0.2, next: done", 2, "a"),
        ("action: 'false', on_yes: done, on_no: a", 1, "a"),
        ("action: /review, on_yes: done, on_no: blocked", 2, "a"),
        ("loop: general-task, with: {input: x}, next: done, on_error: blocked", 1, "blocked"),
    ],
)
def test_routes_and_exits(box, state, code, end):
    add_loop(box, f"a: {{{state}}}", top="max_steps: 3")
    assert box.json("loop", "run", "mine", "--json", code=code)["state"] == end
    assert len(entered(box)) <= 3


def test_sub_loops_hand_values_both_ways_and_an_error_goes_up(box):
    ends = "done: {terminal: true, output: {twice: '${captured.it.n}${captured.it.n}'}}"
    inner = """a: {action: 'echo {\\"n\\": ${context.n}}; exit ${context.n}', capture: it, next: done}"""
    add_loop(box, inner, "inner", "required_inputs: [n]", ends)
    states = """
    call: {loop: inner, with: {n: '${context.n}'}, capture: got, on_yes: say, on_error: blocked}
    say: {action: 'echo ${captured.got.twice} > out', next: done}
    """
    add_loop(box, states, top="context: {n: 1}")
    assert (run(box, cwd=".loops").returncode, box.read("out")) == (0, "11\n")
    assert run(box, "n=7").returncode == 1
    assert "unknown context name" in run(box, "m=1").stderr
    assert "needs a value for n" in run(box, name="inner").stderr


def test_a_proven_gate_starts_no_client_and_leaves_nothing_for_git(box):
    box.record("stripe webhooks")
    box.record("PyYAML anchors")
    box.commit()
    assert gate(box, "stripe webhooks, yaml").returncode == 0
    assert [(event["event"], event.get("target")) for event in events(box, "learning")] == [
        ("learning_target_proven", "stripe webhooks"),
        ("learning_target_proven", "yaml"),
        ("learning_complete", None),
    ]
    assert not box.git("status", "--short")


def test_refuted_blocks_before_anything_is_tried(box):
    box.record("stripe", {"x": "fail"})
    assert gate(box, "unproven,stripe").returncode == 1
    assert [event["event"] for event in events(box, "learning")] == ["learning_target_refuted", "learning_blocked"]


def test_stale_is_replayed_with_no_client(box):
    box.use_python(*PACKAGES)
    box.add({"p.py": python_proof("yaml", {"no": "assert yaml.safe_load('no') is False"})})
    box.json("record", "yaml", "--proof", "p.py")
    box.run("mark-stale", "yaml")
    add_loop(box, "learn: {type: learning, learning: {targets: [yaml]}, on_yes: done}", top="max_steps: 1")
    assert run(box).returncode == 0
    assert [event["event"].removeprefix("learning_") for event in events(box, "learning")] == [
        "target_stale",
        "explore_invoked",
        "target_proven",
        "complete",
    ]


def test_a_missing_client_is_an_error_that_can_be_resumed(box):
    done = gate(box, "stripe")
    assert done.returncode == 2
    assert "Claude Code was not found" in done.stderr
    assert events(box, "learning_blocked") == []
    box.record("stripe")
    assert box.run("loop", "resume").returncode == 0
    assert entered(box) == ["prove", "done"]


def test_auto_prove_is_the_default_and_the_context_wins(box):
    box.configure(auto_prove=False)
    blocked = gate(box, "stripe")
    assert blocked.returncode == 1
    assert 'blocked by "stripe": proving is switched off' in blocked.stderr
    assert events(box, "learning_blocked")[0]["reason"] == "not_tried"
    assert gate(box, "stripe", "auto_prove=true").returncode == 2


def test_blocked_never_goes_on_by_next(box):
    box.record("stripe", {"x": "fail"})
    add_loop(box, "learn: {type: learning, learning: {targets: [stripe]}, next: done}")
    assert run(box).returncode == 1
    add_loop(box, "a: {action: 'true', next: no}\nno: {terminal: true, failure: true}", "inner")
    add_loop(box, "a: {loop: inner, next: done}")
    assert run(box).returncode == 1


def step(name, then):
    crash = f"test -e crash-{name} && rm crash-{name} && kill -9 $PPID && sleep 60"
    return (
        f"{name}: {{action: '{crash}; echo {name}${{captured.it.output?}} | tee -a log', capture: it, next: {then}}}\n"
    )


@pytest.mark.parametrize("crashes", ["a", "b", "c", "d", "abcd"])
def test_resume_after_kill_9_repeats_nothing(box, crashes):
    add_loop(box, step("b", "c") + step("c", "done"), "inner")
    add_loop(box, step("a", "call") + "call: {loop: inner, next: d}\n" + step("d", "done"))
    box.add({f"crash-{name}": "" for name in crashes})

    codes = [run(box).returncode]
    assert box.json("loop", "list", "--runs", "--json")[0]["status"] == "interrupted"
    with (runs(box)[0] / "events.jsonl").open("a") as log:
        log.write('{"event": "half a li')
    codes += [box.run("loop", "resume", "mine").returncode for _ in crashes]

    assert codes == [-9] * len(crashes) + [0]
    assert box.read("log").split() == ["a", "b", "cb", "da"]
    assert entered(box) == ["a", "call", "b", "c", "done", "d", "done"]
    again = box.run("loop", "resume", runs(box)[0].name)
    assert (again.returncode, "already ended" in again.stderr) == (2, True)


def test_runs_at_once_keep_apart_and_a_live_one_cannot_be_resumed(box):
    wait = "touch started-${context.x}; until test -e go; do sleep 0.05; done; echo ${context.x}"
    states = f"a: {{action: '{wait}', capture: it, next: done}}"
    add_loop(box, states, top="context: {x: ''}", ends="done: {terminal: true, output: '${captured.it.output}'}")
    with ThreadPoolExecutor() as pool:
        both = [pool.submit(run, box, f"x={name}") for name in ("one", "two")]
        try:
            while len(list(box.root.glob("started-*"))) < 2 and not any(future.done() for future in both):
                time.sleep(0.05)
            refused = box.run("loop", "resume")
        finally:
            box.add({"go": ""})
    assert (refused.returncode, "already running" in refused.stderr) == (2, True)
    assert [future.result().stdout.split()[0] for future in both] == ["one", "two"]
    assert entered(box, 0) == entered(box, 1) == ["a", "done"]


def test_the_audit_loop_keeps_its_report(box):
    box.record("git rebase", status="stale")
    assert run(box, name="learning-tests-audit").returncode == 0
    assert "git rebase" in (runs(box)[0] / "report.md").read_text()


def test_an_assumption_blocks_neither_the_baseline_nor_a_release(box):
    box.configure("block", ours={"baseline": ["stripe"]}, release_gate="block")
    entries = '[{"target": "stripe uptime", "claim": "it is always up", "testable": false}]'
    assert gate(box, entries).returncode == 0
    assert box.json("check", "stripe uptime")["reason"] == "only assumed"
    box.add({"a.py": "import stripe\n"})
    assert [box.run(command).returncode for command in ("gate", "release-gate")] == [0, 0]


def test_a_run_that_came_with_a_clone_is_not_resumed(box):
    add_loop(box, "a: {action: exit 3, next: done}")
    run(box)
    log = runs(box)[0] / "events.jsonl"
    box.git("add", "-f", log)
    assert "not made here" in box.run("loop", "resume").stderr
    box.git("rm", "-qf", log)
    box.add({"../theirs.txt": "kept"})
    log.symlink_to(box.folder / "theirs.txt")
    assert ("not made here" in box.run("loop", "resume").stderr, log.read_text()) == (True, "kept")
