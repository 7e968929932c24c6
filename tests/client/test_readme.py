"""The commands of the README and of Getting started, run as typed, and the output that those pages show."""

import pytest

from tests.helpers import pages, tools
from tests.helpers.client import call, converse, with_model

GETTING_STARTED = "docs/getting-started.md"
TOUR = "examples/tour"
THIS_SUITE = "scripts/test"  # would recurse


@pytest.fixture
def clone(box):
    return tools.copy_of_release(box.folder / "my clone")


def run_with_pinned_client(box, command, clone):
    folder = box.folder / "tools"
    folder.mkdir()
    (folder / "claude").symlink_to(tools.client())
    done, _ = with_model(box, ["sh", "-ec", command], cwd=clone, env={"PATH": f"{folder}:{box.env['PATH']}"})
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


def test_the_readmes_install_leaves_a_plugin_that_warns(box, clone):
    install, *others = [step.command for step in pages.steps_in("README.md")]
    assert others == [TOUR, THIS_SUITE]
    run_with_pinned_client(box, install, clone)

    seen = converse(box, [call("Write", file_path=box.root / "pay.py", content="import stripe\n")], plugin=None)

    assert '- "stripe": no record.' in seen.told()
    assert "pay.py imports what has no current proof: stripe" in seen.shown


def test_the_readme_shows_what_the_tour_prints(box, clone):
    box.reach_the_index()
    printed = tools.sh("sh", "-ec", f"{TOUR} 2>&1", cwd=clone, env=box.env)
    samples = [text for language, text in pages.blocks_in("README.md") if language != "sh"]
    assert len(samples) == 2
    for sample in samples:
        assert pages.pattern_for(sample.splitlines()).search(printed), sample


def test_getting_started_does_what_it_shows(box, clone):
    install, *steps = pages.steps_in(GETTING_STARTED)
    run_with_pinned_client(box, install.command, clone)
    box.reach_the_index()
    folder, state = clone, box.folder / "state of the shell"
    for step in steps:
        script = f'{step.command}\nstatus=$?; printf "%s\\n" "$PWD" "$PATH" >"$1"; exit $status'
        status, printed = box.on_a_terminal(
            ["sh", "-c", script, "sh", state], cwd=folder, TMPDIR=str(box.folder / "tmp")
        )
        folder, box.env["PATH"] = state.read_text().splitlines()
        if step.shown is None:
            assert status == 0, printed
        else:
            assert pages.pattern_for(step.shown).fullmatch("\n".join(printed)), "\n".join([step.command, *printed])
    assert steps[-1].command.startswith("apiproof impact")


def test_the_javascript_proof_of_getting_started_is_true(box):
    [proof] = [text for language, text in pages.blocks_in(GETTING_STARTED) if language == "js"]
    box.use_npm("js-yaml@4.1.0")
    box.add({"proof.mjs": proof})
    assert box.json("record", "js-yaml", "--proof", "proof.mjs")["state"] == "proven"
