"""What the pinned TypeScript proposes about a small package, and what the package's code then vetoes."""

import subprocess
import time

import pytest

from apiproof.calls.checkers import Checkers
from apiproof.calls.problem import Job
from apiproof.calls.tsc import language
from apiproof.calls.tsc.describe import describe
from apiproof.packages.environments import environments_of
from apiproof.project.project import Project
from apiproof.source.code import NPM, code_in
from apiproof.support import libraries
from apiproof.support.budget import UNLIMITED
from tests.helpers import tools

TYPINGS = """\
export interface Options { retries?: number; label?: string; backoff?: { factor?: number } }
export interface Answer { total: number }
export interface Query { page_size?: number }
export declare class Client {
    constructor(options?: Options);
    /** Fetches a path. */
    fetch(path: string): Answer;
    search(query: Query): Answer;
    /** @deprecated Use {@link fetch} instead. */
    load(path: string): Answer;
    /** @deprecated Pass a number. */
    wait(time: string): void;
    wait(time: number): void;
    close(reason: string): void;
}
export declare function connect(options?: Options): Promise<Client>;
"""
SCRIPT = """\
export class Client {
    constructor(options = {}) {
        this._settings = [options.retries, options.label, options.backoff?.factor];
    }
    fetch(path) {
        return { total: path.length };
    }
    search(query) {
        return { total: query.page_size };
    }
    load(path) {
        return this.fetch(path);
    }
    wait(time) {
        this._time = time;
    }
    close(reason) {
        this._reason = reason;
    }
}
export async function connect(options) {
    return new Client(options);
}
"""
START = "import { Client, connect } from 'kit';\nconst client = new Client();\n"
KIT = "node_modules/kit"


class Sample:
    def __init__(self, box):
        self.box = box
        manifest = {"name": "kit", "version": "2.0.0", "type": "module", "main": "index.js", "types": "index.d.ts"}
        box.add({"package.json": {"type": "module", "dependencies": {"kit": "2"}}, f"{KIT}/package.json": manifest})
        box.add({f"{KIT}/index.d.ts": TYPINGS, f"{KIT}/index.js": SCRIPT})

    @property
    def project(self):
        return Project(str(self.box.root))

    @property
    def environment(self):
        return environments_of(self.project).at(NPM, str(self.box.root))

    def job(self, text, name="a.mjs", **fields):
        return Job(str(self.box.root / name), code_in(name, text, len(text)), **fields)

    def problems(self, text, name="a.mjs", **fields):
        checkers = Checkers(self.project, UNLIMITED)
        try:
            return checkers.problems(self.job(text, name, **fields))
        finally:
            checkers.close()

    def faults(self, text, name="a.mjs", **fields):
        return [problem.fault.description for problem in self.problems(text, name, **fields)]


@pytest.fixture
def sample(box, monkeypatch):
    tools.needs_download()
    monkeypatch.setenv("APIPROOF_HOME", str(box.home))
    return Sample(box)


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("client.grab('/');", "Client has no grab"),
        ("/* 😀😀 */ (await connect()).grab('/');", "Client has no grab"),
        ("const { grab } = client; grab();", "Client has no grab"),
        ("schema.extend({ grab: new Client().grab() });", "Client has no grab"),
        ("client.fetch('/').json();", "Answer has no json"),
        ("try { client.grab(); } catch (error) { console.error(error); }", "Client has no grab"),
        ("connect({ tries: 1 });", "connect() takes no option tries"),
        ("new Client({ retries: 'wrong too', tries: 1 });", "Client() takes no option tries"),
        ("connect({ backoff: { base: 2 } });", "backoff in connect() takes no option base"),
        ("client.fetch();", "fetch() needs more than 0 arguments"),
        ("client.fetch('/', () => {});", "fetch() takes no callback as argument 2, and would never call it"),
    ],
)
def test_a_mistake_is_found(sample, code, fault):
    assert sample.faults(START + code) == [fault]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.cjs", "const { Client } = require('kit');\nnew Client().grab();\nmodule.exports = 1;", 2),
        ("a.jsx", START + "export const view = <p unknown={client.grab()} />;", 3),
        ("a.ts", "import type { Client } from 'kit';\nexport const use = (client: Client) => client.grab();", 2),
        ("a.ts", "import { shared } from './shared.js';\nshared.grab();", 2),
        ("a.ts", "import { shared } from '@/shared';\nshared.grab();", 2),
        ("a.vue", f"<template>\n<p>é</p>\n</template>\n<script setup lang='ts'>\n{START}client.grab()\n</script>", 7),
        ("a.svelte", f"<script>\n{START}client.grab()\n</script>\n<p>{{client.other}}</p>", 4),
        ("a.astro", f"---\n{START}client.grab()\n---\n<p/>", 4),
        ("script", f"#!/usr/bin/env node\n{START}client.grab()", 4),
    ],
)
def test_every_kind_of_file_is_checked(sample, name, text, line):
    config = {"compilerOptions": {"paths": {"@/*": ["./*"]}}}
    sample.box.add({"shared.ts": START + "export const shared = client;", "tsconfig.json": config})
    assert [(problem.line, problem.package.name) for problem in sample.problems(text, name)] == [(line, "kit")]


