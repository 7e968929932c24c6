import json

import pytest

CRITERIA = "## Acceptance criteria\n- It works.\n"


def issue(box, name, body=CRITERIA, folder="features", **fields):
    lines = "".join(f"{key}: {value}\n" for key, value in {"learning_tests_required": "[]", **fields}.items())
    path = f".issues/{folder}/{name}-title.md"
    box.add({path: f"---\n{lines}---\n# Title of {name}\n\n{body}"})
    return path


def check(box, *arguments, check=None, **options):
    done = box.run("issue", "check", *arguments, "--json", **options)
    [result] = json.loads(done.stdout)
    assert done.returncode == (result["verdict"] != "READY")
    rows = [(row["subject"], row["result"], row["detail"]) for row in result["rows"] if row["check"] == check]
    return result["verdict"], rows


def test_a_row_for_each_target(box):
    box.record("good", {"a": "pass", "b is so": "fail"})
    box.record("old", days=40)
    box.record("wrong", {"a": "fail"})
    box.record("httpx pools")
    issue(box, "P2-FEAT-1", learning_tests_required="[good, old, wrong, absent, httpx, httpx proxies]")
    assert check(box, "FEAT-1", check="target") == (
        "NOT_READY",
        [
            ("good", "PASS", "proven; 1 false claim: b is so"),
            ("old", "WARN", 'stale (proven 40 days ago); not tried. Run /apiproof:explore-api "old".'),
            ("wrong", "FAIL", 'refuted (every claim that ran failed); not tried. Run /apiproof:explore-api "wrong".'),
            ("absent", "FAIL", 'missing (no record); not tried. Run /apiproof:explore-api "absent".'),
            ("httpx", "PASS", "proven"),
            ("httpx proxies", "FAIL", 'missing (no record); not tried. Run /apiproof:explore-api "httpx proxies".'),
        ],
    )


def test_the_table(box):
    box.record("old", days=40)
    issue(box, "FEAT-1", "[x](gone.md)", learning_tests_required="old")
    done = box.run("issue", "check", "FEAT-1")
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            "VALIDATION of FEAT-1",
            "Check     Subject              Result  Detail",
            "target    old                  WARN    stale (proven 40 days ago); not tried."
            ' Run /apiproof:explore-api "old".',
            "citation  gone.md              WARN    there is no such file",
            "criteria  acceptance criteria  WARN    there are none",
            "VERDICT: READY",
        ],
    )


@pytest.mark.parametrize(
    ("typed", "targets"),
    [
        ("a b", ["a b"]),
        ("a, b,", ["a", "b"]),
        ('\n- "a, b"\n- no\n- 1.10\n- json', ["a, b", "no", "1.10", "json"]),
        ("[]", []),
        ("", []),
    ],
)
def test_a_declared_list_is_used_as_declared(box, typed, targets):
    issue(box, "BUG-1", "```py\nimport stripe\n```", "bugs", learning_tests_required=typed)
    assert [row[0] for row in check(box, "BUG-1", check="target")[1]] == targets


def test_a_file_as_people_save_it_under_any_of_its_names(box):
    path = issue(box, "P2-FEAT-007", learning_tests_required="[a]", status="open")
    clean = box.json("issue", "check", "FEAT-007", "--json", code=1)
    box.add({path: "\ufeff" + box.read(path).replace("status: open", "Status: Open").replace("\n", "\r\n")})
    for name in ("feat-007", "FEAT-7", "7", "P2-FEAT-007", path, box.root / path):
        assert box.json("issue", "check", name, "--json", code=1, cwd=".issues") == clean


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("---\nstatus: open\nlearning_tests_required: [a\n---\n", "a.md:3: it has broken YAML"),
        ("---\nstatus: open\ntitle: a: b\n---\n", "a.md:3: it has broken YAML"),
        ("---\nstatus: open\n# Title\n", "a.md:1: it has no --- line to end"),
        ("---\nx: 1\nlearning_tests_required:\n- a: b\n---\n", "a.md:3: it has a bad learning_tests_required"),
        ("---\njust words\n---\n", "a.md:2: it has no `key: value` lines"),
        ("\n", "a.md is empty"),
        ("x" * 2_000_000, "a.md is over the limit of 1 MB"),
    ],
    ids=range(7),
)
def test_a_broken_issue_is_an_error(box, text, error):
    box.add({"a.md": text})
    done = box.run("issue", "check", "a.md")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"Error: {error}")


