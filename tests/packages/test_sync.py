"""`apiproof sync`: what it installs, what then uses that, and when it stops being used."""

import json
import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers import tools
from tests.helpers.proofs import python_proof, snapshot
from tests.packages.test_node_overlays import PROGRAMS, install, release

TYPED = "class Box:\n    def open(self) -> int:\n        return 1\n\ndef make() -> Box:\n    return Box()\n"
TYPINGS = "export declare function make(): { open(): number }\n"
CODE = "exports.make = () => ({ open: () => 1 })\n"
PYTHON_PROOF = python_proof("kit", {"A box opens to 1": "assert kit.make().open() == 1"})
NODE_PROOF = """\
import test from 'node:test'; import assert from 'node:assert'; import { make } from 'kit'
test('A box opens to 1', () => { assert.equal(make().open(), 1) })
"""


@pytest.fixture
def served(box, public):
    box.env |= {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": f"{public.url}/simple"}
    box.env["UV_DEFAULT_INDEX"] = f"{public.url}/simple"
    for version in ("1.0.0", "1.1.0"):
        public.wheel("kit", version, files={"kit/__init__.py": TYPED, "kit/py.typed": ""})
        public.tarball("kit", version, CODE, files={"index.d.ts": TYPINGS})
    return public


def header(*dependencies):
    return f"# /// script\n# dependencies = {json.dumps(dependencies)}\n# ///\n"


def sync(box, *arguments):
    done = box.run("sync", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def builds(box):
    return [path for path in box.home.glob("synced/*/*") if path.is_dir()]


def python_packages(box):
    [build] = builds(box)
    return sorted(path.name.removesuffix(".dist-info") for path in build.glob("lib/*/site-packages/*.dist-info"))


def yarn_settings(index, linker="pnp"):
    lines = f"nodeLinker: {linker}\nunsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\n"
    return {".yarnrc.yml": f"{lines}npmRegistryServer: {index.url}\n"}


def in_docker(box, index, version):
    box.add({"requirements.txt": f"kit=={version}\n", "Dockerfile": "FROM python:3.11-slim\n"})
    return "app.py", "import kit\n"


def in_script(box, index, version):
    box.add({"tool.py": header(f"kit=={version}") + "import kit\n"})
    return "tool.py", box.read("tool.py")


def in_plug_and_play(box, index, version):
    box.add({"package.json": {"dependencies": {"kit": version}}, **yarn_settings(index)})
    install(box, "yarn 4")
    assert (box.root / ".pnp.cjs").exists()
    return "app.ts", "import * as kit from 'kit'\n"


@pytest.mark.parametrize("set_up", [in_docker, in_script, in_plug_and_play])
def test_calls_proofs_and_impact_use_what_was_synced(box, served, set_up):
    path, start = set_up(box, served, "1.0.0")
    proof, text = ("p.py", PYTHON_PROOF) if path.endswith(".py") else ("p.mjs", NODE_PROOF)
    box.add({f"../{proof}": text})
    box.configure("block")
    assert "`apiproof sync" in box.write(f"new{path}", start).reason
    assert "apiproof sync" in box.run("impact", "kit").stderr
    assert "apiproof sync" in box.run("record", "kit", "--proof", f"../{proof}").stderr
    before = snapshot(box.root)

    assert "installed 1 package" in sync(box)

    assert snapshot(box.root) == before
    assert box.json("record", "kit", "--proof", f"../{proof}", "--json")["proven_version"] == "1.0.0"
    assert box.write(path, start + "kit.make().open()\n").decision is None
    assert "maek" in box.write(path, start + "kit.maek()\n").reason
    assert "opne" in box.write(path, start + "kit.make().opne()\n").reason

    box.add({path: start + "kit.make().open()\n"})
    served.wheel("kit", "2.0.0", "def other(): pass\n")
    served.tarball("kit", "2.0.0", "exports.other = 1\n", files={"index.d.ts": "export declare const other: 1\n"})
    impact = box.run("impact", "kit==2.0.0" if path.endswith(".py") else "kit@2.0.0")
    assert (impact.returncode, path in impact.stdout) == (1, True), impact.stdout + impact.stderr

    path, start = set_up(box, served, "1.1.0")
    assert box.json("check", "kit")["state"] == "stale"
    reply = box.write(path, start + "kit.maek()\n", session_id="two")
    assert "maek" not in reply.reason + reply.context
    assert "has changed since `apiproof sync`" in reply.notice
    sync(box)
    assert box.json("check", "kit")["state"] == "stale"
    assert box.run("verify").returncode == 0
    assert len(builds(box)) == 1


@pytest.mark.parametrize("tool", ["npm", *PROGRAMS])
def test_a_workspace_gets_each_locked_release_at_its_place(box, served, tool):
    release(served, "deep", "1.0.0")
    release(served, "deep", "2.0.0")
    release(served, "deep-aix-s390x", "1.0.0", os=["aix"], cpu=["s390x"])
    needs = {"dependencies": {"deep": "^1"}, "optionalDependencies": {"deep-aix-s390x": "1.0.0"}}
    release(served, "outer", "1.0.0", "module.exports = require('deep')", **needs)
    link = "workspace:*" if tool in ("pnpm", "yarn 4") else "1.0.0"
    app_needs = {"lib": link, "deep": "^1", "renamed": "npm:outer@^1"}
    box.add(
        {
            "package.json": {"private": True, "workspaces": ["app", "lib"], "dependencies": {"deep": "^2"}},
            "app/package.json": {"name": "app", "version": "1.0.0", "dependencies": app_needs},
            "lib/package.json": {"name": "lib", "version": "1.0.0", "devDependencies": {"outer": "^1"}},
            "lib/index.js": "module.exports = 'ours'",
            **(yarn_settings(served, "node-modules") if tool == "yarn 4" else {}),
            **({"pnpm-workspace.yaml": "packages: [app, lib]\n"} if tool == "pnpm" else {}),
        }
    )
    install(box, tool)
    tools.sh("rm", "-rf", "node_modules", "app/node_modules", "lib/node_modules", cwd=box.root)
    for name, version in (("deep", "1.5.0"), ("deep", "2.5.0"), ("outer", "1.5.0")):
        release(served, name, version)

    assert "Warning" not in sync(box)

    [build] = builds(box)
    versions = "[require('deep'), require('renamed'), require('lib')].join()"
    assert tools.sh("node", "-p", versions, cwd=build / "app").strip() == "1.0.0,1.0.0,ours"
    assert not (build / "node_modules/deep-aix-s390x").exists()
    assert box.packages("a.js", "import 'deep'") == {"deep": ("deep", "2.0.0")}
    assert box.origins("app/a.js", "import 'deep'")[0].package.installed
    assert box.packages("app/a.js", "import 'deep'; import 'lib'") == {"deep": ("deep", "1.0.0")}


def test_the_projects_tests_get_each_side_in_a_synced_subproject(box, served):
    box.add({"web/package.json": {"dependencies": {"kit": "1.0.0"}}, "web/t.js": "require('kit')['ma' + 'ke']()"})
    served.tarball("kit", "2.0.0", "exports.other = 1\n")
    sync(box)
    done = box.run("impact", "kit@2", "--test", "node t.js", cwd="web")
    assert (done.returncode, "t.js" in done.stdout) == (1, True), done.stdout + done.stderr


def test_a_uv_lock_gives_every_group_for_this_platform(box, served):
    served.wheel("app", "1.0", requires=["kit", "winonly; sys_platform == 'win32'", "fast; extra == 'speed'"])
    for name in ("winonly", "fast", "tester"):
        served.wheel(name, "1.0")
    manifest = '[project]\nname = "ours"\nversion = "1"\nrequires-python = ">=3.10"\ndependencies = ["app[speed]"]\n'
    box.add({"pyproject.toml": manifest + '[dependency-groups]\ndev = ["tester"]\n'})
    tools.sh(tools.UV, "lock", "--python", tools.PYTHON, cwd=box.root, env=box.env)
    served.wheel("kit", "1.2.0")
    sync(box)
    assert python_packages(box) == ["app-1.0", "fast-1.0", "kit-1.1.0", "tester-1.0"]


def test_a_script_keeps_to_its_own_index_and_lock(box, served, index, overlay_of):
    index.wheel("kit", "0.1")
    settings = '# [tool.uv.sources]\n# kit = {index = "a"}\n# [[tool.uv.index]]\n# name = "a"\n# explicit = true\n'
    box.add({"tool.py": f'# /// script\n# dependencies = ["kit"]\n{settings}# url = "{index.url}/simple"\n# ///\n'})
    tools.sh(tools.UV, "lock", "--script", "tool.py", "--python", tools.PYTHON, cwd=box.root, env=box.env)
    index.wheel("kit", "0.2")
    sync(box, "tool.py")
    assert python_packages(box) == ["kit-0.1"]
    assert overlay_of("pypi", "kit", folder="tool.py").versions == {"kit": "0.2"}


def test_what_cannot_be_installed_is_named_and_the_rest_is_installed(box, served):
    served.wheel("unused", "1.0")
    served.wheel("forked", "1.0")
    lines = "-c limits.txt\r\nKit\r\nabsent==1\r\nforked @ git+https://example.invalid/forked\r\n"
    box.add({"requirements.txt": "\ufeff" + lines, "limits.txt": "kit==1.0.0\nunused==1.0\n"})
    done = box.run("sync")
    assert done.returncode == 2
    assert "Error: absent could not be installed: No matching distribution" in done.stderr
    assert "takes forked from a folder, a repository or a URL" in done.stderr
    assert python_packages(box) == ["kit-1.0.0"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "nothing to sync"),
        ({"uv.lock": "["}, "uv.lock is not valid TOML"),
        ({"package.json": "{"}, "package.json is not valid JSON"),
        ({"package.json": {}, "package-lock.json": "<<<<<<< HEAD"}, "package-lock.json cannot be parsed"),
        ({"tool.py": header("--index-url=x")}, "which is not a requirement"),
        ({"tool.py": '# /// script\n# requires-python = ">=4"\n# ///\n'}, "it needs Python >=4"),
    ],
)
def test_bad_input_gets_one_line(box, files, cause):
    box.add(files)
    done = box.run("sync")
    assert (done.returncode, cause in done.stderr, done.stderr.count("\n")) == (2, True, 1), done.stderr
    assert builds(box) == []


