"""Which changes to a config count as loosening it."""

import pytest

from apiproof.gate.loosening import loosenings
from apiproof.project.config import KEYS, Config

# A field, a strict value, a looser one, and the phrase for going from the first to the second.
LOOSENINGS = [
    ("enabled", True, False, "enabled went from true to false"),
    ("mode", "block", "warn", 'mode went from "block" to "warn"'),
    ("mode", "warn", "off", 'mode went from "warn" to "off"'),
    ("skip_packages", ("httpx",), ("httpx", "stripe"), 'skip_packages gained "stripe"'),
    ("stale_after_days", 30.0, 30.5, "stale_after_days went from 30 to 30.5"),
    ("version_aware_staleness", True, False, "version_aware_staleness went from true to false"),
    ("version_match_backstop_multiplier", 12.0, 24.0, "version_match_backstop_multiplier went from 12 to 24"),
    ("scan_dirs", (), ("src",), 'scan_dirs went from [] to ["src"]'),
    ("scan_dirs", ("src", "lib"), ("src",), 'scan_dirs went from ["src", "lib"] to ["src"]'),
    ("release_gate", "block", "warn", 'release_gate went from "block" to "warn"'),
    ("baseline", (), ("stripe",), 'baseline gained "stripe"'),
    ("require_receipt", True, False, "require_receipt went from true to false"),
    ("require_signed_lessons", True, False, "require_signed_lessons went from true to false"),
    ("check_names", True, False, "check_names went from true to false"),
]
NEUTRAL = {"auto_prove": False, "environment": ".venv2", "lesson_trust": (("teammate", 1.0),)}


@pytest.mark.parametrize(("field", "strict", "loose", "phrase"), LOOSENINGS)
def test_a_key_loosens_in_one_direction_only(field, strict, loose, phrase):
    strict_config, loose_config = Config(**{field: strict}), Config(**{field: loose})
    assert loosenings(strict_config, loose_config) == [phrase]
    assert loosenings(loose_config, strict_config) == []
    assert loosenings(loose_config, loose_config) == []


def test_the_other_keys_loosen_nothing():
    assert loosenings(Config(), Config(**NEUTRAL)) == loosenings(Config(**NEUTRAL), Config()) == []


def test_every_key_is_covered_here():
    covered = {field for field, *_ in LOOSENINGS} | set(NEUTRAL)
    assert covered == {key.rpartition(".")[2] for key in KEYS}


def test_a_stricter_mode_excuses_a_baseline_but_not_a_skip():
    new = Config(mode="block", baseline=("stripe",), skip_packages=("httpx",))
    assert loosenings(Config(mode="warn"), new) == ['skip_packages gained "httpx"']


def test_another_spelling_of_a_name_is_no_new_waiver():
    assert loosenings(Config(skip_packages=("Acme_Pay",)), Config(skip_packages=("acme.pay",))) == []


@pytest.mark.parametrize("old", [Config(mode="off"), Config(enabled=False), Config(problem="not JSON")])
def test_a_gate_that_was_off_or_unreadable_cannot_be_loosened(old):
    assert loosenings(old, old.replace(check_names=False)) == []


def test_breaking_the_config_loosens_it():
    assert loosenings(Config(), Config(problem="not JSON")) == ["it can no longer be read"]
