"""A hook gives git three seconds a call and no network. A command waits for it."""

import json
import os

import pytest

from apiproof.gate.batch import judge_diff
from apiproof.hooks import main
from apiproof.project.project import Project
from apiproof.support import process


@pytest.fixture
def runs(box, mocker):
    box.configure("block")
    box.commit()
    return mocker.spy(process, "run")


def git_calls(runs):
    return [call for call in runs.call_args_list if os.path.basename(call.args[0][0]) == "git"]


def respond(box, event):
    return main.respond(json.dumps({"hook_event_name": event, "cwd": str(box.root), "prompt": "Go on."}).encode())


def test_every_git_call_of_a_turn_is_limited(box, runs):
    respond(box, "UserPromptSubmit")
    box.add({"pay.py": "import stripe\n", "odd\nname.py": ""})
    box.commit()
    assert respond(box, "Stop")["decision"] == "block"

    words = set()
    for call in git_calls(runs):
        assert call.kwargs["timeout"] == 3
        assert call.kwargs["env"]["GIT_NO_LAZY_FETCH"] == "1"
        words.update(call.args[0])
    assert {"config", "status", "log", "for-each-ref", "diff-tree", "rev-list", "--batch", "blob"} <= words


def test_the_gate_command_is_not(box, runs):
    box.add({"pay.py": "import stripe\n"})
    assert judge_diff(Project(str(box.root)), [], print, since="HEAD", staged=False).findings
    assert {(call.kwargs["timeout"], call.kwargs["env"]) for call in git_calls(runs)} == {(120, None)}
