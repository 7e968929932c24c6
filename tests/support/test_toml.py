"""Python 3.10 reads TOML with tomli, which is one of apiproof's own libraries."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from tests.helpers import tools


def find_python_310():
    for python in [shutil.which("python3.10"), *Path.home().glob(".pyenv/versions/3.10.*/bin/python")]:
        if python and subprocess.run([python, "--version"], capture_output=True).returncode == 0:
            return str(python)
    return None


PYTHON_310 = find_python_310()


def provide_tomli(box):
    """The pytest bundle has a tomli in pure Python, so it can stand in for the libraries with no download."""
    code = "from apiproof.support import libraries; print(libraries.folder())"
    folder = Path(tools.sh(PYTHON_310, "-Bc", code, cwd=tools.CHECKOUT / "src", env=box.env).strip())
    folder.parent.mkdir(exist_ok=True)
    folder.symlink_to(next(path for path in tools.built_environment().glob("pytest-*") if os.listdir(path)))


@pytest.mark.skipif(not PYTHON_310, reason="needs Python 3.10")
@pytest.mark.parametrize(("mode", "decision"), [("warn", None), ("block", "ask")])
def test_a_write_is_not_checked_until_toml_can_be_read(box, mode, decision):
    box.without_libraries()
    box.env.update(APIPROOF_PYTHON=PYTHON_310, APIPROOF_NO_INSTALL="1")
    box.configure(mode)
    box.add({"pyproject.toml": '[tool.pytest]\nini_options = {pythonpath = ["a/b"]}\n', "a/b/flask.py": ""})
    time.sleep(0.03)  # the cache keeps nothing about a file that has only just changed

    reply = box.write("app.py", "import flask, stripe")

    assert (reply.decision, reply.flagged) == (decision, set())
    assert "own environment is not built" in reply.reason + reply.notice
    provide_tomli(box)
    assert box.write("app.py", "import flask, stripe").flagged == {"stripe"}
