"""Which releases `--since` tries. Only metadata is installed here; test_selection.py runs whole commands."""

import json

import pytest

from apiproof.impact.selection.choice import trials_for
from apiproof.project.project import Project
from apiproof.support.errors import Undecided
from tests.helpers import tools

PYPROJECT = '[project]\nname = "app"\ndependencies = ["kit"]\n'
TOML_LOCK = '[[package]]\nname = "kit"\nversion = "VERSION"\n'
PACKAGE_JSON = '{"dependencies": {"kit": "*"}}'
PYTHON_FORMATS = {
    "requirements.txt": "\ufeffKit[fast]==VERSION  # pinned\r\n",
    "requirements/base.txt": "kit==VERSION \\\n    --hash=sha256:00\n    # via app\n",
    "requirements-dev.lock": "kit==VERSION\n",
    "pyproject.toml": '[project]\nname = "app"\ndependencies = ["kit == VERSION"]\n',
    "setup.py": "setup(install_requires=['kit==VERSION; python_version > \"3\"'], version='VERSION')\n",
    "setup.cfg": "[options]\ninstall_requires =\n    kit==VERSION\n",
    "Pipfile": '[packages]\nkit = "==VERSION"\n',
    "Pipfile.lock": '{"default": {"kit": {"version": "==VERSION"}}}',
    "uv.lock": TOML_LOCK + 'source = { registry = "index" }\n',
    "poetry.lock": TOML_LOCK + '[package.source]\ntype = "legacy"\nurl = "index"\n',
    "pdm.lock": TOML_LOCK,
    "pylock.toml": TOML_LOCK.replace("package", "packages"),
}
NODE_FORMATS = {
    "package.json": '{"dependencies": {"kit": "VERSION"}}',
    "package-lock.json": '{"packages": {"node_modules/kit": {"version": "VERSION"}}}',
    "npm-shrinkwrap.json": '{"dependencies": {"kit": {"version": "VERSION"}}}',
    "pnpm-lock.yaml": "importers:\n  .:\n    dependencies:\n      kit:\n        version: VERSION(peer@1.0.0)\n",
    "yarn.lock": '"kit@npm:*":\n  version: VERSION\n',
}


def since(box, old, new, revision="HEAD"):
    box.add({".gitignore": ".venv\nnode_modules\n", **old})
    box.commit()
    box.add(new)
    return trials_for(Project(str(box.root)), since=revision)


def sides(trials):
    return [(trial.before, trial.specs) for trial in trials if trial.before or trial.specs]


def npm_installed(box, name, version, folder="."):
    box.add({f"{folder}/node_modules/{name}/package.json": {"name": name, "version": version}})


def versions_of(name, text):
    return {name: text.replace("VERSION", "1.0.0")}, {name: text.replace("VERSION", "2.0.0")}


@pytest.mark.parametrize("name", PYTHON_FORMATS)
@pytest.mark.parametrize(
    ("installed", "expected"), [("1.0.0", ((), ("kit==2.0.0",))), ("2.0.0", (("kit==1.0.0",), ()))]
)
def test_python_formats_with_either_version_installed(box, name, installed, expected):
    box.pretend_installed("kit", installed)
    box.add({"pyproject.toml": PYPROJECT})
    assert sides(since(box, *versions_of(name, PYTHON_FORMATS[name]))) == [expected]


@pytest.mark.parametrize("name", NODE_FORMATS)
@pytest.mark.parametrize("installed", ["1.0.0", "2.0.0"])
def test_node_formats_with_either_version_installed(box, name, installed):
    npm_installed(box, "kit", installed)
    box.add({"package.json": PACKAGE_JSON})
    expected = ((), ("kit@2.0.0",)) if installed == "1.0.0" else (("kit@1.0.0",), ())
    assert sides(since(box, *versions_of(name, NODE_FORMATS[name]))) == [expected]


def test_a_file_that_another_includes(box):
    box.pretend_installed("kit", "1.0.0")
    box.add({"requirements.txt": "-c pins/all.txt\nkit\n"})
    assert sides(since(box, *versions_of("pins/all.txt", "kit==VERSION\n"))) == [((), ("kit==2.0.0",))]


