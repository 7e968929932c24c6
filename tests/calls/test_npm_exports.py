"""Exports of npm packages. Where plain Node would run the file, it is the judge."""

import subprocess

import pytest

from apiproof.calls.node.describe import describe
from apiproof.gate.calls import ProjectCalls
from apiproof.gate.judge import judge
from apiproof.packages.environments import environments_of
from apiproof.project.project import Project
from apiproof.source.change import change_between
from apiproof.support.budget import UNLIMITED

ESM = {"index.mjs": "export * from './a.mjs'\nexport * as z from './a.mjs'", "a.mjs": "export function load() {}"}
PLAIN = {"index.js": "exports.load = function () {}"}
DYNAMIC = {"index.js": "for (const name of ['lo' + 'ad']) exports[name] = () => {}\nexports.other = 1"}
ESBUILD = (
    "var p=(t,a)=>{for(var n in a)Object.defineProperty(t,n,{get:a[n],enumerable:!0})},"
    'c=m=>Object.assign(Object.defineProperty({},"__esModule",{value:!0}),m);'
    "var e={};p(e,{load:()=>l});module.exports=c(e);function l(){}"
)
UMD = "!function(g,f){'object'==typeof exports?f(exports):f(g.kit={})}(this,function(e){e.load=function(e){return e}});"
BABEL = (
    "var _a = require('./a.js');\n"
    "Object.keys(_a).forEach(function (key) { if (key === 'default') return; exports[key] = _a[key]; });"
)
STAR = (
    "var __exportStar = function (m, exports) { Object.assign(exports, m) };\n__exportStar(require('./a.js'), exports);"
)


@pytest.fixture(autouse=True)
def by_reading_alone(monkeypatch):
    monkeypatch.setattr(ProjectCalls, "_problems_by_checker", lambda *_, **__: [])
    monkeypatch.setattr(ProjectCalls, "start", lambda *_, **__: None)


def install(box, files, **manifest):
    box.add({f"node_modules/kit/{name}": text for name, text in files.items()})
    box.add({"node_modules/kit/package.json": {"version": "2.0.0", "main": next(iter(files)), **manifest}})
    box.add({"package.json": {"type": "module"}})


def faults(box, path, code):
    change = change_between(str(box.root / path), [], code, len(code))
    findings = judge(change, Project(str(box.root)), UNLIMITED).findings
    return [finding.message for finding in findings if finding.code == "no-such-name"]


def runs(box, path, code):
    box.add({path: code})
    return subprocess.run(["node", path], cwd=box.root, env=box.env, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    "files",
    [
        PLAIN,
        {"index.js": "function load() {}\nmodule.exports = { load }"},
        {"index.js": "module.exports = require('./a.js')", "a.js": PLAIN["index.js"]},
        {"index.js": BABEL, "a.js": PLAIN["index.js"]},
        {"index.js": STAR, "a.js": PLAIN["index.js"]},
        {"index.js": ESBUILD},
        {"index.js": UMD},
    ],
)
def test_shapes_of_commonjs(box, files):
    install(box, files)
    good = "const kit = require('kit')\nkit.load()"
    assert runs(box, "a.cjs", good)
    assert faults(box, "a.cjs", good) == []
    assert "Near: load" in faults(box, "a.cjs", "const kit = require('kit')\nkit.loads()")[0]


@pytest.mark.parametrize(
    ("files", "path", "code", "words"),
    [
        (ESM, "a.mjs", "import { loads } from 'kit'", "no export loads. Near: load"),
        (ESM, "a.mjs", "export { loads } from 'kit'", "no export loads"),
        (ESM, "a.mjs", "import kit from 'kit'", "no default export"),
        (ESM, "a.mjs", "import { z } from 'kit'\nz.gone()", "kit.z has no gone"),
        (ESM, "a.mjs", "const { gone } = await import('kit'); gone()", "no export gone"),
        (ESM, "a.mjs", "import * as kit from 'kit'\nkit()", "not a function"),
        (ESM, "a.cjs", "require('kit')()", "not a function"),
        (PLAIN, "a.mjs", "import Kit from 'kit'\nnew Kit()", "not a constructor"),
        (PLAIN, "a.cjs", "require('kit').gone.size", "no export gone"),
        (DYNAMIC, "a.mjs", "import { load } from 'kit'", "is CommonJS"),
        ({**PLAIN, "more/index.js": ""}, "a.mjs", "import 'kit/more'", "Import kit/more/index.js"),
    ],
)
def test_what_fails(box, files, path, code, words):
    install(box, files)
    assert not runs(box, path, code)
    [message] = faults(box, path, code)
    assert words in message


