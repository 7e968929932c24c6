import subprocess

import pytest

from tests.helpers.proofs import PACKAGES, claims, python_proof, snapshot

RECORDS = ".ll/learning-tests"
NO = {"no is False": "assert yaml.safe_load('no') is False"}
ONE = {"1 is a number": "assert yaml.safe_load('1') == 1"}
TEXT = {"on is text": "assert yaml.safe_load('on') == 'on'"}
SETTLE = 'is in a merge conflict. Settle it with: apiproof verify --update "parsing"'
NODE = "import assert from 'node:assert'\nimport test from 'node:test'\nimport ms from 'ms'\n"


@pytest.fixture(autouse=True)
def _project(box):
    box.use_python(*PACKAGES)
    box.configure("block")
    box.add({"a.py": "import yaml"})
    box.commit()


def record(box, proof, *flags, target="parsing"):
    name = "../p.mjs" if "node:test" in proof else "../p.py"
    box.add({name: proof if isinstance(proof, str) else python_proof("yaml", proof)})
    return box.run("record", target, "--proof", name, *flags)


def merge(box, ours, theirs, style="merge"):
    box.git("checkout", "-qb", "theirs")
    theirs()
    box.commit()
    box.git("checkout", "-q", "-")
    ours()
    box.commit()
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    command = ["git", *identity, "-c", f"merge.conflictStyle={style}", "merge", "theirs"]
    assert b"CONFLICT" in subprocess.run(command, cwd=box.root, env=box.env, capture_output=True).stdout


def assert_settled(box, *files):
    assert sorted(path.name for path in (box.root / RECORDS).glob("*.md")) == sorted(files or ["parsing.md"])
    assert not any(b"<<<<<<<" in data for data in snapshot(box.root / RECORDS).values())


def test_every_command_calls_it_a_conflict_and_one_settles_it(box):
    merge(box, lambda: record(box, NO), lambda: record(box, {**ONE, **TEXT}, "--assume", "it is fast"))
    before = snapshot(box.root / RECORDS)
    for command in ("check parsing", "about parsing", "list", "status", "verify", "verify parsing", "prove parsing"):
        done = box.run(*command.split())
        assert SETTLE in done.stdout + done.stderr, command
    for command in ("mark-stale parsing", "record parsing --assume x", "release-gate", "orphans", "about yaml"):
        done = box.run(*command.split())
        assert SETTLE in done.stdout + done.stderr, command
    denial = box.write("b.py", "import yaml").reason
    assert f"{SETTLE}\n" in denial
    assert "explore-api" not in denial
    assert SETTLE in box.hook("SessionStart", source="startup").notice
    assert snapshot(box.root / RECORDS) == before

    assert box.run("verify", "--update", "parsing").returncode == 0

    assert_settled(box)
    expected = {"no is False": "pass", "1 is a number": "pass", "on is text": "fail", "it is fast": "untested"}
    assert claims(box.json("check", "parsing", "--stale-aware")) == expected
    assert box.run("verify").returncode == 0
    assert box.write("b.py", "import yaml").decision is None


