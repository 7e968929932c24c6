"""What a release stored opens whole. These tests install none of the project's packages."""

import json
import shutil

import pytest

from tests.releases.promises import assert_holds
from tests.releases.workspace import CONFIG


def test_the_records_have_their_values(project, release):
    assert_holds(project.json("list"), release.stored["records"])


def test_the_receipts_still_bind_their_proofs(project, release):
    for record in release.stored["records"]:
        with (project.root / record["proof"]["path"]).open("a") as proof:
            proof.write("edited = 1\n")
    assert {record["state"] for record in project.json("list")} == {"stale"}


def test_the_skip_and_the_baseline_still_waive(project, release):
    waivers = {row["package"]: row["waiver"] for row in project.json("status", "--json")}
    assert waivers == release.stored["waivers"]


def test_a_change_to_the_config_keeps_the_rest(project):
    config = json.loads((project.root / CONFIG).read_text())
    project.output("skip", "another", "--reason", "it is only an example")
    config["learning_tests"]["discoverability"]["skip_packages"].append("another")
    assert_holds(json.loads((project.root / CONFIG).read_text()), config)


def test_the_lessons_have_their_values(project, release):
    assert_holds(project.json("lessons", "list", "--all", "--json"), release.stored["lessons"])


def test_the_events_have_their_values(project, release):
    assert_holds(project.json("lessons", "candidates", "--json"), release.stored["candidates"])


def test_lessons_are_still_on_and_the_log_grows(project):
    log = project.root / ".ll/lessons/events.jsonl"
    before = log.read_bytes()
    project.output("lessons", "note", "the proxy needs a port")
    assert log.read_bytes().startswith(before)
    assert b"the proxy needs a port" in log.read_bytes()


@pytest.mark.parametrize("owner", ["author", "teammate"])
def test_the_approved_rule_still_denies(project, release, owner):
    rule = release.stored["rule"]
    if owner == "teammate":
        shutil.rmtree(project.root / ".ll/lessons")
    # A rule only warns once it is 12 days old, until its check passes again.
    project.output("lessons", "verify", rule["id"])
    answer = project.before_write("new.py", rule["breaks"])
    assert answer.get("permissionDecision") == "deny"
    assert rule["id"] in answer["permissionDecisionReason"]
    assert "permissionDecision" not in project.before_write("new.py", rule["keeps"])


def test_the_piloted_rule_still_only_warns(project, release):
    if "pilot" not in release.stored:
        pytest.skip("this release had no pilots")
    pilot = release.stored["pilot"]
    project.output("lessons", "verify", pilot["id"])
    answer = project.before_write("new.py", pilot["breaks"])
    assert "permissionDecision" not in answer
    assert pilot["id"] in answer["additionalContext"]


def test_the_export_imports(workspace, release):
    export = release.folder / "project" / release.stored["export"]
    workspace.output("init", "--lessons")
    arrivals = workspace.json("lessons", "import", str(export), "--json")
    assert {arrival["result"] for arrival in arrivals} == {"imported"}
    assert_holds(workspace.json("lessons", "list", "--json"), release.stored["imported"])


def test_the_issues_have_their_values(project, release):
    assert_holds(project.json("issue", "list", "--finished", "--json"), release.stored["issues"])


def test_the_stopped_run_resumes_where_it_was(project, release):
    (run,) = release.stored["runs"]
    log = project.root / ".loops/runs" / run["run"] / "events.jsonl"
    before = log.read_bytes()
    assert_holds(project.json("loop", "list", "--runs", "--json"), [run])

    project.add({"ready": ""})
    assert_holds(project.json("loop", "resume", "--json"), release.stored["resumed"])
    assert log.read_bytes().startswith(before)
    assert (project.root / "visits.txt").read_text() == "first\n"


def test_reading_changes_no_stored_byte(project, release):
    before = project.files()
    for command in release.stored["readers"]:
        process = project.run(*command)
        assert process.returncode in (0, 1), process.stderr
        assert project.files() == before, command
