"""A checker that is missing, crashes or hangs costs only its own findings, and is never taken for a clean result."""

import os

import pytest

from apiproof.support import libraries
from tests.helpers import tools
from tests.helpers.proofs import PACKAGES

BY_READING = "import yaml\nyaml.safe_lod('a')\n"
BY_THE_CHECKER = "import yaml\nyaml.SafeLoader('a').get_dta()\n"
BROKEN = {
    "crashes": "exit 3",
    "hangs": 'echo $$ > "$0.pid"; exec /bin/sleep 60',
    "talks nonsense": r"printf 'Content-Length: 3\r\n\r\nabc'; exec /bin/sleep 1",
}


@pytest.fixture
def project(box):
    """With a folder of bundles of its own, which lacks ty."""
    box.use_python(*PACKAGES)
    box.configure("block", ours={"baseline": ["*"]})
    box.add({".gitignore": ".venv\n"})
    box.without_libraries()
    (box.home / "env").mkdir()
    for bundle in tools.built_environment().iterdir():
        if not bundle.name.startswith("ty-"):
            (box.home / "env" / bundle.name).symlink_to(bundle)
    box.env["APIPROOF_NO_INSTALL"] = "1"
    return box


def break_ty(box, script):
    program = box.home / "env" / os.path.basename(libraries.folder(libraries.TY)) / "bin/ty"
    program.parent.mkdir(parents=True)
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    return program


def doctors_row(box):
    rows = box.run("doctor").stdout.splitlines()
    return next(row for row in rows if row.split()[1] == "ty")


def test_the_working_checker_finds_it(box):
    box.use_python(*PACKAGES)
    box.configure("block", ours={"baseline": ["*"]})
    assert box.write("a.py", BY_THE_CHECKER).decision == "deny"
    assert doctors_row(box).startswith("ok")


def test_a_missing_checker_is_told_once(project):
    assert project.write("a.py", BY_READING).decision == "deny"
    first = project.write("a.py", BY_THE_CHECKER)
    assert first.decision is None
    assert "only partly checked: the checker ty is missing" in first.notice
    assert project.write("b.py", BY_THE_CHECKER).silent
    assert "are not checked" in doctors_row(project)


def test_in_a_turn_it_is_told_at_the_end(project):
    project.commit()
    project.hook("UserPromptSubmit", prompt="go")
    assert project.write("a.py", BY_THE_CHECKER).silent
    project.add({"a.py": BY_THE_CHECKER, "b.py": BY_THE_CHECKER})
    assert project.hook("Stop").notice.count("the checker ty is missing") == 1


@pytest.mark.parametrize("fault", ["crashes", "talks nonsense"])
def test_a_broken_checker_costs_only_its_own_findings(project, fault):
    break_ty(project, BROKEN[fault])
    assert project.write("a.py", BY_READING).decision == "deny"
    project.add({"a.py": BY_THE_CHECKER})
    done = project.run("gate")
    assert done.returncode == 0
    assert "only partly checked: the checker ty" in done.stderr


def test_doctor_says_that_it_crashes(project):
    break_ty(project, BROKEN["crashes"])
    assert doctors_row(project).startswith("problem")


def test_a_checker_that_hangs_is_stopped(project):
    program = break_ty(project, BROKEN["hangs"])
    assert project.write("a.py", BY_READING).decision == "deny"
    with pytest.raises(ProcessLookupError):
        os.kill(int(program.with_suffix(".pid").read_text()), 0)