@pytest.mark.parametrize("style", ["merge", "zdiff3"])
def test_both_add_to_a_node_proof_and_to_the_notes(box, style):
    def add(unit, value):
        test = f"test('{unit}', () => {{\n  assert.equal(ms('1{unit}'), {value})\n}})\n"
        record(box, box.read(f"{RECORDS}/proofs/parsing.proof.mjs") + test)
        box.add({f"{RECORDS}/parsing.md": box.read(f"{RECORDS}/parsing.md") + f"A note on {unit}\n"})

    box.use_npm("js-yaml@4.1.0", "ms@2.1.2")
    record(box, NODE + "test('ms', () => assert.equal(ms('1ms'), 1))\n")
    box.commit()
    merge(box, lambda: add("s", 1000), lambda: add("m", 60000), style)
    for path in (box.root / RECORDS).rglob("parsing*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))

    assert box.run("verify", "--update").returncode == 0

    assert_settled(box)
    assert claims(box.json("check", "parsing", "--stale-aware")) == {"ms": "pass", "s": "pass", "m": "pass"}
    assert box.read(f"{RECORDS}/parsing.md").endswith("A note on s\nA note on m\n")


def test_proofs_that_cannot_be_joined_lose_no_claim(box):
    def side(text, value):
        return python_proof(f"yaml\nTEXT = '{text}'", {f"reads {text}": f"assert yaml.safe_load(TEXT) == {value}"})

    merge(box, lambda: record(box, side("1", 1)), lambda: record(box, side("2", 2)))

    done = box.run("verify", "--update")

    assert "Now only assumed, since the proof does not state it: reads 2" in done.stdout
    assert claims(box.json("check", "parsing")) == {"reads 1": "pass", "reads 2": "untested"}
    [draft] = (box.root / RECORDS).glob("drafts/*.py")
    assert draft.read_text() == side("2", 2)
    assert draft.name in done.stdout


def test_a_conflict_that_no_replay_can_settle_gives_way_to_a_new_proof(box):
    merge(box, lambda: record(box, NO), lambda: record(box, ONE))
    box.use_python("httpx==0.28.1")
    before = snapshot(box.root / RECORDS)
    done = box.run("verify", "--update", "parsing")
    assert (done.returncode, snapshot(box.root / RECORDS)) == (2, before)
    assert "merge conflict is not settled" in done.stdout

    box.use_python(*PACKAGES)
    assert "- 1 is a number (was true)" in record(box, NO).stderr
    assert_settled(box)


def test_two_targets_that_came_by_one_file(box):
    merge(box, lambda: record(box, NO, target="C++"), lambda: record(box, ONE, target="C#"))
    assert box.run("verify", "--update").returncode == 0
    assert {found["target"]: claims(found) for found in box.json("list")} == {
        "C++": {"no is False": "pass"},
        "C#": {"1 is a number": "pass"},
    }


def test_records_with_no_proof(box):
    ours, theirs = {"a": "pass", "b": "pass"}, {"b": "fail", "c": "fail"}
    merge(box, lambda: box.record("parsing", ours), lambda: box.record("parsing", theirs))
    assert box.run("verify", "--update", "parsing").returncode == 0
    assert claims(box.json("check", "parsing")) == {"a": "pass", "b": "untested", "c": "fail"}


@pytest.mark.parametrize(("path", "part"), [("proofs/test_parsing.py", "proof"), ("raw/parsing.txt", "output")])
def test_a_conflict_beside_the_record(box, path, part):
    def append(line):
        box.add({f"{RECORDS}/{path}": box.read(f"{RECORDS}/{path}") + line})

    record(box, NO)
    box.commit()
    merge(box, lambda: append("A = 1\n"), lambda: append("B = 2\n"))
    words = f"its {part} is in a merge conflict"
    assert f'{words}. Run: apiproof verify --update "parsing"' in box.write("b.py", "import yaml").reason
    assert words in box.run("verify").stdout

    assert box.run("verify", "--update", "parsing").returncode == 0

    assert_settled(box)
    assert box.json("check", "parsing")["state"] == "proven"


def test_markers_that_are_only_shown_are_no_conflict(box):
    shown = "<<<<<<< a\n1\n=======\n2\n>>>>>>> b\n"
    record(box, {"prints": f"print('\\n' + '<' * 7 + {shown[7:]!r}); assert yaml.safe_load('1') == 1"})
    box.add({f"{RECORDS}/parsing.md": box.read(f"{RECORDS}/parsing.md") + f"```\n{shown}```\n"})
    assert box.json("check", "parsing")["state"] == "proven"


def test_a_target_never_gets_a_second_record(box):
    box.add({f"{RECORDS}/old.md": "---\ntarget: Parsing\nassertions: [\n---\n"})
    done = record(box, NO)
    assert (done.returncode, "old.md has broken YAML" in done.stderr) == (2, True)
    assert_settled(box, "old.md")

    box.add({f"{RECORDS}/old.md": box.record("parsing").read_text()})
    problems = [row["detail"] for row in box.json("doctor", "--json", code=1) if row["result"] == "problem"]
    assert problems == [
        f"{RECORDS}/old.md and {RECORDS}/parsing.md have the same target, 'parsing'. Keep one, and delete the rest"
    ]


def test_two_people_on_different_versions_block_neither(box):
    def is_denied(version):
        box.use_python(f"httpx=={version}")
        return box.write("b.py", "import httpx").reason

    box.use_python("httpx==0.27.2")
    tests = {"holds": "assert httpx.URL('http://a/b').path == '/b'"}
    record(box, python_proof("httpx", tests), target="httpx")
    assert 'Run: apiproof verify "httpx"' in is_denied("0.28.1")
    assert "still for teammates" in box.run("verify", "httpx").stdout
    assert not is_denied("0.28.1")
    assert not is_denied("0.27.2")

    tests["merges"] = "assert httpx.Request('GET', 'http://t/?a=1', params={'b': 2}).url.query == b'a=1&b=2'"
    record(box, python_proof("httpx", tests), target="httpx")
    assert is_denied("0.28.1")
    assert box.run("verify", "--update").returncode == 1
    assert 'Run: apiproof verify "httpx"' in is_denied("0.27.2")
    assert box.run("verify", "httpx").returncode == 0
    assert not is_denied("0.27.2")
    assert not is_denied("0.28.1")


def test_a_renewal_that_cannot_be_kept_is_no_dead_end(box):
    box.use_python("httpx==0.27.2")
    record(box, python_proof("httpx", {"holds": "assert httpx.URL('http://a/b').path == '/b'"}))
    box.use_python("httpx==0.28.1")
    (box.home / "replays").write_text("")
    assert "cannot be written to renew it on this machine: pass --update" in box.run("verify").stdout


def test_record_prints_a_table_at_a_terminal(box):
    box.add({"p.py": python_proof("yaml", {**NO, **TEXT})})
    assert box.at_a_terminal("record", "parsing", "--proof", "p.py", "--assume", "it is [b]fast") == [
        "Result    Claim",
        "true      no is False",
        "false     on is text | assert True == 'on'",
        "untested  it is [b]fast",
        "",
        "'parsing' is proven on PyYAML 6.0.2: .ll/learning-tests/parsing.md",
    ]
    assert box.at_a_terminal("record", "parsing", "--assume", "x", "--json")[0] == "{"
