import json
import shutil
from functools import partial

import pytest

from tests.helpers import tools

PAY = "import os\nimport stripe\n\nstripe.Charge\n"
MISSING = '"stripe": no record. Run /apiproof:explore-api "stripe".'
MISSING += " Neither installed nor declared. Confirm the name before adding it."


def found(box, *arguments, **options):
    done = box.run("gate", "--json", *arguments, **options)
    rows = json.loads(done.stdout)
    assert done.returncode == bool(rows), done.stderr
    return [(row["file"], row["line"], row["code"], row["package"]) for row in rows]


def test_the_three_formats_whatever_the_mode(box):
    box.configure("off")
    box.add({"src/a,b.py": PAY})
    assert box.run("gate", cwd="src").stdout == f"src/a,b.py:2: missing {MISSING}\n"
    assert box.json("gate", "--json", code=1) == [
        {"file": "src/a,b.py", "line": 2, "code": "missing", "package": "stripe", "message": MISSING}
    ]
    github = box.run("gate", "--format", "github").stdout
    assert github == f"::error file=src/a%2Cb.py,line=2,title=apiproof missing::{MISSING}\n"


def test_a_name_cannot_start_an_annotation(box):
    box.add({"::error x\n::warning y.py": PAY})
    for arguments in ([], ["--format", "github"]):
        [line] = box.run("gate", *arguments).stdout.splitlines()
        assert line.startswith(("./::", "::error file=%3A%3Aerror x%0A"))


def test_it_judges_as_the_hook_does(box):
    box.configure("block", skip=["boto3"], ours={"baseline": ["redis"]})
    box.record("httpx", status="stale")
    box.record("celery", {"x": "fail"})
    box.record("zod")
    box.add({"a.py": "import httpx, boto3, redis\nimport celery\n", "b.ts": "import 'zod'\nimport type X from 'x'\n"})
    box.add({".ll/learning-tests/proofs/test_a.py": PAY})
    assert found(box) == [("a.py", 1, "stale", "httpx"), ("a.py", 2, "refuted", "celery")]
    assert found(box, "b.ts", ".ll/learning-tests/proofs/test_a.py") == []
    box.record("httpx")
    box.add({"a.py": "import httpx\n\nimport stripe\n"})
    assert found(box) == [("a.py", 3, "missing", "stripe")]


def test_staged_reads_the_index_also_before_the_first_commit(box):
    box.add({"pay.py": PAY, "new.py": "import os\n"})
    box.git("add", "-A")
    box.add({"pay.py": "", "new.py": "import redis\n", "untracked.py": PAY})
    assert found(box, "--staged") == [("pay.py", 2, "missing", "stripe")]


def test_a_diff_has_only_added_imports_and_a_move_adds_nothing(box):
    box.add({"pay.py": PAY, "tax.py": "import httpx\nx = 1\ny = 2\n"})
    box.commit()
    box.git("branch", "-M", "main")
    box.git("checkout", "-qb", "work")
    box.git("mv", "pay.py", "billing.py")
    assert found(box, "--staged") == []
    box.commit()
    (box.root / "tax.py").unlink()
    box.add({"lib/vat.py": "import httpx\nimport redis\nx = 1\ny = 2\n", "copy.js": "require('got')\n"})
    assert found(box, "--since", "main", cwd="lib") == [
        ("copy.js", 1, "missing", "got"),
        ("lib/vat.py", 2, "missing", "redis"),
    ]
    assert found(box, "--since", "main", "lib") == [("lib/vat.py", 2, "missing", "redis")]


def test_since_is_not_blamed_for_what_the_other_branch_removed_or_a_merge_brings(box):
    box.add({"pay.py": PAY})
    box.commit()
    box.git("branch", "work")
    box.git("branch", "-M", "main")
    box.add({"pay.py": "", "theirs.py": "import redis\n"})
    box.commit()
    box.git("checkout", "-q", "work")
    assert found(box, "--since", "main") == []
    box.git("merge", "-q", "--no-ff", "--no-commit", "main")
    assert found(box, "--staged") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--since", "nope"], "'nope' is no commit"), (["--since=--all"], "no commit"), (["nope.py"], "does not exist")],
)
def test_bad_arguments(box, arguments, cause):
    done = box.run("gate", *arguments)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_diff_needs_git_and_files_do_not(box):
    shutil.rmtree(box.root / ".git")
    box.add({"pay.py": PAY})
    assert "needs git" in box.run("gate", "--staged").stderr
    assert found(box) == [("pay.py", 2, "missing", "stripe")]