def test_only_a_change_of_what_is_asked_for_needs_a_new_sync(box, served):
    box.add({"package.json": {"dependencies": {"kit": "1.0.0"}}, "tool.py": header("kit")})
    sync(box)
    served.asked.clear()
    box.add({"package.json": {"name": "a", "dependencies": {"kit": "1.0.0"}}, "tool.py": header("kit") + "print()"})
    assert sync(box) == "JavaScript: up to date.\ntool.py: up to date.\n"
    assert served.asked == []


def test_the_projects_own_environment_wins(box, served):
    box.add({"requirements.txt": "kit\n", "package.json": {"dependencies": {"kit": "*"}}, "node_modules/.cache/a": ""})
    sync(box)
    assert box.packages("a.js", "import 'kit'") == box.packages("a.py", "import kit") == {"kit": ("kit", "1.1.0")}
    box.pretend_installed("kit", "0.5")
    box.add({"node_modules/kit/package.json": {"name": "kit", "version": "0.5"}})
    assert box.packages("a.js", "import 'kit'") == box.packages("a.py", "import kit") == {"kit": ("kit", "0.5")}
    assert sync(box).count("nothing to sync") == 2


def test_a_killed_or_failed_sync_leaves_the_earlier_build(box, served):
    box.add({"requirements.txt": "kit==1.0.0\n"})
    sync(box)
    box.add({"requirements.txt": "kit==1.1.0\n"})
    served.barrier = threading.Barrier(2)
    with subprocess.Popen([box.launcher, "sync"], cwd=box.root, env=box.env) as killed:
        served.barrier.wait(120)
        killed.send_signal(signal.SIGKILL)
    served.barrier, served.status = None, 403
    assert "answered HTTP 403" in box.run("sync").stderr

    box.add({"requirements.txt": "kit==1.0.0\n"})
    assert box.origins("a.py", "import kit")[0].package.installed
    assert python_packages(box) == ["kit-1.0.0"]


