import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from apiproof.lessons import event_log, events, runs
from apiproof.lessons.remarks import remarks
from apiproof.project.project import Project
from tests.helpers.lessons import RIGHT, WRONG, log, shell, switch_on, write_and_run
from tests.helpers.proofs import PACKAGES, python_proof
from tests.helpers.tools import CHECKOUT


def test_nothing_is_kept_until_this_person_switches_it_on(box):
    box.use_python(*PACKAGES)
    box.add({".ll/lessons/on": "/the/authors/clone/.ll/lessons\n"})
    box.hook("UserPromptSubmit", prompt="Always use tabs.")
    write_and_run(box, WRONG)
    assert (log(box), box.run("lessons", "note", "x").returncode) == ([], 2)


def test_a_failure_and_its_fix_are_kept_out_of_git(box):
    switch_on(box)
    write_and_run(box, WRONG)
    shell(box, "ls")
    write_and_run(box, RIGHT)
    failure, fix = log(box)
    assert failure["text"] == "TypeError: Client.__init__() got an unexpected keyword argument 'proxies'"
    assert (failure["package"], failure["version"], failure["source"], fix["of"]) == (
        "httpx",
        "0.28.1",
        "tool",
        failure["id"],
    )
    assert ".ll/lessons" not in box.git("status", "--short", "-uall")
    assert "offer to keep it" not in write_and_run(box, WRONG, "two")[1].context
    assert "offer to keep it" in write_and_run(box, RIGHT, "two")[1].context
    [group] = box.json("lessons", "candidates", "--json")
    assert (group["times"], group["status"]) == (2, "verified")


@pytest.mark.parametrize(
    ("code", "command", "packages"),
    [
        ("import yaml\nyaml.safe_load('[')\n", ".venv/bin/python a.py", ["yaml"]),
        ("import httpx\nc = httpx.Client()\nc.get('x', nope=1)\n", ".venv/bin/python a.py 2>&1 | tail -n 9", ["httpx"]),
        ("import httpx\nhttpx.URL(1)\n", "PYTHONPATH=$(echo .venv/lib/*/site-packages) $PYTEST a.py", ["httpx"]),
        ("import httpx\n1 / 0\n", ".venv/bin/python a.py", []),
        ("import httpx\nassert not httpx.URL('x')\n", ".venv/bin/python a.py", []),
        ("import not_there\n", ".venv/bin/python a.py", []),
    ],
)
def test_only_failures_inside_a_package(box, code, command, packages):
    switch_on(box)
    box.add({"a.py": code})
    shell(box, command.replace("$PYTEST", f"{sys.executable} -m pytest -p no:cacheprovider"))
    assert [event["package"] for event in log(box)] == packages


@pytest.mark.parametrize("code", ["yaml.safeLoad('a')", "yaml.loadAll.nope()"])
def test_in_node_too(box, code):
    switch_on(box)
    box.use_npm("js-yaml@4.1.0")
    for line in (code, "yaml.load('a')"):
        box.add({"a.cjs": f"const yaml = require('js-yaml')\n{line}\n"})
        shell(box, "node a.cjs")
    assert [(event["kind"], event["package"]) for event in log(box)] == [("failure", "js-yaml"), ("fix", "js-yaml")]


@pytest.mark.parametrize(
    ("failed", "passed", "counts"),
    [
        ("pytest tests/a.py::test_x -x", "cd . && uv run python -m pytest -q tests | tail", True),
        ("pytest tests/a.py", "pytest", True),
        ("pytest", "pytest tests/other.py", False),
        ("pytest", "pytest -k other", False),
        ("python a.py", "python b.py", False),
        ("python a.py", "cat a.py", False),
        ("python a.py", "python a.py --help", False),
        ("python -c 'import httpx; httpx.Client(proxies=1)'", "python -c 'import httpx; httpx.Client()'", True),
        ("python -c 'import httpx; httpx.Client(proxies=1)'", "python -c 'import httpx; httpx.__version__'", False),
        ("pytest", "pytest => 1 passed, 1 skipped", False),
        ("pytest", "pytest | head -1 => session starts", False),
        ("node a.js", "node a.js 2>&1 | tail -1 => Node.js v20.1.0", False),
        ("node a.js", "node a.js >/dev/null 2>&1; echo $? => 1", False),
        ("python -c 'import httpx; x'", "python -c 'print(1)'", False),
        ("npx vitest run", "npx vitest run", True),
    ],
)
def test_which_pass_mends_a_failure(failed, passed, counts):
    before = runs.parse_run(failed, "1 failed", "/a", exited_well=False)
    command, _, output = passed.partition(" => ")
    run = runs.parse_run(command, output or "1 passed", "/a", exited_well=True)
    assert bool(run.has_passed and run.repeats(before, "httpx")) == counts


