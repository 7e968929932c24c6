"""init --team."""

import json

import pytest
import yaml

from apiproof.support.json_edit import with_value
from tests.helpers import tools

SETTINGS = ".claude/settings.json"
URL = "https://127.0.0.1/apiproof.git"
EXAMPLE = (tools.CHECKOUT / "settings.example.json").read_text()
OURS = {
    "extraKnownMarketplaces": {"apiproof": {"source": {"source": "git", "url": URL}}},
    "enabledPlugins": {"apiproof@apiproof": True},
}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", '{\n  "a": {\n    "b": true\n  }\n}\n'),
        ("{}", '{\n  "a": {\n    "b": true\n  }\n}'),
        ('{"n":1.0e3,"s":"\\u00e9 // }"}', '{"a": {"b": true}, "n":1.0e3,"s":"\\u00e9 // }"}'),
        ('{\n\t"a": {\n\t\t"c": [1,2] // why\n\t},\n}', '{\n\t"a": {\n\t\t"b": true,\n\t\t"c": [1,2] // why\n\t},\n}'),
        ('/* { */ {"a": {}, "a" : {"b" : false}}', '/* { */ {"a": {}, "a" : {"b" : true}}'),
        ('{"a": null}', '{"a": {\n  "b": true\n}}'),
    ],
)
def test_only_the_one_value_changes(before, after):
    assert with_value(before, ("a", "b"), True) == after
    assert with_value(after, ("a", "b"), True) == after


def test_all_else_in_the_file_stays(box):
    old = '\ufeff{\r\n    "enabledPlugins": {\r\n        "x@y": false\r\n    },\r\n    "env": {"A":"é"}\r\n}'.encode()
    box.add({SETTINGS: old})
    assert box.run("init", "--team", URL.replace("//", "//me:token@")).returncode == 0
    new = (box.root / SETTINGS).read_bytes()
    assert json.loads(new) == {**OURS, "enabledPlugins": {"x@y": False, "apiproof@apiproof": True}, "env": {"A": "é"}}
    assert set(old.split(b"\r\n")) <= set(new.split(b"\r\n"))
    assert box.run("init", "--team").returncode == 0
    assert (box.root / SETTINGS).read_bytes() == new


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"a": 1', "is not valid JSON: line 1"), ("[]", "must hold"), ('{"enabledPlugins": []}', "must have an object")],
)
def test_a_file_that_cannot_be_edited_stops_it_all(box, text, cause):
    box.add({SETTINGS: text})
    done = box.run("init", "--team", URL)
    assert (done.returncode, done.stderr.startswith(f"Error: {SETTINGS} {cause}")) == (2, True)
    assert (box.read(SETTINGS), (box.root / ".ll").exists()) == (text, False)


def test_the_source_is_where_this_copy_came_from(box):
    copy = tools.copy_of_release(box.folder / "plugin")
    box.add({".gitignore": ".claude\n"})
    warnings = box.run("init", "--team", launcher=copy / "bin/apiproof").stderr
    assert "only this machine may have that folder" in warnings
    assert f"git ignores {SETTINGS}" in warnings

    box.add({SETTINGS: EXAMPLE})
    box.git("-C", copy, "init")
    box.git("-C", copy, "remote", "add", "origin", URL)
    box.run("init", "--team", launcher=copy / "bin/apiproof")
    assert box.read(SETTINGS).count(URL) == 1


def test_the_example_is_the_same_and_sets_no_mode():
    example = json.loads(EXAMPLE.replace("URL-OF-APIPROOF", URL))
    assert example == {**OURS, "permissions": example["permissions"]}


def test_the_recipe_for_ci_needs_nothing_that_a_fork_lacks():
    text = (tools.CHECKOUT / "examples/github-workflow.yml").read_text()
    assert "vars." not in text
    assert "secrets." not in text
    assert yaml.safe_load(text)["permissions"] == {"contents": "read"}
