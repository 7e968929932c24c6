import pytest

from apiproof.packages.package import Package
from apiproof.project.project import Project
from apiproof.registry.evidence import evidence_for, registry_of
from apiproof.registry.state import State, state_of

SAME = {"proven_package": "httpx", "proven_version": "0.28.1"}
OLDER = {"proven_package": "httpx", "proven_version": "0.27.2"}
ABSENT = {"proven_package": "other", "proven_version": "1"}
PROVEN = State("proven")


@pytest.mark.parametrize(
    ("record", "settings", "state"),
    [
        ({"days": 30}, {}, PROVEN),
        ({"days": 31}, {}, State("stale", "proven 31 days ago")),
        ({"days": 8}, {"stale_after_days": 7}, State("stale", "proven 8 days ago")),
        ({"days": 360, **SAME}, {}, PROVEN),
        ({"days": 361, **SAME}, {}, State("stale", "proven 361 days ago")),
        ({"days": 61, **SAME}, {"version_match_backstop_multiplier": 2}, State("stale", "proven 61 days ago")),
        ({"days": 31, **SAME}, {"version_aware_staleness": False}, State("stale", "proven 31 days ago")),
        (OLDER, {}, State("stale", "proven on 0.27.2, and the project has httpx 0.28.1")),
        (OLDER, {"version_aware_staleness": False}, PROVEN),
        (ABSENT, {}, PROVEN),
        ({"days": 31, **ABSENT}, {}, State("stale", "proven 31 days ago")),
        ({"status": "stale"}, {}, State("stale", "marked stale")),
        ({"claims": {"a": "fail", "b": "untested"}}, {}, State("refuted", "every claim that ran failed")),
        ({"claims": {"a": "fail", "b": "pass"}}, {}, PROVEN),
        ({"status": "refuted"}, {}, State("refuted", "marked refuted")),
        (
            {"packages": [{"name": "other", "version": "1"}, {"name": "httpx", "ecosystem": "pypi", "version": "0.1"}]},
            {},
            State("stale", "proven on 0.1, and the project has httpx 0.28.1"),
        ),
    ],
)
def test_states(box, record, settings, state):
    box.pretend_installed("httpx", "0.28.1")
    box.configure(**settings)
    box.record("httpx", **record)
    project = Project(str(box.root))
    assert state_of(registry_of(project).find("httpx"), project) == state


def test_an_environment_in_a_subfolder_counts_when_the_root_has_none(box):
    box.pretend_installed("httpx", "0.28.1", site="apps/api/.venv/lib/python3.11/site-packages")
    box.record("httpx", **OLDER)
    assert box.json("check", "httpx", "--stale-aware", code=1)["state"] == "stale"


def test_an_unclear_date_is_stale_and_says_so(box):
    box.add({".ll/learning-tests/a.md": "---\ntarget: a\ndate: 01/02/2026\n---\n"})
    project = Project(str(box.root))
    reason = "its date, '01/02/2026', is unclear: write it as YYYY-MM-DD"
    assert state_of(registry_of(project).find("a"), project) == State("stale", reason)


@pytest.mark.parametrize(
    ("target", "fields", "path", "module", "covers"),
    [
        ("`httpx[http2]==0.28`: pools", {}, "a.py", "httpx", True),
        ("httpx.AsyncClient", {}, "a.py", "httpx", True),
        ("HTTPX's pools", {}, "a.py", "httpx", True),
        ("yaml", {}, "a.py", "yaml", True),
        ("pyyaml", {}, "a.py", "yaml", True),
        ("ruamel.yaml", {}, "a.py", "yaml", False),
        ("google-cloud-storage uploads", {}, "a.py", "google.cloud.storage", True),
        ("google.cloud.storage", {}, "a.py", "google.cloud.bigquery", False),
        ("google maps", {}, "a.py", "google.cloud.storage", False),
        ("opentelemetry", {}, "a.py", "opentelemetry.trace", True),
        ("httpx with respx", {"proven_package": "respx"}, "a.py", "httpx", False),
        ("webhooks", {"packages": ["stripe", "httpx"], "proven_package": "stripe"}, "a.py", "httpx", True),
        ("stripe", {"packages": [{"name": "stripe", "ecosystem": "PyPI"}]}, "a.js", "stripe", False),
        ("zod/v4 errors", {}, "a.js", "zod", True),
        ("@scope/kit@2 forms", {}, "a.js", "@scope/kit/forms", True),
        ("Next.js app router", {}, "a.js", "next", True),
        ("lodash.get", {}, "a.js", "lodash", False),
        ("lodash.get", {}, "a.js", "lodash-get", False),
    ],
)
def test_what_a_record_covers(box, target, fields, path, module, covers):
    box.record(target, **fields)
    [origin] = box.origins(path, f"import {module}" if path == "a.py" else f"import '{module}'")
    assert bool(evidence_for(origin.package, Project(str(box.root)), str(box.root)).records) == covers


def test_a_package_is_as_good_as_its_best_record(box):
    def state():
        return evidence_for(Package("pypi", "httpx", "httpx"), Project(str(box.root)), str(box.root)).state.name

    seen = [state()]
    for status in ("refuted", "stale", "proven"):
        box.record(f"httpx {status}", status=status)
        seen.append(state())
    assert seen == ["missing", "refuted", "stale", "proven"]