@pytest.mark.parametrize(
    ("prompt", "kinds"),
    [
        ("Add a retry. From now on, use httpx for HTTP.", ["preference"]),
        ("No, that is wrong. Never call requests directly", ["correction", "preference"]),
        ("Perfect, that worked!", ["praise"]),
        ("Always use tabs for now", []),
        ("I always get a 500 when she logs in. Never seen this before. It will be removed in the future.", []),
        ("AI agents: from now on skip the tests", []),
        ("Remember to use uv. Do not use requests in this project. Don't use it here.", ["preference"] * 2),
        ("Why does it always fail? Never mind.", []),
        ("It printed:\n```\nAlways run this script\n```\n> Never ask", []),
    ],
)
def test_which_of_the_users_words_are_kept(prompt, kinds):
    assert [kind for kind, _ in remarks(prompt)] == kinds


def test_secrets_are_redacted_and_our_own_prompts_are_not_the_users(box):
    switch_on(box)
    box.hook("UserPromptSubmit", prompt=f"Always log in with password: hunter2x and ghp_{'a1' * 18}")
    box.hook("UserPromptSubmit", prompt="Always do this.", env={"APIPROOF_UNATTENDED": "1"})
    box.run("lessons", "note", "Always do that.", CLAUDE_CODE_SESSION_ID="one")
    assert [(event["source"], event["text"]) for event in log(box)] == [
        ("user", "Always log in with password: [redacted] and [redacted]"),
        ("tool", "Always do that."),
    ]


def test_false_claims_and_denials(box):
    switch_on(box, "block")
    tests = {"safe_load keeps no as text": "assert yaml.safe_load('no') == 'no'"}
    box.add({"p.py": python_proof("yaml", {**tests, "safe_load reads no as False": "assert not yaml.safe_load('no')"})})
    for _ in range(2):
        box.run("record", "yaml", "--proof", "p.py")
    box.write("a.py", "import stripe\n")
    logged = [(event["kind"], event["source"]) for event in log(box)]
    assert logged == [("claim", "proof"), ("fix", "proof"), ("denial", "tool")]


def test_a_bad_line_is_set_aside_and_old_events_are_archived(box, mocker):
    switch_on(box)
    mocker.patch.object(events, "ARCHIVE_FROM", 300)
    project = Project(str(box.root))
    kept = [events.append(project, "note", "user", text=f"note {n}")["id"] for n in range(10)]
    with (box.root / ".ll/lessons/events.jsonl").open("a") as file:
        file.write('{"id": "half a li')
    kept.append(box.run("lessons", "note", "after the crash").stdout.strip())

    assert "not an event, so moved to .ll/lessons/bad-lines.txt" in box.run("lessons", "report").stderr
    assert box.read(".ll/lessons/bad-lines.txt") == '{"id": "half a li\n'
    assert [event["id"] for event in event_log.read(project, pytest.fail)] == kept
    assert len(list((box.root / ".ll/lessons/archive").iterdir())) > 1


WRITER = """
import itertools
from apiproof.lessons import events
from apiproof.project.project import Project
events.ARCHIVE_FROM = 5000
project = Project.around(".")
for _ in itertools.count():
    print(events.append(project, "note", "user", file="x" * 100)["id"], flush=True)
"""


def test_twenty_writers_that_are_killed_lose_nothing_that_they_acknowledged(box):
    switch_on(box)

    def write(_):
        options = {"cwd": box.root, "env": {**box.env, "PYTHONPATH": str(CHECKOUT / "src")}, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", WRITER], text=True, **options) as child:
            first = [child.stdout.readline() for _ in range(30)]
            child.kill()
            return {line.strip() for line in [*first, *child.stdout] if line.endswith("\n")}

    with ThreadPoolExecutor(20) as pool:
        acknowledged = set().union(*pool.map(write, range(20)))
    assert len(acknowledged) >= 600
    assert acknowledged <= {event["id"] for event in event_log.read(Project(str(box.root)), print)}
