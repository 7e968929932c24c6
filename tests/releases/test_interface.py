"""A program written against a release keeps working."""

import pytest

from tests.releases import observe, promises
from tests.releases.workspace import CONFIG, releases

CALLS = promises.calls(releases(), needs_packages=False)


def test_there_is_a_release_to_compare_with():
    assert CALLS


def test_every_command_takes_what_it_took(workspace, release):
    problems = []
    for name, promised in release.interface["commands"].items():
        offered = observe.command(workspace, name)
        for problem in flag_problems(promised["flags"], offered["flags"]):
            problems.append(f"apiproof {name}: {problem}")
        for problem in positional_problems(promised["positionals"], offered["positionals"]):
            problems.append(f"apiproof {name}: {problem}")
    assert problems == []


def flag_problems(promised, offered):
    for flag, old in promised.items():
        new = offered.get(flag)
        if new is None:
            yield f"{flag} is gone"
        elif new["takes_value"] != old["takes_value"]:
            yield f"{flag} takes another number of values"
        elif new["choices"] and not old["choices"]:
            yield f"{flag} no longer takes any value"
        elif new["choices"] and not set(old["choices"]) <= set(new["choices"]):
            yield f"{flag} has lost a choice"
    for flag, new in offered.items():
        if new["required"] and not promised.get(flag, {}).get("required"):
            yield f"{flag} is newly required"


def positional_problems(promised, offered):
    for old in promised[len(offered) :]:
        yield f"{old['name']} is gone"
    for old, new in zip(promised, offered, strict=False):
        if new["required"] and not old["required"]:
            yield f"{old['name']} is newly required"
        if old["repeats"] and not new["repeats"]:
            yield f"{old['name']} no longer repeats"
    for new in offered[len(promised) :]:
        if new["required"]:
            yield f"{new['name']} is newly required"


def test_every_name_of_the_launcher_starts_it(workspace, release):
    for name in release.interface["launchers"]:
        assert workspace.start([workspace.checkout / "bin" / name, "--version"]).returncode == 0


@pytest.mark.parametrize("name", CALLS)
def test_a_call_gets_the_same_answer(workspace, name):
    promises.assert_same_answer(workspace, *CALLS[name])


def test_every_config_key_is_still_read(project, release):
    settings = {**release.interface["config"], "apiproof.no_such_key": True}
    project.configure(settings)
    project.add({".venv/pyvenv.cfg": "", ".venv/lib/python3.11/site-packages/empty.py": ""})  # for apiproof.environment
    assert observe.unread_config_keys(project, settings) == ["apiproof.no_such_key"]


def test_the_python_api_takes_what_it_took(workspace, release):
    offered = workspace.python(observe.DESCRIBE_API)
    for name, promised in release.interface["python"].items():
        if "bases" in promised:
            assert set(promised["bases"]) <= set(offered[name]["bases"]), name
            continue
        count = len(promised["parameters"])
        assert offered[name]["parameters"][:count] == promised["parameters"], name
        for added in offered[name]["parameters"][count:]:
            assert added["default"] or added["kind"].startswith("VAR_"), f"{name} newly requires {added['name']}"


def test_the_python_api_returns_the_stored_records(project, release):
    records = release.stored["records"]
    program = f"""
import json, pathlib
from apiproof import check, list_records
print(json.dumps([list_records(), check({records[0]["target"]!r}, folder=pathlib.Path.cwd()), check("no such")]))
"""
    promises.assert_holds(project.python(program), [records, records[0], None])


def test_the_python_api_raises_undecided_for_a_broken_config(workspace):
    workspace.add({CONFIG: "{"})
    program = """
import apiproof
try:
    apiproof.list_records()
except apiproof.Undecided:
    print("true")
"""
    assert workspace.python(program)
