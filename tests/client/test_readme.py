"""The README's own shell commands, run as typed in a copy of the checkout."""

import re

from tests.helpers import tools
from tests.helpers.client import call, converse, with_model

TOUR = "examples/tour"  # needs a package index, so it has a test of its own
THIS_SUITE = "scripts/test"  # would recurse


def readme_commands():
    """Every line of every fenced block, whatever its language, so that no command can go unnoticed."""
    commands = []
    in_block = False
    for line in (tools.CHECKOUT / "README.md").read_text().splitlines():
        text = re.sub(r"(^|\s)#.*", "", line).strip()
        if text.startswith(("```", "~~~")):
            in_block = not in_block
        elif in_block and text:
            commands.append(text)
    return commands


def put_pinned_client_on_path(box):
    folder = box.folder / "tools"
    folder.mkdir()
    (folder / "claude").symlink_to(tools.client())
    box.env["PATH"] = f"{folder}:{box.env['PATH']}"


def test_the_commands_leave_a_plugin_that_warns(box):
    clone = tools.copy_of_release(box.folder / "my clone")
    put_pinned_client_on_path(box)
    for command in readme_commands():
        if command in (TOUR, THIS_SUITE):
            continue
        done, _ = with_model(box, ["sh", "-ec", command], cwd=clone)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"

    seen = converse(box, [call("Write", file_path=box.root / "pay.py", content="import stripe\n")], plugin=None)

    assert '- "stripe": no record.' in seen.told()
    assert "pay.py imports what has no current proof: stripe" in seen.shown


def test_the_tour_runs_from_a_clone(box):
    assert TOUR in readme_commands()
    clone = tools.copy_of_release(box.folder / "my clone")
    env = {**tools.OUTSIDE, "APIPROOF_HOME": box.env["APIPROOF_HOME"], "APIPROOF_CLAUDE": box.env["APIPROOF_CLAUDE"]}
    assert "search.py: DENIED" in tools.sh("sh", "-ec", TOUR, cwd=clone, env=env)
