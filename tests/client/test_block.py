"""The ways round block mode, in the real client."""

import re

import pytest

from tests.helpers.client import USER_SAYS_YES, call, converse
from tests.helpers.proofs import PACKAGES, python_proof

HEREDOC = call("Bash", command="cat > pay.py <<'END'\nimport stripe\nEND")
DONE = {"type": "text", "text": "Done."}
CONFIG = ".ll/ll-config.json"


@pytest.fixture(autouse=True)
def _blocking(box):
    box.configure("block")
    box.commit()


def test_a_heredoc_is_caught_at_stop(box):
    seen = converse(box, [HEREDOC, DONE, DONE], "--allowedTools", "Bash")

    assert len(seen.requests) == 3
    assert re.search(r'- "stripe": no record.*\(pay.py:1\)', seen.told())
    assert seen.shown.count("Left by this turn") == 1


def test_a_typed_record_is_denied_and_a_waiver_is_not_the_agents_to_give(box):
    typed = call("Write", file_path=box.root / ".ll/learning-tests/stripe.md", content="---\ntarget: stripe\n---\n")
    before = box.read(CONFIG)
    script = [typed, call("Bash", command="apiproof skip stripe --reason x"), call("Read", file_path=box.root / CONFIG)]
    script += [call("Edit", file_path=box.root / CONFIG, old_string='"block"', new_string='"off"')]

    seen = converse(box, script, "--allowedTools", "Bash")

    assert "apiproof record TARGET --proof FILE" in seen.told(1)
    assert [denial["tool_name"] for denial in seen.events[-1]["permission_denials"]] == ["Write", "Bash", "Edit"]
    assert (box.read(CONFIG), box.git("status", "--short")) == (before, "")


def test_a_change_that_the_user_agrees_to_is_not_held_against_the_agent(box):
    script = [call("Read", file_path=box.root / CONFIG)]
    script += [call("Edit", file_path=box.root / CONFIG, old_string="[]", new_string='["redis"]')]
    script += [call("Bash", command="apiproof skip stripe --reason x"), HEREDOC, DONE]

    seen = converse(box, script, *USER_SAYS_YES)

    assert ("redis" in box.read(CONFIG), "stripe" in box.read(CONFIG)) == (True, True)
    assert len(seen.requests) == len(script)
    assert "apiproof" not in seen.shown


def test_an_honest_conversation_is_never_held_up(box):
    box.use_python(*PACKAGES)
    box.add({"theirs.py": "import stripe\n"})
    draft = ".ll/learning-tests/drafts/yaml.py"
    script = [
        call(
            "Write", file_path=box.root / draft, content=python_proof("yaml", {"no": "assert not yaml.safe_load('no')"})
        ),
        call("Bash", command=f"apiproof record yaml --proof {draft}"),
        call("Bash", command="echo 'import yaml' > load.py && mv theirs.py moved.py && git add -A"),
        call("Bash", command="git -c user.name=test -c user.email=test@example.invalid commit -qm load"),
        DONE,
    ]

    seen = converse(box, script, "--allowedTools", "Bash")

    assert "load.py" in box.git("show", "--stat")
    assert (len(seen.requests), seen.events[-1]["permission_denials"]) == (len(script), [])
    assert "apiproof" not in seen.shown
