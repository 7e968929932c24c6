"""An export refers to a committed script, and an import checks it without running it."""

import hashlib
import json

import pytest

from apiproof.lessons.exchange import _bundle_digest
from tests.helpers.lessons import at_a_terminal, lessons, plant, switch_on
from tests.helpers.sandbox import Sandbox

SCRIPT = "open('the-script-ran', 'w')\n"


@pytest.mark.parametrize(
    ("check", "runtime"), [({"command": "python check.py"}, "python"), ({"proof": SCRIPT, "suffix": ".py"}, "pytest")]
)
def test_a_script_is_exported_as_a_reference(box, check, runtime):
    switch_on(box)
    box.git("remote", "add", "origin", "https://someone:hunter2@example.invalid/team/shop.git")
    box.add({"check.py": SCRIPT})
    box.commit()
    commit = box.git("rev-parse", "HEAD").strip()
    plant(box, check=check)
    at_a_terminal(box, "approve", "planted")
    text = at_a_terminal(box, "export", "out.json").stdout
    exported = json.loads(text)
    reference = {"repository": "example.invalid/team/shop", "commit": commit, "path": "check.py", "runtime": runtime}
    reference["digest"] = f"sha256:{hashlib.sha256(SCRIPT.encode()).hexdigest()}"
    assert (exported["lessons"][0]["script"], "the-script-ran" in text) == (reference, False)
    box.add({"check.py": "edited = 1\n"})
    assert box.run("lessons", "export", "out.json", "--dry-run").returncode == 1

    (box.folder / "other").mkdir()
    other = Sandbox(box.folder / "other")
    exported["lessons"][0]["script"]["digest"] = "sha256:" + "0" * 64
    exported["digest"] = _bundle_digest(exported["source"], exported["lessons"])
    other.add({"right.json": text, "wrong.json": exported})
    [arrival] = other.json("lessons", "import", "right.json", "--json")
    assert (arrival["result"], "not checked" in arrival["detail"]) == ("imported", True)
    assert lessons(other)[0]["script"] == reference
    other.git("fetch", "-q", str(box.root))
    assert "script matches" in other.json("lessons", "import", "right.json", "--json")[0]["detail"]
    assert other.json("lessons", "import", "wrong.json", "--json", code=1)[0]["result"] == "rejected"
    assert not list(box.folder.rglob("the-script-ran"))
