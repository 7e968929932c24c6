"""What a hook loads once the cache is warm. Each module costs time on every write."""

import json
import subprocess
import time

import pytest

from tests.helpers import tools
from tests.helpers.sandbox import LAUNCHER

MAIN = LAUNCHER.parents[1] / "src/apiproof/__main__.py"
NEVER_LOADED = {"dataclasses", "hashlib", "inspect", "pathlib", "pydantic", "typing"}
ONLY_FOR_A_MEMBER = {"ast", "subprocess", "apiproof.calls.ty.judge"}
ONLY_FOR_A_NAME = {"difflib", "apiproof.calls.python.absence"}


def loaded_by_a_warm_write(box, content):
    """The hook's output, and the names of the modules."""
    arguments = {"file_path": str(box.root / "a.py"), "content": content}
    payload = {"cwd": str(box.root), "hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": arguments}
    time.sleep(0.03)
    box.write("a.py", content)
    command = [tools.PYTHON, "-I", "-S", "-X", "importtime", MAIN, "hook"]
    done = subprocess.run(command, env=box.env, input=json.dumps(payload), capture_output=True, text=True, check=True)
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize(
    ("use", "answer", "unwanted"),
    [
        ("httpx.Client", "true: it answers", ONLY_FOR_A_NAME | ONLY_FOR_A_MEMBER),
        ("httpx.Clent", "has no Clent", ONLY_FOR_A_MEMBER),
        ("httpx.Client().gett", "has no gett", set()),
    ],
)
def test_a_write_loads_only_what_it_needs(box, use, answer, unwanted):
    box.configure("block")
    box.use_python("httpx==0.28.1", "PyYAML==6.0.2", "pydantic==2.10.6")
    box.record("httpx")
    output, modules = loaded_by_a_warm_write(box, f"import httpx\n{use}\n")
    assert answer in output
    assert modules & (NEVER_LOADED | unwanted) == set()


def test_lessons_are_matched_only_if_one_is_in_force(box):
    box.configure("block")
    assert box.run("init", "--lessons").returncode == 0
    box.record("httpx")
    _, modules = loaded_by_a_warm_write(box, "import httpx\n")
    assert "apiproof.lessons.revisions" in modules
    assert "apiproof.gate.rules" not in modules
