import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from apiproof.gate.judge import judge
from apiproof.project.project import Project
from apiproof.source.change import change_between
from apiproof.support.budget import UNLIMITED
from tests.helpers.sandbox import SITE


class Kit:
    """The sample package, installed in a sandbox."""

    def __init__(self, box):
        self._box = box
        box.pretend_installed("kit", "2.0")
        shutil.copytree(Path(__file__).with_name("samples") / "kit", box.root / SITE / "kit")

    def add(self, files):
        self._box.add({f"{SITE}/kit/{name}": content for name, content in files.items()})

    def faults(self, code):
        """What the gate says is missing, if a new file has this code."""
        change = change_between(str(self._box.root / "a.py"), [], code, len(code))
        findings = judge(change, Project(str(self._box.root)), UNLIMITED).findings
        messages = [finding.message for finding in findings if finding.code == "no-such-name"]
        return [message.removeprefix('"kit" 2.0: ').partition(" See: ")[0] for message in messages]

    def runs(self, code):
        command = [sys.executable, "-B", "-c", code]
        return subprocess.run(command, cwd=self._box.root / SITE, capture_output=True).returncode == 0


@pytest.fixture
def kit(box):
    return Kit(box)