def test_an_unknown_or_ambiguous_id(box):
    issue(box, "P1-BUG-1")
    issue(box, "P2-BUG-1", folder="bugs")
    assert "could be .issues/bugs/P2-BUG-1-title.md or " in box.run("issue", "check", "BUG-1").stderr
    assert box.run("issue", "check", "BUG-10").returncode == 2


def test_blockers(box):
    for number, status in enumerate(["done", "Cancelled", "deferred"], 1):
        issue(box, f"BUG-{number}", status=status)
    issue(box, "FEAT-1", blocked_by="bug-1, BUG-2", depends_on="[BUG-9]")
    issue(box, "FEAT-2", depends_on="BUG-3", learning_tests_required="absent")
    issue(box, "FEAT-3", status="blocked")
    assert check(box, "FEAT-1", check="blocker") == (
        "READY",
        [("BUG-1", "PASS", "done"), ("BUG-2", "PASS", "cancelled"), ("BUG-9", "WARN", "unknown id: no such issue")],
    )
    assert check(box, "FEAT-2", check="blocker") == ("BLOCKED", [("BUG-3", "FAIL", "deferred")])
    assert check(box, "FEAT-3")[0] == "BLOCKED"


def test_a_cycle_at_the_end_of_a_long_chain(box):
    for number in range(1500):
        issue(box, f"BUG-{number}", blocked_by=f"BUG-{number + 1 if number < 1499 else 1498}")
    verdict, [row] = check(box, "BUG-0", check="cycle")
    assert (verdict, row[0]) == ("BLOCKED", "BUG-1498 -> BUG-1499 -> BUG-1498")


def test_citations(box):
    box.add({"src/shop/pay.py": "a\nb\n"})
    fine = "`src/shop/pay.py:2`, pay.py, (shop/pay.py#L1), src\\shop\\pay.py, `httpx.get`, React/Next.js, e.g. 1.2/3.4,"
    fine += " https://a.example/b.py, a.example/b.html\n```\nin/a/block.py\n```\n"
    issue(box, "BUG-1", fine + "See src/gone.py. And `src/shop/pay.py:1-3`, or `pay.py` line 9, and [it](docs/a.md).")
    assert check(box, "BUG-1", check="citation")[1] == [
        ("src/gone.py", "WARN", "there is no such file"),
        ("src/shop/pay.py:1-3", "WARN", "the file has 2 lines"),
        ("pay.py:9", "WARN", "the file has 2 lines"),
        ("docs/a.md", "WARN", "there is no such file"),
    ]


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("**Acceptance Criteria:** it works", "PASS"),
        ("### Definition of done\n\n1. It works", "PASS"),
        ("- [ ] it works", "PASS"),
        ("## Acceptance criteria\n\n## Notes\nNone.", "WARN"),
        ("We lack acceptance criteria here.", "WARN"),
    ],
)
def test_acceptance_criteria(box, body, result):
    assert check(box, "-", check="criteria", stdin=body)[1][0][1] == result


def test_text_from_gh_on_stdin(box):
    text = "title:\tCharge cards\nstate:\tOPEN\nnumber:\t7\n--\nDo:\n\n```python\nimport stripe\n```\n"
    assert check(box, check="target", stdin=text)[0] == "NOT_READY"
    box.record("stripe charges")
    assert check(box, "-", check="target", stdin=text) == ("READY", [("stripe", "PASS", "proven")])


