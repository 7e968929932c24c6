import json
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from apiproof.project.project import Project
from apiproof.proofs.proof import Proof
from apiproof.proofs.runner import run_proof
from apiproof.support import files, strays
from apiproof.support.scratch import remove_abandoned_folders, scratch_folder
from tests.helpers.proofs import PACKAGES, claims, is_running, python_proof, snapshot

USERS_FILES = {"config.yaml": "mine", "log.txt": "mine", "a/b/old.txt": "mine", "a/b/gone.txt": "mine", "c/d": "mine"}
IMPORTS = "glob, os, pathlib, shutil, subprocess, time"
CARELESS = {
    "reads": "assert open('a/b/old.txt').read() == 'mine'",
    "removes": "open('config.yaml', 'w').write('x'); os.remove('config.yaml'); assert not glob.glob('config.*')",
    "appends": "open('log.txt', 'a').write('!'); assert open('log.txt').read() == 'mine!'",
    "renames": "os.rename('a/b/old.txt', 'a/new.txt'); assert os.listdir('a/b') == ['gone.txt']",
    "by a link": "open('inside', 'w').write('1'); open('outside/e', 'a').write('2'); assert open('c/d').read() == '1'",
    "by PWD": "shutil.rmtree(os.environ['PWD'] + '/c'); assert not os.path.exists('c')",
    "in a shell": "assert subprocess.call('git reset -q --hard && git clean -qfdx && rm -r *', shell=True) == 0",
}
CARELESS_NODE = """
import assert from 'node:assert'
import { execSync } from 'node:child_process'
import fs from 'node:fs'
import test from 'node:test'
test('writes', () => {
  for (const path of ['../log.txt', 'b/gone.txt', '../node_modules/ms/index.js']) fs.appendFileSync(path, '!')
  fs.rmSync('../node_modules/.bin/js-yaml')
  fs.mkdirSync('../node_modules/.cache')
  execSync('mv ../config.yaml moved && rm -r ../c')
  assert.equal(fs.readFileSync('moved', 'utf8') + fs.readFileSync('../log.txt', 'utf8'), 'minemine!')
})
"""


@pytest.fixture(autouse=True)
def _packages(box):
    box.use_python(*PACKAGES)


def record(box, tests, target="files", **env):
    box.add({"../p.py": python_proof(IMPORTS, tests)})
    return box.json("record", target, "--proof", "../p.py", **env)


def outside_the_registry(box):
    return {path: data for path, data in snapshot(box.root).items() if not path.startswith(".ll/")}


def fill(box):
    """More than a first copy has room for, in a wide folder, a crowded one and a large file."""
    box.add({f"wide/{folder}/{file}.txt": "mine" for folder in range(20) for file in range(30)})
    box.add({f"crowded/{file}.txt": "mine" for file in range(2100)})
    box.add({"large.bin": b"x" * 9 * files.MB, "where.txt": "wide/9/7.txt"})


def wait_for(condition):
    assert any(condition() or time.sleep(0.02) for _ in range(1500))


def test_a_careless_proof_harms_nothing(box):
    box.add({"log.txt": "committed"})
    box.commit()
    box.add({**USERS_FILES, "../shared/e": "mine"})
    (box.root / "inside").symlink_to(box.root / "c/d")
    (box.root / "outside").symlink_to("../shared")
    before = outside_the_registry(box)

    assert set(claims(record(box, CARELESS)).values()) == {"pass"}
    hook = {"GIT_DIR": f"{box.root}/.git", "GIT_INDEX_FILE": f"{box.root}/.git/index", "PWD": str(box.root)}
    assert box.run("verify", **hook).returncode == 0

    assert outside_the_registry(box) == before
    assert box.read("../shared/e") == "mine"
    assert os.listdir(box.env["TMPDIR"]) == []


def test_a_careless_node_proof_in_a_subfolder_harms_nothing(box):
    box.use_npm("js-yaml@4.1.0", "ms@2.1.2")
    box.add({**USERS_FILES, "../p.mjs": CARELESS_NODE})
    before = outside_the_registry(box)
    assert claims(box.json("record", "files", "--proof", "../p.mjs", "--in", "a")) == {"writes": "pass"}
    assert outside_the_registry(box) == before
    assert not (box.root / "node_modules/.cache").exists()


def test_two_replays_share_no_file(box):
    for target in ("one", "two"):
        record(box, {"own": "open('tmp.yaml', 'x').close(); assert os.path.getsize('tmp.yaml') == 0"}, target)
    assert [result["outcome"] for result in box.json("verify", "--update", "--json")] == ["verified", "verified"]


