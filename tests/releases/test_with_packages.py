"""The promises that need the stored project's real packages, which are downloaded once."""

import pytest

from tests.releases import promises
from tests.releases.workspace import releases

CALLS = promises.calls(releases(), needs_packages=True)


@pytest.mark.parametrize("name", CALLS)
def test_a_call_gets_the_same_answer(workspace, name):
    promises.assert_same_answer(workspace, *CALLS[name])


def test_the_proofs_replay_as_recorded_and_change_no_stored_byte(project, release):
    project.install(release.stored["packages"])
    before = project.files()
    promises.assert_holds(project.json("list"), release.stored["records"])

    outcomes = {replay["target"]: replay["outcome"] for replay in project.json("verify", "--json")}
    assert outcomes == {record["target"]: "verified" for record in release.stored["records"]}
    assert project.files() == before