def test_a_sprint(box):
    issue(box, "BUG-1")
    issue(box, "BUG-2", blocked_by="BUG-1")
    box.add(
        {
            ".sprints/one.yaml": "\ufeffname: one\r\nissues:\r\n- bug-2\r\n- BUG-1\r\n",
            ".sprints/two.yaml": "issues: [X-1]",
        }
    )
    results = box.json("issue", "check", "--sprint", "one", "--json", code=1)
    assert [(row["issue"], row["verdict"]) for row in results] == [("BUG-2", "BLOCKED"), ("BUG-1", "READY")]
    assert "two.yaml lists what is not in .issues/: X-1" in box.run("issue", "check", "--sprint", "two").stderr
    assert "only one, two" in box.run("issue", "check", "--sprint", "three").stderr


def test_proving_without_a_client_is_no_verdict_on_the_api(box):
    issue(box, "BUG-1", learning_tests_required="stripe")
    [result] = box.json("issue", "check", "BUG-1", "--prove", "--json", code=2)
    assert "could not try: Claude Code was not found" in result["rows"][0]["detail"]


def test_a_hostile_target_is_quoted_and_printable(box):
    issue(box, "BUG-1", learning_tests_required='["a `b` $(c) \\e[2J [red]"]')
    assert "explore-api 'a `b` $(c) [2J [red]'." in box.run("issue", "check", "BUG-1").stdout


def test_context(box):
    box.record("httpx", {"a": "pass", "b": "fail", "c": "untested"}, proven_version="1")
    issue(box, "BUG-1", learning_tests_required="httpx, stripe")
    lines = box.run("issue", "context", "BUG-1").stdout.splitlines()
    assert lines[0] == "## Learning Test Context"
    assert [line for line in lines[4:] if "Recorded" not in line] == [
        '- "httpx": proven',
        "  FALSE (failed): b",
        "  true: a",
        "  untested (assumed): c",
        "",
        '- "stripe": missing (no record)',
        "  Nothing about it is proven.",
    ]


def test_the_most_urgent_open_issue_is_listed_first(box):
    issue(box, "P3-BUG-1")
    issue(box, "P3-BUG-2", priority="P1")
    issue(box, "P0-BUG-3", status="deferred")
    issue(box, "P0-BUG-4", status="done")
    issue(box, "P0-BUG-5", folder="completed")
    assert [row["issue"] for row in box.json("issue", "list", "--json")] == ["BUG-2", "BUG-1", "BUG-3"]
    assert [row["title"] for row in box.json("issue", "list", "--finished", "--json")] == [
        "Title of P0-BUG-4",
        "Title of P0-BUG-5",
    ]


def test_history(box):
    def commit(message, files):
        box.add(files)
        box.git("add", ".")
        box.git("commit", "-qm", message)

    def outcome():
        history = box.json("issue", "history", "BUG-1", "--json")
        return history["outcome"], history["changed"]

    issue(box, "BUG-1", status="done")
    commit("File BUG-1", {})
    commit("Fix BUG-12", {"other.py": ""})
    assert outcome() == ("unknown", [])
    commit("Fix bug-1", {"a.py": "1"})
    commit("Else", {"other.py": "1"})
    assert outcome() == ("unchanged", [])
    commit("Tidy", {"a.py": "2"})
    assert outcome() == ("changed", ["a.py"])


@pytest.mark.parametrize("typed", ["blocked_by: FEAT-1 BUG-2", "blocked_by: #2", "status: blocked\nblocked_by: X-9"])
def test_blockers_as_people_type_them(box, typed):
    box.add(
        {".issues/FEAT-1.md": "---\nstatus: done\n---\nA", ".issues/BUG-2.md": "B", "c.md": f"---\n{typed}\n---\nC"}
    )
    assert box.json("issue", "check", "c.md", "--json", code=1)[0]["verdict"] == "BLOCKED"
