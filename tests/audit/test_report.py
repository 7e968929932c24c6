import pytest

from tests.helpers.proofs import snapshot

REPORT = """\
# apiproof audit

## Summary

- 6 records: 1 with a newer release, 2 already stale, 1 refuted, 1 unknown, 1 proven.
- 1 untested claim, and 5 comments to check.
- Not looked up: 2 records about no package that the project has.
- 1 problem, listed at the end.

| Package | From | Proven on | Project has | Newest | Status |
|---|---|---|---|---|---|
| absent | pypi | 1.0 | - | - | unknown: no index has a final release of it |
| acme | pypi | 1.0 | - | 2.0 | newer release |

## A newer release exists

- **new** (.ll/learning-tests/new.md): acme 2.0 is out, and it was proven on 1.0

## Already stale

- **aged** (.ll/learning-tests/aged.md): proven 40 days ago
- **marked** (.ll/learning-tests/marked.md): marked stale; acme 2.0 is out, and it was proven on 1.0

## Refuted

- **wrong** (.ll/learning-tests/wrong.md): every claim that ran failed; acme 2.0 is out, and it was proven on 1.0
  - it flies

## Untested claims

- **git** (.ll/learning-tests/git.md)
  - it is fast

## Verified shape comments to check

- app.py:2 cites .ll/learning-tests/new.md: a newer release exists
- app.py:3 cites .ll/learning-tests/deleted.md: gone
- app.py:4 cites .ll/learning-tests/broken.md: unreadable
- web/app.ts:1 cites .ll/learning-tests/aged.md: stale
- web/app.ts:2 cites .ll/learning-tests/wrong.md: refuted

## Problems

- .ll/learning-tests/broken.md """


@pytest.fixture
def project(box, index):
    index.wheel("acme", "2.0")
    acme = [{"name": "acme", "ecosystem": "pypi", "version": "1.0"}]
    box.record("new", packages=acme)
    box.record("marked", status="stale", packages=acme)
    box.record("wrong", {"it flies": "fail"}, packages=acme)
    box.record("aged", days=40)
    box.record("git", {"it answers": "pass", "it is fast": "untested"})
    box.record("lost", packages=[{**acme[0], "name": "absent"}])
    cite = "Verified shape: .ll/learning-tests/{}.md\n".format
    box.add(
        {
            ".ll/learning-tests/broken.md": "no frontmatter",
            "app.py": f"# {cite('git')}x = 1  # {cite('new')}# {cite('deleted')}# {cite('broken')}# {cite('lost')}",
            "web/app.ts": f"// {cite('aged')}//{cite('wrong')}",
            "node_modules/theirs/index.js": f"// {cite('deleted')}",
        }
    )
    return box


def test_the_report_changes_no_file(project):
    before = snapshot(project.root)
    done = project.run("audit", "--output", project.folder / "reports/audit.md", cwd="web")

    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(REPORT)
    assert project.read("../reports/audit.md") == done.stdout
    assert snapshot(project.root) == before


def test_marking_changes_only_the_status_of_the_newly_stale(project):
    before, path = snapshot(project.root), ".ll/learning-tests/new.md"
    report = project.json("audit", "--mark-stale", "--json")

    assert [(it["path"], it["group"]) for it in report["records"] if it["marked"]] == [(path, "newly stale")]
    assert snapshot(project.root) == {**before, path: before[path].replace(b"status: proven", b"status: stale")}
    again = project.json("audit", "--mark-stale", "--json")["summary"]
    assert (again["newly stale"], again["already stale"]) == (0, 3)


def test_record_text_is_data(box):
    claims = ["# a\n## b", "1. c", "- d", "> e", "[f](http://g.test) <img>", "`h` *i* _j_ k_l |", "\x1b[2Jm\u202e"]
    box.record("x**\n# y", dict.fromkeys(claims, "untested"))
    section = box.run("audit", "--offline").stdout.partition("## Untested claims\n\n")[2].partition("\n\n")[0]

    assert section.splitlines() == [
        r"- **x\*\* # y** (.ll/learning-tests/x-y.md)",
        r"  - \# a ## b",
        r"  - 1\. c",
        r"  - \- d",
        r"  - \> e",
        r"  - \[f\](http\://g.test) \<img>",
        r"  - \`h\` \*i\* \_j\_ k_l \|",
        r"  - \[2Jm",
    ]


def test_a_project_with_no_records(box):
    before = snapshot(box.root)
    done = box.run("audit", "--mark-stale", "--replay")
    assert (done.returncode, snapshot(box.root)) == (0, before)
    assert "- 0 records" in done.stdout


@pytest.mark.parametrize(
    ("flags", "config", "cause"),
    [
        (["--offline", "--replay"], "{}", "cannot go with"),
        (["--output", "."], "{}", "not a regular file"),
        ([], "{", "ll-config.json"),
    ],
)
def test_what_cannot_be_audited(box, flags, config, cause):
    box.add({".ll/ll-config.json": config})
    done = box.run("audit", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
