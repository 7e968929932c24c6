"""Comparisons and anomalies."""

import json

import pytest

from tests.helpers.lessons import RIGHT, WRONG, learn, plant, switch_on, write_and_run


@pytest.fixture(autouse=True)
def _on(box):
    switch_on(box)


def write_log(box, events):
    lines = [json.dumps({"id": f"e-{number}", "source": "tool", **event}) for number, event in enumerate(events)]
    box.add({".ll/lessons/events.jsonl": "\n".join(lines)})


def test_work_is_compared_with_and_without_the_lesson(box):
    write_and_run(box, RIGHT, "before", "early.py")
    name = learn(box, scope={"packages": ["httpx"], "paths": ["app.py", "early.py"]})
    write_and_run(box, RIGHT + "client.close()\n", "after")
    write_and_run(box, WRONG, "elsewhere", "tool.py")
    [comparison] = box.json("lessons", "report", "--json")["comparisons"]
    assert comparison == {
        "lesson": name,
        "in_scope": {
            "shown": {"failed": 0, "same_mistake": 0, "conversations": 1},
            "not_shown": {"failed": 1, "same_mistake": 1, "conversations": 2},
        },
        "out_of_scope": {"shown": None, "not_shown": {"failed": 1, "same_mistake": 1, "conversations": 1}},
        "unknown_scope": {"shown": None, "not_shown": None},
    }
    assert "1 of 2 failed" in box.run("lessons", "report").stdout


@pytest.mark.parametrize(
    ("weekly", "last_version", "changes"),
    [
        ((1, 2, 9), "0.28.1", [["0.27.0", "0.28.1"]]),
        ((1, 2, 9), "0.27.0", [None]),
        ((8, 7, 9), "0.28.1", []),
        ((0, 0, 9), "0.28.1", []),
    ],
)
def test_a_bad_week_is_named_with_its_version_change(box, weekly, last_version, changes):
    events = []
    for day, times, version in zip(("05", "12", "21"), weekly, ("0.27.0", "0.27.0", last_version), strict=True):
        events += [
            {"ts": f"2026-01-{day}T10:00:00Z", "kind": "failure", "package": "httpx", "version": version}
        ] * times
    write_log(box, events)
    week = {"kind": "bad week", "week": "2026-01-19", "package": "httpx", "mistakes": 9, "usual": 1.5}
    expected = [{**week, "version_change": change} for change in changes]
    assert box.json("lessons", "report", "--json")["anomalies"] == expected


def test_a_rule_that_keeps_being_broken_is_named(box):
    events = []
    for name, conversations in (("often", "abc"), ("seldom", "ab")):
        plant(box, name)
        violation = {"ts": "2026-01-05T10:00:00Z", "kind": "violation", "lesson": name, "is_finding": True}
        events += [{**violation, "conversation": conversation} for conversation in conversations]
    write_log(box, events)
    broken = [line for line in box.run("lessons", "report").stdout.splitlines() if "broken" in line]
    assert broken == ["The rule often keeps being broken: 3 times in 3 conversations since 2026-01-05."]