@pytest.mark.parametrize(
    ("installed", "before"), [("1.4", ()), ("2.1", ("kit>=1.2,==1.*",))], ids=["old installed", "new installed"]
)
def test_a_range_with_no_lock_file(box, installed, before):
    box.pretend_installed("kit", installed)
    old, new = ({"pyproject.toml": f'[tool.poetry.dependencies]\nkit = "{limit}"\n'} for limit in ("^1.2", "^2"))
    assert sides(since(box, old, new)) == [(before, ("kit>=2,==2.*",))]


@pytest.mark.parametrize(("limit", "expected"), [(">=0.9", []), (">=2", [((), ("kit>=2",))])])
def test_a_range_counts_only_if_the_lock_file_is_behind_it(box, limit, expected):
    box.pretend_installed("kit", "1.0.0")
    old = {"pyproject.toml": PYPROJECT, "uv.lock": TOML_LOCK.replace("VERSION", "1.0.0")}
    assert sides(since(box, old, {"pyproject.toml": PYPROJECT.replace('"kit"', f'"kit{limit}"')})) == expected


def test_only_the_pins_for_this_python_and_platform(box):
    box.pretend_installed("kit", "1.0.0")
    lock = TOML_LOCK + "resolution-markers = [\"python_full_version < '3.12'\"]\n"
    lock += TOML_LOCK.replace("VERSION", "1VERSION") + "resolution-markers = [\"python_full_version >= '3.12'\"]\n"
    lock += TOML_LOCK.replace("kit", "for-windows")
    assert sides(since(box, *versions_of("uv.lock", lock))) == [((), ("kit==2.0.0",))]


def test_each_service_meets_only_its_own_changes(box):
    for service in ("api", "worker"):
        box.pretend_installed("kit", "1.0.0", site=f"{service}/.venv/lib/python3.11/site-packages")
        box.add({f"{service}/requirements.txt": "kit==1.0.0\n"})

    [trial] = since(box, {}, {"api/requirements.txt": "kit==2.0.0\n"})

    assert trial.label == "kit 2.0.0 in api"
    assert trial.covers(f"{box.root}/api/src/app.py")
    assert not trial.covers(f"{box.root}/worker/app.py")


def test_a_direct_dependency_is_named_before_those_that_it_brings(box):
    for name in ("helper", "kit"):
        npm_installed(box, name, "1.0.0")
    box.add({"package.json": PACKAGE_JSON})
    lock = {"packages": {"node_modules/helper": {"version": "VERSION"}, "node_modules/kit": {"version": "VERSION"}}}

    [trial] = since(box, *versions_of("package-lock.json", json.dumps(lock)))

    assert trial.label == "kit 2.0.0, helper 2.0.0"


def test_a_manifest_in_a_side_folder_reaches_all_the_code_of_its_environment(box):
    box.pretend_installed("kit", "1.0.0")
    [trial] = since(box, *versions_of("deploy/requirements.txt", "kit==VERSION\n"))
    assert trial.covers(f"{box.root}/src/app.py")


def test_a_workspace_member_that_keeps_its_own_version(box):
    npm_installed(box, "kit", "1.0.0")
    npm_installed(box, "kit", "0.5.0", "old")
    box.add({"package.json": {"workspaces": ["new", "old"]}, "new/package.json": PACKAGE_JSON})
    box.add({"old/package.json": {"dependencies": {"kit": "0.5.0"}}})
    lock = {"packages": {"node_modules/kit": {"version": "VERSION"}, "old/node_modules/kit": {"version": "0.5.0"}}}

    [trial] = since(box, *versions_of("package-lock.json", json.dumps(lock)))

    assert trial.specs == ("kit@2.0.0",)
    assert trial.covers(f"{box.root}/new/index.js")
    assert not trial.covers(f"{box.root}/old/index.js")


@pytest.mark.parametrize("is_installed", [True, False])
def test_an_added_package_is_only_a_note(box, is_installed):
    box.pretend_installed("kit" if is_installed else "other", "1.0.0")
    [trial] = since(box, {"requirements.txt": ""}, {"requirements.txt": "kit==1.0.0\n"})
    assert sides([trial]) == []
    assert trial.notes == ("kit was added, so there is no older version to compare it with",)


def test_a_package_that_another_needs_is_not_removed(box):
    box.pretend_installed("kit", "1.0.0")
    box.pretend_installed("user", "1.0.0")
    box.add({".venv/lib/python3.11/site-packages/user-1.0.0.dist-info/METADATA": "Requires-Dist: kit\n"})
    [trial] = since(box, {"requirements.txt": "kit\nuser\n"}, {"requirements.txt": "user\n"})
    assert trial.removed == ()