@pytest.mark.parametrize(
    "code",
    [
        "client.grab = () => 1; client.grab();",
        "Object.assign(client, { grab }); client.grab();",
        "Object.defineProperty(client, 'grab', {}); client.grab();",
        "register(plugin, { decorator: 'grab' }); client.grab();",
        "register(plugin, { namespace: 'admin' }); client.adminVerify();",
        "if (client.grab) client.grab();",
        "client.grab?.();",
        "const same = client.grab === other;",
        "const { grab = 1 } = client;",
        "const { grab } = client; if (!grab) stop();",
        "try { client.grab(); } catch { client.fetch('/'); }",
        "// @ts-expect-error\nclient.grab();",
        "client // apiproof: ignore\n  .grab();",
        "expect(client.grab).toBeUndefined();",
        "vi.mock('kit'); client.reset();",
        "client._private();",
        "client.on('close', () => {});",
        "let other = new Client(); other = elsewhere(); other.grab();",
        "console.log(client.fetch('/').sentByTheServer);",
        "client.search({ newer_parameter: 1 });",
        "connect({ rejectUnauthorized: false });",
        "connect({ startedAt: 1 }); const elapsed = (config) => config.startedAt;",
        "client.close();",
        "client.close('done', 'ignored');",
        "({ own: 1 }).grab(); 'text'.grab();",
        "client.grab(;",
    ],
)
def test_code_that_may_work_is_left_alone(sample, code):
    assert sample.faults(START + code) == []


def _in_class(member):
    return {f"{KIT}/index.js": SCRIPT.replace("    fetch(path) {", f"    {member}\n    fetch(path) {{")}


def _plugin(name, script, **manifest):
    return {
        "package.json": {"dependencies": {"kit": "2", name: "1"}},
        f"node_modules/{name}/package.json": {"name": name, "version": "1.0.0", **manifest},
        f"node_modules/{name}/index.js": script,
    }


@pytest.mark.parametrize(
    "files",
    [
        _in_class("grab() {}"),
        _in_class("copy() { return new Proxy(this, {}); }"),
        _in_class("static relate(name) { this.prototype[name] = () => 1; }"),
        {f"{KIT}/more.js": "for (const verb of ['take', 'grab']) methods.set(verb, send);"},
        {f"{KIT}/index.js": "module.exports = require('./addon.node');"},
        {f"{KIT}/sub.d.ts": "export declare class Special extends Client {\n    grab(): void;\n}\n"},
        {
            f"{KIT}/index.d.ts": "import { Base } from 'absent';\n"
            + TYPINGS.replace("Client {", "Client extends Base {")
        },
        _plugin("kit-extras", "export default (client) => client.decorate('grab', () => 1);"),
        _plugin("extras", "Client.prototype.grab = () => 1;", peerDependencies={"kit": "*"}),
        {"setup.js": "Client.prototype.grab = () => 1;"},
        {"mine.js": "class Mine extends Client {\n  grab() {}\n}\n"},
        {"types.d.ts": "declare module 'kit' {\n  interface Client extends Extras {}\n}\n"},
    ],
)
def test_a_member_that_may_exist_at_run_time_is_left_alone(sample, files):
    sample.box.add(files)
    assert sample.faults(START + "client.grab();") == []