@pytest.mark.parametrize("links_tell", [True, False])
def test_all_of_a_large_project_can_be_read_and_none_of_it_harmed(box, mocker, links_tell):
    fill(box)
    before = snapshot(box.root)
    if not links_tell:
        mocker.patch("apiproof.proofs.left_out.LeftOut._notes_access", return_value=False)
    for test in (
        "path = open('where.txt').read(); open(path, 'a').write('!'); assert open(path).read() == 'mine!'",
        "assert os.path.exists(f'crowded/{2000 + 99}.txt') and os.path.getsize('large.bin') > 9e6",
        "assert subprocess.getoutput('find w* -type f | wc -l').strip() == '601'",
    ):
        proof = Proof(python_proof(IMPORTS, {"reads": test}), ".py", str(box.root))
        project = Project(str(box.root))
        assert [claim.result for claim in run_proof(proof, project, proof.environment(project)).claims] == ["pass"]
    assert snapshot(box.root) == before


def test_a_walk_is_noticed_when_files_take_up_all_the_room(box):
    box.add({**{f"{number}.txt": "" for number in range(400)}, "x/y/deep.csv": "", "z/deep.csv": ""})
    test = "assert subprocess.getoutput('find . -name *.csv').count('csv') == 2"
    assert claims(record(box, {"walks": test})) == {"walks": "pass"}


def test_a_false_claim_in_a_large_project_runs_once_on_a_small_copy(box):
    fill(box)
    count = f"open('{box.folder}/runs', 'a').write(os.getcwd() + chr(10))"
    box.add({f"{folder}/file": "" for folder in range(400)})
    tests = {
        "named": f"{count}; assert open('wide/9/7.txt').read() == open('crowded/7.txt').read()",
        "false": "assert subprocess.check_output(['python', '-c', 'import json; print(1)']) == b'2'",
    }
    assert claims(record(box, tests)) == {"named": "pass", "false": "fail"}
    assert len(box.read("../runs").splitlines()) == 1


def test_a_live_proof_never_runs_twice(box, monkeypatch):
    fill(box)
    monkeypatch.setenv("SHOP_TOKEN", "not-a-real-token")
    count = f"open('{box.folder}/runs', 'a').write('run' + chr(10))"
    test = f"{count}; assert open(open('where.txt').read()).read() == 'mine'"
    proof = Proof(python_proof(IMPORTS, {"reads": test}), ".py", str(box.root), env=("SHOP_TOKEN",))
    project = Project(str(box.root))
    assert [claim.result for claim in run_proof(proof, project, proof.environment(project)).claims] == ["pass"]
    assert box.read("../runs") == "run\n"


def daemon(box, options=""):
    start = f"subprocess.Popen(['/bin/sleep', '60'], start_new_session=True, {options})"
    return f"pathlib.Path('{box.folder}/pid').write_text(str({start}.pid))"


@pytest.mark.parametrize("options", ["", "env={}, cwd='/'"])
def test_a_child_in_a_new_session_ends_with_the_run(box, options):
    if options and not os.path.isdir("/proc/self"):
        pytest.skip("only Linux can tell a process that has no variables")
    record(box, {"a": f"{daemon(box, options)}; assert os.sep == '/'"})
    wait_for(lambda: not is_running(box.read("../pid")))


def test_the_next_run_clears_up_after_a_killed_one_and_only_then(box):
    box.add({"../p.py": python_proof(IMPORTS, {"a": f"{daemon(box)}; time.sleep(60)"}), "../pid": ""})
    box.add({"../tmp/apiproof-notes/mine": ""})
    running = subprocess.Popen([box.launcher, "record", "x", "--proof", "../p.py"], cwd=box.root, env=box.env)
    wait_for(lambda: box.read("../pid"))
    [scratch] = (box.folder / "tmp").glob("apiproof-r-*")
    onlooker = subprocess.Popen(["sleep", "60"], cwd=scratch)

    box.run("list")
    assert scratch.exists()
    assert strays.marked_according_to_ps(str(scratch)).count(int(box.read("../pid"))) == 1
    running.send_signal(signal.SIGKILL)
    running.wait()
    box.run("list")

    wait_for(lambda: not is_running(box.read("../pid")))
    assert os.listdir(box.env["TMPDIR"]) == ["apiproof-notes"]
    assert onlooker.poll() is None
    onlooker.kill()
    onlooker.wait()


def test_a_killed_write_is_cleared_up_and_a_live_one_is_not(box):
    killed, live = ".ll/.ll-config.json.0123abcd.tmp", ".ll/learning-tests/raw/.x.txt.0123abcd.tmp"
    box.add({killed: "", live: "", ".ll/mine.tmp": ""})
    with open(box.root / live) as file:
        files.hold(file.fileno(), file.name)
        assert json.loads(box.run("list").stdout) == []
    assert {path for path in snapshot(box.root) if path.endswith(".tmp")} == {live, ".ll/mine.tmp"}


def test_sweeping_never_takes_what_is_just_being_made(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def work(number):
        remove_abandoned_folders()
        with scratch_folder() as folder:
            files.write(f"{tmp_path}/shared", b"%d" % number)
            return os.path.isdir(folder)

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(100)))
