"""A claim that a release graded as passed keeps its pass, though today's rules would leave it untested."""

import pytest

from apiproof.registry.index import Registry
from apiproof.registry.receipt import receipt_for
from tests.releases.workspace import releases

TARGET = "httpx query params"
SOUND = '== "a=1&a=2"'
HEDGED = 'in ("a=1&a=2", "a=1,2")'


@pytest.fixture
def release():
    """The only one that let such a hedge pass."""
    (first,) = [release for release in releases() if str(release) == "24878b0"]
    return first


@pytest.fixture
def hedged_proof(project, release):
    """The stored proof with a hedge in it, and the receipt that the release gives for that."""
    project.install(release.stored["packages"])
    record = Registry(str(project.root)).with_target(TARGET)
    proof, stored = project.root / record.proof.path, project.root / record.path
    proof.write_text(proof.read_text().replace(SOUND, HEDGED))
    stored.write_text(stored.read_text().replace(record.proof.receipt, receipt_for(record, proof.read_text())))
    return proof


def test_it_still_verifies_and_is_told_how_to_mend_the_test(project, hedged_proof):
    before = project.files()
    assert "it would now be untested: could not have failed: it passes either way" in project.output("verify", TARGET)
    assert project.files() == before

    project.output("verify", TARGET, "--update")
    (replay,) = project.json("verify", TARGET, "--json")
    assert replay["outcome"] == "verified"


def test_recording_it_again_applies_todays_rules(project, hedged_proof):
    record = project.json("record", TARGET, "--proof", str(hedged_proof), code=1)
    assert record["assertions"][0]["result"] == "untested"


def test_an_edited_proof_is_held_to_todays_rules(project, hedged_proof):
    hedged_proof.write_text(hedged_proof.read_text() + "edited = 1\n")
    (replay,) = project.json("verify", TARGET, "--json", code=2)
    assert replay["outcome"] == "could not run"
