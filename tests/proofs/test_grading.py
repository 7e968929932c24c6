import re
from pathlib import Path

import pytest

from tests.helpers.proofs import PACKAGES, claims

SAMPLES = Path(__file__).with_name("samples")


def wrongly_graded(record):
    def is_right(claim):
        expected = claim["claim"].partition(":")[0]
        if expected in ("pass", "fail"):
            return claim["result"] == expected
        return claim["result"] == "untested" and expected in claim["observed"]

    return [claim for claim in record["assertions"] if not is_right(claim)]


def observed(record):
    return {claim["claim"]: claim.get("observed") for claim in record["assertions"]}


def test_python(box):
    box.use_python(*PACKAGES)
    sample = SAMPLES / "grading.py"

    record = box.json("record", "grading", "--proof", sample)

    assert wrongly_graded(record) == []
    assert len(record["assertions"]) == len(re.findall(r"def test_", sample.read_text()))
    assert observed(record)["fail: a false belief"] == "assert False == 'no'"
    assert observed(record)["fail: the package raises"].endswith("got an unexpected keyword argument 'proxies'")


@pytest.mark.parametrize("suffix", [".mjs", ".ts"])
def test_javascript(box, suffix):
    box.use_npm("js-yaml@4.1.0")
    text = (SAMPLES / "grading.mjs").read_text()
    box.add({f"proof{suffix}": text})

    record = box.json("record", "js-yaml", "--proof", f"proof{suffix}")

    assert wrongly_graded(record) == []
    assert len(record["assertions"]) == len(re.findall(r"\b(?:test|it|todo)\(['`][\w ]+:", text)) + 1
    assert observed(record)["fail: a false belief"] == "expected 83, got 123"
    assert observed(record)["fail: a server is left open"] == "it was not 2: expected true, got false"
    assert (
        observed(record)["fail: a member of a result is gone"] == "TypeError: yaml.load('a: 1').old is not a function"
    )


def test_one_name_in_two_suites_is_two_claims(box):
    suite = "describe('{}', () => {{ it('is 1', () => assert.equal(Number('{}'), 1)) }})\n"
    head = "import { describe, it } from 'node:test'\nimport assert from 'node:assert'\n"
    box.add({"p.mjs": head + suite.format("one", 1) + suite.format("two", 2)})
    assert claims(box.json("record", "Number", "--proof", "p.mjs")) == {"one: is 1": "pass", "two: is 1": "fail"}
