import json

import pytest

from apiproof.packages.package import same_version
from apiproof.project import config
from apiproof.project.config import Config
from apiproof.project.config_slips import slips_in

FILE = ".ll/ll-config.json"
BLOCK = '{\n"learning_tests": {"discoverability": {"mode": "block"}}}'


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + BLOCK.replace("\n", "\r\n"),
        BLOCK.encode("utf-16"),
        BLOCK.upper(),
        BLOCK.replace("learning_tests", "learningTests"),
        BLOCK.replace('"block"', '" Block ", "skip_packages": null'),
        BLOCK.replace('"disc', '"enabled": "True", "stale_after_days": "30", "disc'),
    ],
)
def test_a_config_as_people_save_it(box, saved):
    box.add({FILE: saved})
    assert config.load(str(box.root)) == Config(mode="block")


@pytest.mark.parametrize(
    ("text", "mode", "cause"),
    [
        (BLOCK[:-1], "block", "is not valid JSON: line 2"),
        ("", "warn", "is not valid JSON: line 1"),
        ("[]", "warn", "must hold a JSON object"),
        ("[" * 100_000, "warn", "nested too deeply"),
        (BLOCK + " " * 2_000_000, "block", "over the limit of 1 MB"),
        (
            BLOCK.replace("block", "blok"),
            "warn",
            'discoverability.mode is "blok", and must be "off", "warn" or "block"',
        ),
        (BLOCK.replace('"block"', '"block", "mode": "off"'), "block", 'sets "mode" twice'),
        ('{"learning_tests": {"stale_after_days": -1}}', "warn", "stale_after_days is -1, and must be a number"),
        ('{"learning_tests": true}', "warn", "learning_tests is true, and must be an object"),
        ('{"apiproof": {"baseline": [1]}}', "warn", "must be a list of strings"),
    ],
    ids=lambda value: value[:30],
)
def test_an_unreadable_config_names_its_cause(box, text, mode, cause):
    box.add({FILE: text})
    loaded = config.load(str(box.root))
    assert loaded.mode == mode
    assert cause in loaded.problem


@pytest.mark.parametrize("text", [BLOCK, BLOCK[:-1]])
def test_the_variable_overrides_the_mode(box, monkeypatch, text):
    box.add({FILE: text})
    monkeypatch.setenv("APIPROOF_MODE", "OFF")
    assert config.load(str(box.root)).mode == "off"
    monkeypatch.setenv("APIPROOF_MODE", "loud")
    assert 'APIPROOF_MODE is "loud"' in config.load(str(box.root)).problem


def test_off_stays_off_and_other_tools_may_repeat_their_keys(box):
    box.add({FILE: '{"other": {"a": 1, "a": 2}, "learning_tests": {"enabled": false, "stale_after_days": "block"}}'})
    assert not config.load(str(box.root)).is_active


MODE = "learning_tests.discoverability.mode"


@pytest.mark.parametrize(
    ("document", "meant"),
    [
        ({"mode": "block"}, MODE),
        ({MODE: "block"}, MODE),
        ({"learning_tests": {"mode": "block"}}, MODE),
        ({"learning_tests": {"discoverability.mode": "block"}}, MODE),
        ({"learning_tests": {"discoverability": {"mdoe": "block"}}}, MODE),
        ({"learning_tests": {"discoverability": {"mode": "warn", "Mode": "block"}}}, MODE),
        ({"apiproof": {"level": "block"}}, MODE),
        ({"learning_tests": {"discoverabilty": {"mode": "block"}}}, "learning_tests.discoverability"),
        ({"discoverability": {"mode": "block"}}, "learning_tests.discoverability"),
        ({"learning_test": {"discoverability": {}}}, "learning_tests"),
        ({"project": {"learning_tests": {"discoverability": {}}}}, "learning_tests"),
        ({"learning_tests": {"require_receipts": True}}, "apiproof.require_receipt"),
        ({"environment": ".venv-dev"}, "apiproof.environment"),
        ({"learning_tests": {"a_later_key_of_theirs": 1}}, None),
    ],
    ids=json.dumps,
)
def test_a_slip_in_a_key_is_matched_to_what_was_meant(document, meant):
    assert [slip.meant for slip in slips_in(document)] == [meant]


def test_the_keys_of_other_tools_are_no_slips():
    theirs = {"$schema": "x", "mode": "quick", "environment": "staging", "enabled": True, "scan": {"focus_dirs": []}}
    theirs |= {"prompt_optimization": {"mode": "quick", "enabled": False}, "tamper_guard": {"mode": "block"}}
    assert slips_in(json.loads(BLOCK.replace('"mode"', '"_comment": "x", "Mode"')) | theirs) == []


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("1.2", "v1.2.0", True),
        ("2.0rc1", "2.0.0-RC.1", True),
        ("2024.01", "2024.1", True),
        ("2.1.0", "2.1+cpu", True),
        ("2.1+cu12", "2.1+cpu", False),
        ("1.1", "1.10", False),
        ("1.0", "1.0rc1", False),
        ("1.0.0-1", "1.0.1", False),
        ("10", "1", False),
    ],
)
def test_versions(one, other, same):
    assert same_version(one, other) == same
