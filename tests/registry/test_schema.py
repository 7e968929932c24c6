import pytest

from apiproof.registry import dates, schema
from apiproof.registry.record import slug
from apiproof.support.errors import Undecided
from apiproof.support.files import Saved
from apiproof.support.markdown_edit import with_keys

CLEAN = """\
---
target: café
date: '2026-12-25'
status: proven
assertions:
- claim: no
  result: pass
proven_version: 1.10
---
Notes.

---
"""


def test_values_stay_as_typed():
    fields = schema.parse(CLEAN)
    assert (fields["assertions"][0]["claim"], fields["proven_version"], fields["date"]) == ("no", "1.10", "2026-12-25")


@pytest.mark.parametrize(
    "saved",
    [
        ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode().replace(b"Notes", b"Not\xe9s"),
        CLEAN.replace("\n", "\r").encode(),
        ("\n\n" + CLEAN.replace("\n", "  \n")).encode(),
        CLEAN.replace("status: proven", "Status: PROVEN").replace("pass", "Passed").encode(),
        CLEAN.replace("status: proven\n", "unknown: [1]\nraw_output_path: ~\n").encode(),
        CLEAN.replace("'2026-12-25'", "2026-12-25 10:00:00").encode(),
    ],
)
def test_a_record_as_people_save_it(saved):
    assert schema.parse(Saved(saved).text) == schema.parse(CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        "2026/12/25",
        "20261225",
        "2026-12-25T23:10:00+02:00",
        "25.12.2026",
        "12/25/2026",
        "Fri, 25 Dec 2026",
        "December 25th, 2026",
    ],
)
def test_dates(text):
    assert str(dates.parse(text)) == "2026-12-25"


@pytest.mark.parametrize("text", ["01/02/2026", "25/12/26", "2026-13-01", "today", "9" * 50 + "-1-1"])
def test_unclear_dates(text):
    assert dates.parse(text) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no frontmatter"),
        ("---\ntarget: a\n", "has no --- line to end"),
        ("---\n- a\n---\n", "has no `key: value` lines"),
        (CLEAN.replace("claim: no", "claim: a: b"), "broken YAML at line 6"),
        (CLEAN.replace("status: proven", "status: proven\nstatus: stale"), "line 5: status is set twice"),
        (CLEAN.replace("café", "''"), "has no target"),
        (CLEAN.replace("pass", "maybe"), "has a bad assertions #1 result 'maybe'"),
        (CLEAN.replace("café", "!!python/object/apply:os.getcwd []"), "broken YAML at line 2"),
        (CLEAN.replace("café", "a\0"), "broken YAML"),
        (CLEAN.replace("café", "[" * 40), "limit of 32 levels"),
        (CLEAN.replace("café", "[" * 100_000), "nesting"),
        (CLEAN.replace("café", "&a a\nb: [" + "*a," * 40 + "]"), "32 aliases"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_broken_record_names_its_cause(text, cause):
    with pytest.raises(Undecided) as raised:
        schema.parse(text)
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: é😀\nStatus: 'proven'  # why", "a: é😀\nStatus: stale  # why"),
        ("a:\n  status: x\nstatus:\nb: 1", "a:\n  status: x\nstatus: stale\nb: 1"),
        ("status: >\n  proven\nb: 1", "status: stale\nb: 1"),
        ("# top\na: 1", "# top\na: 1\nstatus: stale"),
        ("{a: 1}", "{status: stale, a: 1}"),
    ],
)
def test_setting_one_key_changes_nothing_else(before, after):
    form = "---\n{}\n---\nstatus: body\n"
    assert with_keys(form.format(before), {"status": "stale"}) == form.format(after)


@pytest.mark.parametrize(("target", "expected"), [("C++", "c"), (" A - b_c.d ", "a-b_cd"), ("../../x", "x")])
def test_slugs(target, expected):
    assert slug(target) == expected
