import json
from datetime import date

from tests.helpers.sandbox import LAUNCHER


def test_check_prints_little_loops_keys_and_then_ours(box):
    box.record("httpx pools", {"a": "pass", "b\x1b": "fail"}, proven_package="httpx", proven_version="1.10")
    box.add({"deep/x": ""})
    done = box.run("check", "httpx pools", cwd="deep", launcher=LAUNCHER.with_name("ll-learning-tests"))
    assert list(json.loads(done.stdout).items())[:10] == [
        ("target", "httpx pools"),
        ("date", str(date.today())),
        ("status", "proven"),
        ("assertions", [{"claim": "a", "result": "pass"}, {"claim": "b\x1b", "result": "fail"}]),
        ("raw_output_path", None),
        ("proven_package", "httpx"),
        ("proven_version", "1.10"),
        ("failing_claims", 1),
        ("state", "proven"),
        ("reason", None),
    ]
    assert (done.returncode, done.stderr) == (0, "1 failing claim in 'httpx pools':\n- b\n")


def test_a_missing_record(box):
    for command in ("check", "mark-stale"):
        done = box.run(command, "x")
        assert (done.returncode, done.stdout, done.stderr) == (1, "", "Error: no record found for 'x'\n")


def test_stale_aware(box):
    box.record("old", days=31)
    box.record("new")
    assert box.json("check", "old")["state"] == "stale"
    assert box.json("check", "old", "--stale-aware", code=1)["reason"] == "proven 31 days ago"
    assert box.json("check", "new", "--stale-aware")["state"] == "proven"


def test_what_is_broken_is_never_a_verdict(box):
    box.record("b")
    box.record("a")
    box.add({".ll/learning-tests/c.md": "---\ntarget: c\n---\n", ".ll/ll-config.json": "{"})
    listed = box.run("list")
    assert (listed.returncode, [record["target"] for record in json.loads(listed.stdout)]) == (0, ["a", "b"])
    assert "c.md has no date" in listed.stderr
    assert "ll-config.json is not valid JSON" in listed.stderr
    assert box.run("check", "c").returncode == box.run("check", "a", "--stale-aware").returncode == 2


def test_mark_stale_changes_one_word_of_a_file_from_windows(box):
    saved = "\ufeff---\r\n# note\r\ntarget: é\r\ndate: 2026-01-02\nstatus: proven  # why\r\nx: 1.10\r\n---\r\nBody"
    path = box.root / ".ll/learning-tests/é.md"
    box.add({path: saved})
    path.chmod(0o640)
    done = box.run("mark-stale", "é")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert path.read_bytes() == saved.replace("proven", "stale").encode()
    assert path.stat().st_mode & 0o777 == 0o640
    assert list(path.parent.iterdir()) == [path]


def test_a_link_does_not_lead_a_write_out_of_the_project(box):
    path = box.record("a")
    outside = path.rename(box.folder / "outside.md")
    path.symlink_to(outside)
    done = box.run("mark-stale", "a")
    assert done.returncode == 2
    assert "leads outside the project" in done.stderr
    assert "status: proven" in outside.read_text()