def test_a_package_from_a_repository_is_not_taken_from_an_index(box):
    box.pretend_installed("kit", "1.0.0")
    [trial] = since(box, *versions_of("uv.lock", TOML_LOCK + 'source = { git = "somewhere" }\n'))
    assert trial.specs == ()
    assert "not a plain release" in trial.problem


def test_a_new_commit_of_a_repository_is_unknown(box):
    box.pretend_installed("kit", "1.0.0")
    [trial] = since(box, *versions_of("requirements.txt", "kit @ git+file:///kit@VERSION\n"))
    assert "not a plain release" in trial.problem


def test_no_change_of_a_version(box):
    box.pretend_installed("kit", "1.0.0")
    assert since(box, {"requirements.txt": "kit==1.0.0\n"}, {"requirements.txt": "# why\nKIT == 1.0.0\n"}) == []


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("package.json", '{"dependencies": {', "is not valid JSON"),
        ("uv.lock", "[[package", "is not valid TOML"),
        ("requirements.txt", "<<<<<<< HEAD\nkit==1\n=======\nkit==2\n>>>>>>> b\n", "has a merge conflict"),
    ],
)
def test_a_broken_file_is_no_removal(box, name, text, complaint):
    with pytest.raises(Undecided, match=f"{name} {complaint}"):
        since(box, {}, {name: text})


@pytest.mark.parametrize("revision", ["origin/mian", "--output=x", ""])
def test_a_bad_revision(box, revision):
    with pytest.raises(Undecided, match="is no commit here"):
        since(box, {}, {}, revision)


def test_a_shallow_clone(box):
    for branch in ("base", "work"):
        box.git("checkout", "-qb", branch)
        box.add({"requirements.txt": f"# {branch}\n"})
        box.commit()
    clone = box.folder / "clone"
    tools.sh("git", "clone", "-q", "--depth=1", "--no-single-branch", box.root.as_uri(), clone)
    with pytest.raises(Undecided, match="too shallow"):
        trials_for(Project(str(clone)), since="origin/base")


def test_a_lock_file_that_cannot_be_read_is_unknown(box):
    npm_installed(box, "kit", "1.0.0")
    [trial] = since(box, {"package.json": PACKAGE_JSON, "bun.lockb": "1"}, {"bun.lockb": "2"})
    assert trial.problem == "bun.lockb has changed, and apiproof cannot read it"


def test_a_range_in_a_pnpm_catalog(box):
    npm_installed(box, "kit", "1.0.0")
    box.add({"package.json": {"dependencies": {"kit": "catalog:"}}})
    trials = since(box, *versions_of("pnpm-workspace.yaml", "catalog:\n  kit: ^VERSION\n"))
    assert sides(trials) == [((), ("kit@^2.0.0",))]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(box, encoding):
    box.pretend_installed("kit", "2.0.0")
    npm_installed(box, "kit", "2.0.0")
    box.add({"package.json": PACKAGE_JSON})
    texts = {"requirements.txt": "kit==VERSION\n", "pnpm-lock.yaml": NODE_FORMATS["pnpm-lock.yaml"]}
    old, new = (
        {name: text.replace("VERSION", version).replace("\n", "\r\n").encode(encoding) for name, text in texts.items()}
        for version in ("1.0.0", "2.0.0")
    )
    assert sides(since(box, old, new)) == [(("kit==1.0.0",), ()), (("kit@1.0.0",), ())]


def test_a_uv_workspace_is_one_trial(box):
    box.pretend_installed("kit", "1.0.0")
    box.add({"pyproject.toml": '[tool.uv]\nworkspace = { members = ["libs/*"] }\n', "libs/a/pyproject.toml": PYPROJECT})
    [trial] = since(box, *versions_of("uv.lock", TOML_LOCK))
    assert trial.specs == ("kit==2.0.0",)
    assert trial.covers(f"{box.root}/libs/a/a.py")


def test_a_project_below_the_lock_file_of_its_checkout(box):
    npm_installed(box, "kit", "1.0.0")
    box.add({"package.json": {"workspaces": ["web"]}, "web/package.json": PACKAGE_JSON})
    since(box, *versions_of("package-lock.json", NODE_FORMATS["package-lock.json"]))
    assert sides(trials_for(Project(f"{box.root}/web"), since="HEAD")) == [((), ("kit@2.0.0",))]