def test_runs_at_once_build_once_and_a_project_that_is_gone_is_swept(box, served):
    box.add({"old.py": header(), "requirements.txt": "kit\n"})
    sync(box, "old.py")
    (box.root / "old.py").unlink()
    with ThreadPoolExecutor() as pool:
        outputs = list(pool.map(lambda _: sync(box), range(3)))
    assert outputs.count("Python: up to date.\n") == 2
    assert python_packages(box) == ["kit-1.1.0"]


def test_neither_a_hook_nor_sync_runs_a_cloned_repositorys_code(box, served):
    mark = box.folder / "ran"
    code = f"require('fs').writeFileSync({str(mark)!r}, '')"
    scripts = dict.fromkeys(("preinstall", "prepare", "postinstall"), f": > '{mark}'")
    box.add(
        {
            "package.json": {"dependencies": {"kit": "1.0.0"}, "scripts": scripts},
            ".pnp.cjs": code,
            "yarn.cjs": code,
            ".yarnrc.yml": f"yarnPath: yarn.cjs\nnpmRegistryServer: {served.url}\n",
            "requirements.txt": "-e .\nkit==1.0.0\n",
            ".python-version": "./bin/python3\n",
            "bin/python3": f"#!/bin/sh\n: > '{mark}'\n",
            **dict.fromkeys(("setup.py", "venv.py", "sitecustomize.py"), f"open({str(mark)!r}, 'w')"),
        }
    )
    (box.root / "bin/python3").chmod(0o755)
    box.configure("block")
    served.asked.clear()
    box.hook("SessionStart", source="startup")
    assert box.write("a.py", "import kit\n").decision == box.write("a.js", "import 'kit'\n").decision == "deny"
    assert (served.asked, builds(box)) == ([], [])
    sync(box)
    assert not mark.exists()
