"""`release-gate` and `orphans`."""

from datetime import date, timedelta

import pytest

from tests.helpers.proofs import PACKAGES, python_proof


def test_release_gate_lists_what_is_imported_and_not_current(box):
    box.add({"a.py": "import stripe, httpx, redis, boto3\n\ndef f():\n    import celery\n"})
    box.configure(skip=["boto3"])
    box.record("stripe webhooks", days=40)
    box.record("celery", {"x": "fail"}, days=1)
    box.record("httpx")
    box.record("httpx proxies", {"x": "fail"})
    for unused in ("boto3", "flask"):
        box.record(unused, status="stale")

    done = box.run("release-gate")

    assert (done.returncode, done.stdout) == (
        0,
        f"""\
Package  Status   Record date  Days since proven  Target           Reason
celery   refuted  {date.today() - timedelta(1)}   1                  celery           every claim that ran failed
stripe   stale    {date.today() - timedelta(40)}   40                 stripe webhooks  proven 40 days ago

Note: "httpx proxies" is refuted, and httpx has a current proof.
2 records not current. This only warns, unless you pass --mode block.
Prove anew: /apiproof:explore-api "celery"
Prove anew: /apiproof:explore-api "stripe webhooks"
""",
    )
    assert [row["note"] for row in box.json("release-gate", "--json", "--mode", "block", code=1)] == [
        False,
        True,
        False,
    ]
    box.configure(release_gate="block")
    assert [box.run("release-gate", *flags).returncode for flags in ([], ["--mode", "warn"])] == [1, 0]


def test_its_last_line_renews(box):
    box.use_python(*PACKAGES)
    box.configure(release_gate="block")
    box.add({"p.py": python_proof("yaml", {"no": "assert yaml.safe_load('no') is False"})})
    box.json("record", "yaml's $booleans", "--proof", "p.py")
    box.record("yaml tags", {"x": "fail"})
    box.run("mark-stale", "yaml's $booleans")

    command = box.run("release-gate").stdout.splitlines()[-1].removeprefix("Renew: apiproof")

    assert box.run("-c", f'"$0" {command}', box.launcher, launcher="sh").returncode == 0
    assert box.run("release-gate").returncode == 0
    box.add({".ll/learning-tests/broken.md": "x"})
    assert box.run("release-gate").returncode == 2


def test_orphans_by_the_real_scanner(box):
    box.add({"a.py": "def f():\n    import yaml\n# import stripe\n", "web/b.ts": "import { z } from 'zod/v4'\n"})
    for target in ("PyYAML anchors", "zod", "stripe webhooks", "leftpad"):
        box.record(target)
    box.record("signing", proven_package="PyJWT")
    listed = "".join(
        f"{it}  (status: proven, date: {date.today()})\n" for it in ("leftpad", "signing", "stripe webhooks")
    )

    done = box.run("orphans", cwd="web")

    assert (done.returncode, done.stdout) == (1, listed)
    assert len(box.json("orphans", "--json", "--scope", "web", code=1)) == 4
    done = box.run("orphans", "--mark-stale")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Marked 3 record(s) stale.")
    assert [record["status"] for record in box.json("list")].count("stale") == 3


@pytest.mark.parametrize(
    "target",
    ["git", "git worktree", "GitHub REST API", "Stripe HTTP API", "api.example.com paging", "asyncio", "node:fs", "jq"],
)
def test_a_record_about_no_package_is_no_orphan(box, target):
    box.record(target)
    done = box.run("orphans")
    assert (done.returncode, done.stdout) == (0, "No orphaned records found.\n")


@pytest.mark.parametrize("scope", ["nope", "src,nope", ","])
def test_a_scope_that_does_not_exist_marks_nothing(box, scope):
    box.add({"src/a.py": ""})
    box.record("stripe")
    assert box.run("orphans", "--mark-stale", "--scope", scope).returncode == 2
    assert box.json("check", "stripe")["status"] == "proven"


def test_an_incomplete_scan_marks_nothing_and_passes_no_release(box):
    box.add({"broken.ipynb": "{"})
    box.record("stripe")
    for arguments in (["orphans", "--mark-stale"], ["release-gate", "--mode", "block"]):
        done = box.run(*arguments)
        assert (done.returncode, "broken.ipynb" in done.stderr) == (2, True)
    assert box.json("check", "stripe")["status"] == "proven"