@pytest.mark.parametrize("arguments", [[], ["--since", "HEAD"]])
def test_what_cannot_be_read_is_named_and_the_rest_is_checked(box, arguments):
    box.add({"lib/vendored.py": "import redis\n", "README": "", "pipe.py": ""})
    for command in ("init -q", "add -A", "commit -qm one"):
        box.git("-C", "lib", *command.split())
    box.git("add", "README", "pipe.py")
    box.git("commit", "-qm", "one")
    box.git("submodule", "-q", "add", "./lib", "lib")
    box.add({"pay.py": PAY, "video.ts": b"\0" * 99, "broken.ipynb": "{"})
    (box.root / "loop.py").symlink_to("loop.py")
    (box.root / "up").symlink_to(".")

    done = box.run("gate", *arguments)

    assert (done.returncode, done.stdout) == (1, f"pay.py:2: missing {MISSING}\n")
    assert all(name in done.stderr for name in ("video.ts is binary", "broken.ipynb is not", "lib is a repository"))
    (box.root / "pay.py").unlink()
    assert box.run("gate", *arguments).returncode == 2
    (box.root / "broken.ipynb").unlink()
    assert box.run("gate", *arguments).returncode == 0


def test_in_a_worktree(box):
    box.record("httpx")
    box.commit()
    box.git("worktree", "add", "-q", "tree")
    box.add({"tree/a.py": "import httpx, stripe\n"})
    box.git("-C", "tree", "add", "-A")
    assert found(box, "--staged", cwd="tree") == [("a.py", 1, "missing", "stripe")]
    assert found(box) == []


@pytest.fixture
def pre_commit(box):
    """Runs the real one, in a project that has committed a config with both hooks."""
    release = tools.copy_of_release(box.folder / "release")
    for command in ("init -q", "add -A", "commit -qm one"):
        box.git("-C", release, *command.split())
    revision = box.git("-C", release, "rev-parse", "HEAD").strip()
    hooks = [{"id": "apiproof-gate"}, {"id": "apiproof-gate-all", "stages": ["manual"]}]
    box.add({".pre-commit-config.yaml": {"repos": [{"repo": str(release), "rev": revision, "hooks": hooks}]}})
    box.commit()
    return partial(box.run, launcher=tools.virtualenv("pre-commit==4.2.0") / "bin/pre-commit")


def test_pre_commit_on_a_range_and_on_all_files(box, pre_commit):
    box.use_python("six==1.16.0")
    box.configure(ours={"baseline": ["six"]})
    box.add({".gitignore": ".venv\n"})
    for name, text in {"ok.py": "import os\n", "old.py": "import six\nsix.movez\n", "new.py": ""}.items():
        box.add({name: text})
        box.commit()

    def in_range(start, end):
        return pre_commit("run", "--from-ref", start, "--to-ref", end)

    failed = in_range("HEAD~2", "HEAD")
    assert (failed.returncode, "old.py:2: no-such-name" in failed.stdout) == (1, True)
    assert [in_range("HEAD~", "HEAD").returncode, in_range("HEAD~3", "HEAD~2").returncode] == [0, 0]
    everything = pre_commit("run", "apiproof-gate-all", "--all-files", "--hook-stage", "manual")
    assert (everything.returncode, "old.py:2: no-such-name" in everything.stdout) == (1, True)


def test_pre_commit_on_a_commit(box, pre_commit):
    assert pre_commit("install").returncode == 0
    box.add({"pay.py": PAY})
    with pytest.raises(AssertionError, match=r"pay\.py:2: missing"):
        box.commit()
    box.record("stripe")
    box.commit()
    assert not box.git("status", "--short")


def test_a_scope_that_is_not_there_or_a_clone_that_is_too_shallow_is_no_pass(box):
    for name in ("a.py", "b.py"):
        box.add({name: PAY})
        box.commit()
    box.git("branch", "old", "HEAD~")
    box.git("clone", "-q", "--depth", "1", "--no-single-branch", box.root.as_uri(), "shallow")
    assert "too shallow" in box.run("gate", "--since", "origin/old", cwd="shallow").stderr
    box.configure(scan_dirs=["scr"])
    assert box.run("gate", "--staged").returncode == 2
