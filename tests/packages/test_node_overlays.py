"""Where a Node overlay's packages come from, whose scripts it runs, and how near it is to a real upgrade."""

import json
import os
import shlex

import pytest

from apiproof.packages.package import FIRST_PARTY
from apiproof.source.imports import Import
from apiproof.support.errors import Undecided
from tests.helpers import tools
from tests.helpers.index import SECRET
from tests.helpers.proofs import snapshot

PROGRAMS = {
    "pnpm": ("pnpm@10.34.10", "pnpm"),
    "yarn 1": ("yarn@1.22.22", "yarn"),
    "yarn 4": ("@yarnpkg/cli-dist@4.19.0", "yarn"),
}
YARN_4 = "nodeLinker: node-modules\nunsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\n"


def install(box, tool):
    if tool == "npm":
        command = ["npm", "install", "--no-audit", "--no-update-notifier"]
    else:
        spec, program = PROGRAMS[tool]
        command = [tools.node_modules(spec) / ".bin" / program, "install"]
    if tool == "yarn 1":
        command.append("--disable-self-update-check")
    tools.sh(*command, cwd=box.root, env={**box.env, "TOKEN": SECRET, "npm_config_update_notifier": "false"})


def evaluate(overlay, expression):
    return json.loads(tools.sh("node", "-p", f"JSON.stringify({expression})", cwd=overlay.environment.overlay))


def release(index, name, version, code="", **fields):
    index.tarball(name, version, code or f"module.exports = '{version}'", **fields)


def scope_settings(tool, index, public):
    login = f"//{index.address}/:_authToken=${{TOKEN}}\n"
    if tool == "yarn 1":
        return {".yarnrc": f'"@ours:registry" "{index.url}"\n', ".npmrc": login}
    if tool == "yarn 4":
        scope = f"{{ours: {{npmRegistryServer: '{index.url}', npmAuthToken: '${{TOKEN}}'}}}}"
        return {".yarnrc.yml": f"{YARN_4}npmRegistryServer: {public.url}\nnpmScopes: {scope}\n"}
    if tool == "pnpm":  # it takes a token from a variable only in the user's own file
        return {".npmrc": f"@ours:registry={index.url}\n", "../user/.npmrc": f"registry={public.url}\n{login}"}
    return {".npmrc": f"@ours:registry={index.url}\n{login}"}


@pytest.mark.parametrize("tool", ["npm", *PROGRAMS])
def test_a_workspace_gets_a_scope_from_its_own_registry(box, index, public, overlay_of, monkeypatch, tool):
    index.private = True
    monkeypatch.setenv("TOKEN", SECRET)
    release(index, "@ours/kit", "1.0.0")
    release(public, "@ours/kit", "2.0.0", "module.exports = 'namesake'")
    release(public, "helper", "1.0.0")
    link = "workspace:*" if tool in ("pnpm", "yarn 4") else "1.0.0"
    box.add(
        {
            "package.json": {"private": True, "workspaces": ["app", "lib"]},
            "app/package.json": {"name": "app", "version": "1.0.0", "dependencies": {"lib": link, "@ours/kit": "^1"}},
            "lib/package.json": {"name": "lib", "version": "1.0.0", "dependencies": {"@ours/kit": "^1"}},
            "lib/index.js": "module.exports = require('@ours/kit')",
            **scope_settings(tool, index, public),
        }
    )
    if tool == "pnpm":
        box.add({"pnpm-workspace.yaml": "packages: [app, lib]\n"})
    install(box, tool)
    release(index, "@ours/kit", "2.0.0", dependencies={"helper": "1"})

    overlay = overlay_of("npm", "@ours/kit@2", folder="app")

    assert overlay.versions == {"@ours/kit": "2.0.0", "helper": "1.0.0"}
    assert evaluate(overlay, "[require('@ours/kit'), require('lib')]") == ["2.0.0", "2.0.0"]
    assert "/@ours/kit" not in public.asked
    assert overlay.environment.origins(Import("lib", 1), f"{box.root}/app/a.js")[0].kind == FIRST_PARTY
    assert {conflict.file for conflict in overlay.conflicts} == {"app/package.json", "lib/package.json"}
    with pytest.raises(Undecided, match="lib is a package of this project"):
        overlay_of("npm", "lib@2", folder="app")