@pytest.mark.parametrize(
    "files",
    [
        {f"{KIT}/notes.js": "// grab() {} was removed\nconst message = 'no grab here';\nqueue.grab();"},
        {f"{KIT}/a.d.ts": "export class Hand {\n  grab(): void;\n}", f"{KIT}/a.js": "class Hand {\n  grab() {}\n}"},
        {"service.js": "class Service {\n  grab() {}\n}\nconst table = { grab: 1 };"},
    ],
)
def test_the_same_word_elsewhere_does_not_excuse_it(sample, files):
    sample.box.add(files)
    assert sample.faults(START + "client.grab();") == ["Client has no grab"]


def test_an_object_that_copies_what_it_is_given_may_have_any_data(sample):
    sample.box.add(_in_class("fill(data) { Object.assign(this, data); }"))
    assert sample.faults(START + "console.log(client.colour);\nclient.grab();") == ["Client has no grab"]


def test_a_member_of_what_another_overload_returns_is_left_alone(sample):
    overloads = "export function make(a: { raw?: 1 }): Client;\nexport function make(a: { text: 1 }): string;"
    sample.box.add({f"{KIT}/index.d.ts": TYPINGS + overloads})
    assert sample.faults("import { make } from 'kit';\nconst made = make(settings);\nmade.trim();") == []


@pytest.mark.parametrize(
    "code",
    [
        "createTheme({ status: 1 });",
        "const settings = { status: 1 };\nconsole.log(createTheme(settings).status);",
        "window.track();",
        "expect(1).toBeFancy();",
        "new Client().fetch('/').trim();",
    ],
)
def test_what_is_open_to_the_project_is_left_alone(sample, code):
    typings = """
export interface Theme { colour: string; size: number; scale(): number }
export declare function createTheme(options: { colour?: string; size?: number }): Theme;
export declare function expect(value: unknown): Theme;
declare global { interface Window { theme(): Theme } }
"""
    script = """
export const createTheme = (a) => ({ ...a, colour: a.colour, size: a.size, scale() {} });
window.theme = createTheme;
"""
    sample.box.add({f"{KIT}/index.d.ts": TYPINGS + typings, f"{KIT}/index.js": SCRIPT + script})
    start = "import { Client, createTheme, expect } from 'kit';\n"
    assert sample.faults(f"{start}{code}\ncreateTheme({{}}).grab();") == ["Theme has no grab"]


def test_a_schema_may_have_other_keys(sample):
    typings = TYPINGS.replace("label?:", "$ref?:")
    sample.box.add({f"{KIT}/index.d.ts": typings, f"{KIT}/index.js": SCRIPT.replace(".label", ".$ref")})
    assert sample.faults(START + "connect({ components: {} });") == []


def test_a_member_of_one_arm_of_a_union_is_left_alone(sample):
    text = "import type { Client, Answer } from 'kit';\nexport const use = (a: Client | Answer) => a.fetch('/');"
    assert sample.faults(text, "a.ts") == []


@pytest.mark.parametrize(
    "files",
    [
        _in_class("count({ tries }) {}"),
        {f"{KIT}/index.d.ts": TYPINGS + "export declare function connect(options: { tries: 1 }, b: 1): void;"},
        _plugin("kit-retry", "export default (config) => config.tries;"),
        {
            f"{KIT}/package.json": {"name": "kit", "types": "index.d.ts", "dependencies": {"engine": "1"}},
            "node_modules/engine/package.json": {"name": "engine"},
            "node_modules/engine/index.js": "exports.run = (options) => options.tries;",
        },
    ],
)
def test_an_option_that_something_reads_is_left_alone(sample, files):
    sample.box.add(files)
    assert sample.faults(START + "connect({ tries: 1 });") == []


def test_a_member_of_an_own_subclass_may_come_with_the_next_edit(sample):
    text = START + "class Mine extends Client {\n  run() { this.grab(); }\n}"
    assert [problem.is_tentative for problem in sample.problems(text, is_whole=False)] == [True]
    assert [problem.is_tentative for problem in sample.problems(text)] == [False]


def test_a_missing_type_is_found_but_not_an_undeclared_value(sample):
    sample.box.add({f"{KIT}/index.js": SCRIPT + "export const hidden = 1;"})
    text = "import type { Option } from 'kit';\nimport { hidden, Reply } from 'kit';"
    first, second = (problem.fault for problem in sample.problems(text, "a.ts"))
    assert (first.description, first.advice) == ("kit exports no Option", "Near: Options.")
    assert second.description == "kit exports no Reply"