def test_a_name_taken_from_require_is_also_given_where_it_first_fails(box):
    install(box, PLAIN)
    box.add({"a.cjs": "const { load, gone, unused } = require('kit')\nload()\ngone()\ngone()\n"})
    rows = box.json("gate", "--json", "a.cjs", code=1)
    assert [row["line"] for row in rows if row["code"] == "no-such-name"] == [1, 3]


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (DYNAMIC, "kit.load()"),
        (PLAIN, "const value = kit.gone"),
        (PLAIN, "if (kit.gone) kit.gone()"),
        (PLAIN, "kit.gone = () => {}\nkit.gone()"),
        (PLAIN, "Object.assign(kit, { gone() {} })\nkit.gone()"),
        (PLAIN, "function f(kit) { kit.gone() }\nf({ gone() {} })"),
        (PLAIN, "// kit.gone()\nkit.hasOwnProperty('a')"),
        (PLAIN, "const { gone = () => {} } = require('kit')\ngone()"),
        ({"index.js": "exports.a = 1\nrequire('./b')", "b.js": "require('./index').late = () => {}"}, "kit.late()"),
        ({"index.js": "exports.use = function (f) { f(this) }"}, "kit.use(k => { k['a' + 'b'] = Date })\nkit.ab()"),
    ],
)
def test_what_works(box, files, code):
    install(box, files)
    code = f"const kit = require('kit')\n{code}"
    assert runs(box, "a.cjs", code)
    assert faults(box, "a.cjs", code) == []


def test_exports_are_binding(box):
    install(box, {**PLAIN, "a.js": "", "b/c.js": ""}, exports={".": "./index.js", "./b/*": None})
    assert len(faults(box, "a.mjs", "import 'kit/a.js'\nimport 'kit/b/c.js'")) == 2


def test_a_tool_may_forgive_what_node_does_not(box):
    install(box, {**DYNAMIC, "more/index.js": ""})
    box.add({"vite.config.js": ""})
    assert faults(box, "a.mjs", "import { load } from 'kit'\nimport 'kit/more'") == []


def test_a_tool_may_load_another_entry(box):
    install(box, {**ESM, "web.mjs": "export const draw = 1"}, browser="web.mjs")
    box.add({"vite.config.js": ""})
    [message] = faults(box, "a.mjs", "import { draw, gone } from 'kit'")
    assert "gone" in message


def test_a_name_may_be_a_type(box):
    install(box, {**ESM, "index.d.mts": "export interface Options {}"})
    box.add({"more.d.ts": "declare module 'kit' { interface Ours {} }"})
    [message] = faults(box, "a.ts", "import { Options, Ours, Gone } from 'kit'")
    assert "Gone" in message


def test_the_new_home_is_given(box):
    install(box, {**ESM, "b.mjs": "export const moved = 1"}, exports={".": "./index.mjs", "./b": "./b.mjs"})
    assert "Import it from kit/b." in faults(box, "a.mjs", "import { moved } from 'kit'")[0]


def test_a_real_removal_message(box):
    box.use_npm("js-yaml@4.1.0")
    assert "Use yaml.load instead" in faults(box, "a.cjs", "require('js-yaml').safeLoad('a')")[0]


def test_describe(box):
    install(box, ESM)
    environment = environments_of(Project(str(box.root))).at("npm", str(box.root))
    assert describe("kit", environment) == ["kit exports:", "  load, z"]
    assert describe("kit/load", environment) == ["kit.load exists."]
    assert describe("other", environment) is None
