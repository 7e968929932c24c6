"""imports, init, skip and doctor."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

CONFIG = ".ll/ll-config.json"


def test_imports(box):
    box.add({"src/a.py": "import os, yaml\nfrom . import b\n", "src/b.ts": "import type { A } from 'zod/v4'\n"})
    assert box.json("imports", ".", "--json", cwd="src") == [
        {"file": "src/a.py", "line": 1, "module": "os", "package": None, "kind": "stdlib"},
        {"file": "src/a.py", "line": 1, "module": "yaml", "package": "PyYAML", "kind": "third_party"},
        {"file": "src/a.py", "line": 2, "module": ".", "package": None, "kind": "first_party"},
        {"file": "src/b.ts", "line": 1, "module": "zod/v4", "package": "zod", "kind": "third_party", "type_only": True},
    ]
    assert box.run("imports", "src/b.ts").stdout == "src/b.ts:1: zod/v4 (third_party, zod, type-only)\n"


@pytest.mark.parametrize("git", [True, False])
def test_what_a_scan_leaves_out(box, git):
    hidden = ["node_modules/x/a.js", "py/lib/a.py", ".ll/learning-tests/proofs/a.py", "built/a.py"]
    box.add(dict.fromkeys(["a.py", "nested/a.py", *hidden], "import os"))
    box.add({"run": "#!/usr/bin/python\nimport os", "py/pyvenv.cfg": "", ".gitignore": "built", "bad.ipynb": "{"})
    box.git("init", "-q", "nested")
    (box.root / "loop").symlink_to(".")
    if not git:
        shutil.rmtree(box.root / ".git")
    done = box.run("imports", "--json")
    assert [row["file"] for row in json.loads(done.stdout)] == [
        "a.py",
        *["built/a.py"] * (not git),
        "nested/a.py",
        "run",
    ]
    assert done.stderr == "Warning: bad.ipynb is not a valid notebook, so it was left out.\n"


def test_a_worktree_inside_the_checkout_is_not_scanned_twice(box):
    box.add({"a.py": "import os"})
    box.git("add", ".")
    box.git("commit", "-qm", "Add a")
    box.git("worktree", "add", "-q", "trees/x")
    assert [row["file"] for row in box.json("imports", "--json")] == ["a.py"]


def test_scan_dirs(box):
    box.add({"a.py": "import os", "src/b.py": "import os"})
    box.configure(scan_dirs=["src/"])
    assert [row["file"] for row in box.json("imports", "--json")] == ["src/b.py"]
    box.configure(scan_dirs=["gone"])
    for arguments in (["status"], ["imports", "gone"]):
        done = box.run(*arguments)
        assert done.returncode == 2
        assert "gone" in done.stderr


@pytest.mark.parametrize(("flags", "denied"), [((), {"stripe"}), (("--no-baseline",), {"stripe", "yaml"})])
def test_init_for_block(box, flags, denied):
    box.without_libraries()
    box.add({"src/a.py": "import yaml, os"})
    assert box.run("init", "--mode", "block", *flags, cwd="src", APIPROOF_NO_INSTALL="1").returncode == 0
    assert box.write("b.py", "import yaml, stripe").flagged == denied


def test_init_again_changes_nothing(box):
    box.run("init", "--mode", "block")
    before = box.read(CONFIG)
    box.add({"a.py": "import stripe"})
    assert "mode is block" in box.run("init").stdout
    assert box.read(CONFIG) == before


def test_init_warns_of_settings_that_override_it(box):
    box.add({".claude/settings.json": {"env": {"APIPROOF_MODE": "warn"}}})
    assert "APIPROOF_MODE is warn in .claude/settings.json" in box.run("init", "--mode", "block").stderr


def test_skip_keeps_the_rest_of_the_file(box):
    box.add({CONFIG: '\ufeff{\r\n\t"theirs": {\r\n\t\t"name": "é"\r\n\t}\r\n}\r\n'})
    for name in ("Py_YAML", "py-yaml"):
        assert box.run("skip", name, "--reason", 'a "b" $(c)').returncode == 0
    saved = (box.root / CONFIG).read_bytes()
    assert saved.startswith('\ufeff{\r\n\t"theirs": {\r\n\t\t"name": "é"\r\n\t},\r\n'.encode())
    assert json.loads(saved)["learning_tests"] == {"discoverability": {"skip_packages": ["Py_YAML"]}}
    assert json.loads(saved)["apiproof"] == {"skip_reasons": {"Py_YAML": 'a "b" $(c)'}}


def test_skips_at_the_same_time_are_all_kept(box):
    names = [f"p{number}" for number in range(8)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda name: box.run("skip", name, "--reason", "x"), names))
    assert sorted(json.loads(box.read(CONFIG))["apiproof"]["skip_reasons"]) == names


@pytest.mark.parametrize("arguments", [["init"], ["skip", "a", "--reason", "b"]])
def test_a_broken_config_is_never_written_over(box, arguments):
    box.add({CONFIG: '{"theirs": 1,}'})
    done = box.run(*arguments)
    assert done.returncode == 2
    assert done.stderr.startswith("Error: .ll/ll-config.json is not valid JSON: line 1")
    assert box.read(CONFIG) == '{"theirs": 1,}'


def test_doctor(box):
    assert box.run("doctor").returncode == 0
    box.configure(ours={"environment": "gone"})
    box.add({".ll/learning-tests/a.md": ""})
    rows = box.json("doctor", "--json", code=1)
    assert [row["check"] for row in rows if row["result"] == "problem"] == ["python", "records"]


def test_a_second_init_does_not_widen_the_baseline(box):
    for name in ("stripe", "redis"):
        box.add({f"uses_{name}.py": f"import {name}\n"})
        box.run("init", "--mode", "block")
    assert [row["package"] for row in box.json("gate", "--json", code=1)] == ["redis"]