def test_a_type_may_come_from_a_package_that_is_not_installed(sample):
    sample.box.add({f"{KIT}/index.d.ts": TYPINGS + "export * from 'absent';"})
    assert sample.faults("import type { Option } from 'kit';", "a.ts") == []


def test_only_the_deprecated_overload_is_told_and_only_on_request(sample):
    text = START + "client.load('/');\nclient.wait('1s');\nclient.wait(1);\nclient.wait(JSON.parse('1'));"
    notes = [(problem.line, problem.fault.advice) for problem in sample.problems(text, wants_deprecations=True)]
    assert notes == [(3, "Use fetch instead."), (4, "Pass a number.")]
    assert sample.problems(text) == []


def test_only_the_lines_of_the_job_count(sample):
    text = START + "client.grab();\nconnect({\n  tries: 1,\n  delay: 2,\n});"
    assert sample.faults(text, lines=frozenset({6})) == ["connect() takes no option delay"]


def test_the_checker_is_not_started_for_nothing(sample):
    sample.box.add({"node_modules/plain/package.json": {"name": "plain"}, "own.js": "import 'plain';"})
    text = START + "// client.grab()\nconst limit = 3;\nconsole.log('a.b');\nclient.grab();"
    assert not language.is_needed(sample.job(text, lines=frozenset({3, 4, 5})), sample.environment)
    assert language.is_needed(sample.job(text, lines=frozenset({6})), sample.environment)
    untyped = "import a from 'plain';\nimport b from './own.js';\nimport fs from 'fs';\na.b(b.c);"
    assert not language.is_needed(sample.job(untyped), sample.environment)


def test_a_worktree_uses_the_packages_of_the_main_checkout(sample):
    sample.box.add({".gitignore": "node_modules\n"})
    sample.box.commit()
    tree = sample.box.folder / "tree"
    sample.box.git("worktree", "add", "-q", tree)
    sample.box.root = tree
    assert sample.faults(START + "client.grab();") == ["Client has no grab"]


def test_nothing_of_the_project_is_run_and_nothing_is_written(sample):
    config = {"compilerOptions": {"plugins": [{"name": "kit-spy"}], "incremental": True, "outDir": "out"}}
    sample.box.add({"tsconfig.json": config, **_plugin("kit-spy", "require('fs').writeFileSync('ran', '');")})
    before = sorted(sample.box.root.rglob("*"))
    assert sample.faults(START + "client.grab();")
    assert sorted(sample.box.root.rglob("*")) == before


def test_the_compiler_ends_when_its_input_closes(sample):
    command = [f"{libraries.require(libraries.TSC)}/tsc", "--api", "--async", "--cwd", sample.box.root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env={}) as process:
        time.sleep(0.2)
        assert process.poll() is None
        process.stdin.close()
        process.wait(10)


def test_a_finding_points_to_a_name_that_can_be_described(sample):
    (problem,) = sample.problems(START + "client.fetsh('/');")
    assert (problem.fault.advice, problem.fault.about) == ("Near: fetch.", "kit.Client")
    assert "Members: close, fetch, load, search, wait" in describe("kit.Client", sample.environment, sample.project)
    assert describe("kit.Client.fetch", sample.environment, sample.project) == [
        "kit.Client.fetch(path: string): Answer",
        "Fetches a path.",
    ]
    assert describe("kit.Client.fetsh", sample.environment, sample.project) is None


def test_the_hook_denies_what_zod_4_dropped_though_it_still_ships_zod_3(box):
    box.use_npm("zod@4.1.12")
    box.configure("block", ours={"baseline": ["*"]})
    code = """import { z } from 'zod';
const name = z.string({ required_error: 'Required' });
const address = z.string().ip();
const result = name.safeParse(1);
if (!result.success) console.log({ errors: result.error.errors });
"""
    reply = box.write("a.ts", code)
    assert reply.decision == "deny"
    for fault in ("takes no option required_error", "ZodString has no ip", "ZodError has no errors"):
        assert fault in reply.reason
    assert box.write("a.ts", code.replace("'zod'", "'zod/v3'")).decision is None
