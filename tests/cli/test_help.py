"""`--help`, and commands that do not exist."""

import re
import shlex

import pytest

from apiproof.cli import main
from apiproof.cli.commands import COMMANDS, example_of


def test_help_groups_every_command_by_its_job(box):
    text = box.run("--help").stdout
    jobs = ["Check code", "Prove behaviour", "Upgrade", "Issues", "Loops", "Lessons", "Set up"]
    assert re.findall(r"(?m)^([A-Z][a-z ]+):$", text) == ["Start with these", *jobs]
    assert re.findall(r"(?m)^  apiproof (\w+)", text) == ["status", "gate", "impact", "record", "verify"]
    assert re.findall(r"(?m)^    ([a-z-]+)", text) == list(COMMANDS)
    assert max(map(len, text.splitlines())) <= 80


def test_no_command_is_a_usage_error_that_shows_the_help(box):
    done = box.run()
    assert (done.returncode, done.stdout, done.stderr) == (2, "", box.run("-h").stdout)


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "hook"])
def test_each_command_shows_an_example_that_it_accepts(box, mocker, name):
    assert example_of(name) in box.run(name, "--help").stdout
    mocker.patch.object(main.libraries, "load")  # the tests' own environment has them
    arguments = shlex.split(example_of(name))[1:]
    assert callable(main._parser_for(arguments).parse_args(arguments).run)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("stauts", "Did you mean: apiproof status"),
        ("GATE", "Did you mean: apiproof gate"),
        ("mark_stale x", "Did you mean: apiproof mark-stale"),
        ("approve", "Did you mean: apiproof lessons approve"),
        ("upgrade httpx", "Did you mean: apiproof impact, or /apiproof:upgrade in Claude Code"),
        ("lessons reveiw", "Did you mean: apiproof lessons review"),
        ("loop xyzzy", "To list them, run: apiproof loop --help"),
    ],
)
def test_a_mistyped_command_gets_a_suggestion(box, typed, advice):
    done = box.run(*typed.split())
    assert done.returncode == 2
    assert done.stderr.endswith(f". {advice}\n")