@pytest.mark.parametrize(
    ("tool", "files", "fields", "expected"),
    [
        ("npm", {}, {}, ["kit", "native"]),
        ("npm", {".npmrc": "ignore-scripts=true"}, {}, []),
        ("pnpm", {"pnpm-workspace.yaml": "onlyBuiltDependencies: [native]"}, {}, ["native"]),
        ("pnpm", {}, {}, []),
        ("yarn 1", {".yarnrc": "--install.ignore-scripts true\n"}, {}, []),
        ("yarn 4", {}, {"dependenciesMeta": {"native": {"built": True}}}, ["native"]),
    ],
)
def test_only_the_scripts_that_the_tool_runs_are_run(box, public, overlay_of, tool, files, fields, expected):
    markers = box.folder / "ran"
    markers.mkdir()

    def publish(version):
        for name, dependencies in {"native": {}, "kit": {"native": version}}.items():
            script = f"touch {shlex.quote(str(markers / name))}-{version}"
            release(public, name, version, scripts={"postinstall": script}, dependencies=dependencies)

    publish("1.0.0")
    box.add({"package.json": {"dependencies": {"kit": "1"}, **fields}, **files})
    if tool == "yarn 4":
        box.add({".yarnrc.yml": f"{YARN_4}npmRegistryServer: {public.url}\nenableScripts: false\n"})
    install(box, tool)
    publish("2.0.0")

    overlay_of("npm", "kit@2")

    assert sorted(os.listdir(markers)) == [f"{name}-{major}.0.0" for name in expected for major in (1, 2)]


def test_an_overlay_is_what_an_upgrade_would_leave(box, public, overlay_of):
    for name in ("kept", "moved", "pinned", "dropped"):
        release(public, name, "1.0.0")
    old_needs = dict.fromkeys(["kept", "moved", "pinned", "dropped"], "^1")
    release(public, "kit", "1.0.0", dependencies=old_needs, files={"old.js": ""})
    through = "module.exports = require('kit')"
    release(public, "plugin", "1.0.0", through, peerDependencies={"kit": "^1"})
    release(public, "loose", "1.0.0", through, dependencies={"kit": ">=1"})
    release(public, "strict", "1.0.0", through, dependencies={"kit": "^1"})
    direct = ["kit", "plugin", "loose", "strict", "pinned", "moved"]
    box.add({"package.json": {"dependencies": dict.fromkeys(direct, "^1")}})
    install(box, "npm")
    for name, version in {"kept": "1.1.0", "moved": "1.1.0", "pinned": "2.0.0", "peer": "1.0.0"}.items():
        release(public, name, version)
    new_needs = {"kept": "^1", "moved": "^1.1", "pinned": "^2"}
    code = "module.exports = ['kept', 'moved', 'pinned', 'peer'].map(require).join()"
    release(public, "kit", "2.0.0", code, dependencies=new_needs, peerDependencies={"peer": "1"})
    before = snapshot(box.root)

    overlay = overlay_of("npm", "kit@2")

    new = "1.0.0,1.1.0,2.0.0,1.0.0"
    assert evaluate(overlay, f"{direct}.map(require)") == [new, new, new, "1.0.0", "1.0.0", "1.1.0"]
    assert overlay.versions == {"kit": "2.0.0", "moved": "1.1.0", "peer": "1.0.0"}
    assert not any(os.path.exists(f"{modules}/kit/old.js") for modules in overlay.environment.module_folders)
    assert [conflict.dependent or conflict.file for conflict in overlay.conflicts] == ["package.json", "plugin"]
    assert snapshot(box.root) == before


def test_what_only_the_old_release_needed_is_gone_and_an_alias_stays_one(box, public, overlay_of):
    release(public, "dropped", "1.0.0")
    release(public, "kit", "2.0.0", dependencies={"dropped": "1"})
    release(public, "kit", "1.0.0")
    release(public, "alias", "1.0.0", "module.exports = 'namesake'")
    box.add({"package.json": {"dependencies": {"alias": "npm:kit@2"}}})
    install(box, "npm")

    overlay = overlay_of("npm", "alias@1")

    assert evaluate(overlay, "require('alias')") == "1.0.0"
    assert not overlay.environment.package("dropped").installed


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"package.json": {"dependencies": {"kit": "someone/kit#main"}}}, "from a folder, a repository or a URL"),
        ({".yarnrc.yml": "npmRegistryServer: ${UNSET_REGISTRY}"}, "needs the variable UNSET_REGISTRY"),
        ({"pnpm-workspace.yaml": "registry: ["}, "pnpm-workspace.yaml is not valid YAML"),
        ({"pnpm-lock.yaml": "", ".npmrc": "registry=${MIRROR}"}, "pnpm does not fill in the variable"),
        ({".pnp.cjs": ""}, "Plug'n'Play"),
    ],
)
def test_a_refusal_says_why_and_asks_no_registry(box, public, overlay_of, files, cause):
    release(public, "kit", "2.0.0")
    box.add({"package.json": {}, **files})

    with pytest.raises(Undecided, match=cause):
        overlay_of("npm", "kit@2")

    assert public.asked == []
