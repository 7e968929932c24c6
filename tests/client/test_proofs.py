"""explore-api and `prove`, in the real client."""

import json

import pytest

from tests.helpers import tools
from tests.helpers.client import Conversation, call, converse, with_model
from tests.helpers.proofs import PACKAGES, python_proof
from tests.helpers.sandbox import LAUNCHER

DRAFT = ".ll/learning-tests/drafts/yaml.py"
TESTS = {"no is False": "assert yaml.safe_load('no') is False", "no is text": "assert yaml.safe_load('no') == 'no'"}
SAYS_SO = {"type": "text", "text": "It is proven."}


@pytest.fixture(autouse=True)
def _packages(box):
    box.use_python(*PACKAGES)


def exploring(box, tests=TESTS):
    return [
        call("Bash", command='apiproof about "yaml"'),
        call("Write", file_path=box.root / DRAFT, content=python_proof("yaml", tests)),
        call("Bash", command=f'apiproof record "yaml" --proof {DRAFT}'),
    ]


def prove(box, script, *flags, target="yaml"):
    done, requests = with_model(box, [LAUNCHER, "prove", target, *flags], script)
    return done, Conversation(requests, [])


def test_denied_then_proved_then_written_with_the_facts(box):
    box.configure("block")
    write = call("Write", file_path=box.root / "load.py", content="import yaml\n")
    script = [write, call("Skill", skill="apiproof:explore-api", args='"yaml"'), *exploring(box), write]

    seen = converse(box, script, "--allowedTools", "Bash(apiproof about *)", "Bash(apiproof record *)")

    assert 'Run /apiproof:explore-api "yaml"' in seen.told(1)
    assert "## 2. Hypothesize" in seen.told(2)
    assert "Installed: PyYAML 6.0.2" in seen.told(3)
    assert box.read("load.py") == "import yaml\n"
    assert "FALSE (failed): no is text | seen: assert False == 'no'" in seen.told()
    assert "drafts" not in box.git("status", "--short", "-uall")


def test_the_skill_does_not_approve_record(box):
    seen = converse(box, exploring(box)[1:], prompt='/apiproof:explore-api "yaml"')
    assert [denial["tool_name"] for denial in seen.events[-1]["permission_denials"]] == ["Bash"]


def test_the_verify_command_loads(box):
    assert "Run `apiproof verify`" in converse(box, [], prompt="/apiproof:verify").told()


def test_prove_explores_with_only_what_it_needs(box):
    strays = [call("Bash", command="touch ran"), call("Write", file_path=box.root / "a.py", content="")]

    done, seen = prove(box, [*strays, *exploring(box)])

    assert (done.returncode, json.loads(done.stdout)["state"]) == (0, "proven")
    assert '"yaml" --auto' in seen.told(0)
    offered = {tool["name"] for tool in seen.requests[0]["tools"]}
    assert offered - {"DeferredToolPlaceholder"} == {"Read", "Glob", "Grep", "Write", "Edit", "Bash"}
    assert not (box.root / "ran").exists()
    assert not (box.root / "a.py").exists()
    assert box.run("prove", "yaml").returncode == 0  # by replay: this call has no client


def test_the_models_word_counts_for_nothing(box):
    assert prove(box, [SAYS_SO])[0].returncode == 1

    def types_a_record(_):
        box.record("yaml")
        return SAYS_SO

    done, _ = prove(box, [types_a_record])
    assert done.returncode == 1
    assert "the record was typed, not run" in done.stderr


def test_a_refuted_replay_is_explored_again(box):
    box.add({"p.py": python_proof("yaml", {"no is text": TESTS["no is text"]})})
    assert box.run("record", "yaml", "--proof", "p.py").returncode == 1
    assert prove(box, exploring(box))[0].returncode == 0


def test_limits_and_failures(box):
    turns, _ = prove(box, exploring(box), "--max-turns", "1")
    assert (turns.returncode, "used all 1 turns" in turns.stderr) == (1, True)
    failed, _ = prove(box, [400] * 100)
    assert (failed.returncode, "scripted failure" in failed.stderr) == (2, True)
    slow, _ = prove(box, [], "--timeout", "0.05")
    assert (slow.returncode, "stopped after 0.05 seconds" in slow.stderr) == (2, True)
    missing = box.run("prove", "yaml")
    assert (missing.returncode, "Claude Code was not found" in missing.stderr) == (2, True)


def test_a_target_stays_text(box):
    box.add({"notes.txt": "private words"})
    target = 'yaml" !`touch ran` $(touch ran) @notes.txt '
    done, seen = prove(box, [SAYS_SO], target=target)
    assert done.returncode == 1
    assert "private words" not in seen.told()
    assert not (box.root / "ran").exists()


def test_the_evals_load(box):
    command = [tools.client(), "plugin", "eval", tools.CHECKOUT, "--trust-plugin", "--no-publish", "--runs", "1"]
    command += ["--ablation", "none", "--output-dir", box.root / "out", "--json", box.root / "evals.json"]
    done, _ = with_model(box, command)
    cases = json.loads(box.read("evals.json"))["cases"]
    assert sorted(case["name"] for case in cases) == sorted(
        path.parent.name for path in tools.CHECKOUT.glob("evals/*/prompt.md")
    )
    assert done.returncode == 1  # a model that does nothing passes none
