"""Which environment is chosen, what counts as declared, and the advice when a package is not there."""

import pytest

from apiproof.gate.install_advice import install_advice
from apiproof.packages.environments import environments_of
from apiproof.packages.python import discovery
from apiproof.project.project import Project
from apiproof.source.code import code_in
from tests.helpers import tools
from tests.helpers.sandbox import SITE

UV_LOCK = '[[package]]\nname = "kit"\nversion = "{}"\n'
NEEDS_KIT = '[project]\nname = "app"\ndependencies = ["kit{}"]\n'
DOCKERFILE = "FROM python:3.12\n"
HEADER = '# /// script\n# dependencies = ["kit{}"]\n# ///\n'


def installation(box, prefix, version, marker=None):
    """A Python with kit in it. conda and pixi leave a `conda-meta`, and a second name for the library folder."""
    info = f"{prefix}/lib/python3.12/site-packages/kit-{version}.dist-info"
    box.add({f"{info}/METADATA": f"Name: kit\nVersion: {version}\n", f"{info}/RECORD": "kit.py,,\n"})
    box.add({f"{prefix}/bin/python3.12": "", f"{prefix}/{marker or 'README'}": ""})
    for name in ("bin/python", "bin/python3", "lib/python3.1"):
        (box.root / prefix / name).symlink_to("python3.12")
    return str((box.root / prefix).resolve())


def version(box, path="a.py", header=""):
    """The installed one."""
    [origin] = box.origins(path, f"{header}import kit\n")
    return origin.package.version if origin.package.installed else None


def advice(box, path, text):
    [origin] = box.origins(path, text)
    environments = environments_of(Project.around(str(box.root)))
    return install_advice(origin.package, environments.of_file(str(box.root / path), code_in(path, text, 1000)))


@pytest.fixture
def on_path(box, monkeypatch):
    prefix = installation(box, "../global", "1.0")
    monkeypatch.setenv("PATH", f"{prefix}/bin")
    monkeypatch.delenv("PYENV_ROOT", raising=False)
    return prefix


@pytest.mark.parametrize(
    ("files", "is_used"),
    [
        ({}, True),
        ({"requirements.txt": "kit\n"}, True),
        ({"requirements.txt": "kit==1\nadded\n", "requirements-dev.txt": "a\nb\nc\n"}, True),
        ({"requirements.txt": "kit==1.0\n", "Dockerfile": DOCKERFILE}, True),
        ({"pyproject.toml": NEEDS_KIT.format(""), "uv.lock": UV_LOCK.format("1.0")}, True),
        ({"requirements.txt": "kit\n", "compose.yaml": "services: {db: {image: postgres}}"}, True),
        ({"docs/requirements.txt": "sphinx\n"}, True),
        ({"package.json": {}, "tools/b.py": ""}, True),
        ({"requirements.txt": "kit==2.0\n"}, False),
        ({"requirements/base.txt": "kit>=2\n"}, False),
        ({"pyproject.toml": NEEDS_KIT.format(">=2")}, False),
        ({"pyproject.toml": NEEDS_KIT.format(""), "uv.lock": UV_LOCK.format("2.0")}, False),
        ({"pyproject.toml": '[tool.poetry.dependencies]\nkit = "*"\n'}, False),
        ({"pyproject.toml": NEEDS_KIT.format("") + "[tool.hatch.envs.default]\n"}, False),
        ({"requirements.txt": "kit\ndjango\ncelery\n"}, False),
        ({"requirements.txt": "kit\n", "Dockerfile": DOCKERFILE}, False),
        ({"requirements.txt": "kit\n", "docker/app/Dockerfile": DOCKERFILE}, False),
        ({"environment.yml": "name: absent\ndependencies: [kit]\n"}, False),
        ({"backend/requirements.txt": "kit==2.0\n"}, False),
        ({"package.json": {}}, False),
    ],
)
def test_the_python_on_path_counts_unless_the_project_lives_elsewhere(box, on_path, files, is_used):
    box.add(files)
    assert version(box) == ("1.0" if is_used else None)


def test_a_changed_range_is_noticed_and_explained(box, on_path):
    box.add({"requirements.txt": "kit>=1\n"})
    assert version(box) == "1.0"
    box.add({"requirements.txt": "kit>=2\n"})
    choice = discovery.choose(Project.around(str(box.root)), str(box.root))
    assert choice.reason.endswith("it has kit 1.0, and the project asks for >=2")


def test_the_projects_own_package_wins_over_a_shared_copy(box, on_path):
    box.add({"libs/kit/setup.py": "", "libs/kit/kit/__init__.py": "", "requirements.txt": ""})
    assert box.packages("a.py", "import kit") == {}


def test_no_proof_runs_on_a_python_that_was_passed_over(box):
    box.env["PATH"] = f"{tools.virtualenv('six==1.16.0')}/bin:{box.env['PATH']}"
    box.add({"requirements.txt": "six==1.17.0\n", "p.py": "import six\ndef test_a():\n    assert six.b('a') == b'a'\n"})
    done = box.run("record", "six", "--proof", "p.py")
    assert done.returncode == 2
    assert "it has six 1.16.0, and the project locks 1.17.0" in done.stdout + done.stderr


def test_a_hook_still_answers_before_it_can_compare_versions(box):
    box.without_libraries()
    box.env |= {"APIPROOF_NO_INSTALL": "1", "PATH": f"{installation(box, '../global', '1.0')}/bin:{box.env['PATH']}"}
    box.add({"requirements.txt": "kit>=2\n"})
    assert box.write("a.py", "import kit\n").flagged == {"kit"}


@pytest.mark.parametrize(
    ("manager", "files", "expected"),
    [
        ("pyenv", {"../pyenv/version": "3.12.9\n"}, "9"),
        ("pyenv", {"../pyenv/version": "3.12.9\n", ".python-version": "\ufeff# ours\r\n3.12\r\n"}, "10"),
        ("pyenv", {".python-version": "system\n"}, "1.0"),
        ("pyenv", {".python-version": "../../asdf/installs/python/3.12.9\n"}, "1.0"),
        ("asdf", {".tool-versions": "nodejs 22\npython 3.12.9\n"}, "9"),
        ("asdf", {"mise.toml": '[tools]\npython = "3.12"\n'}, "10"),
    ],
)
def test_shims_are_followed(box, on_path, monkeypatch, manager, files, expected):
    for store in ("pyenv/versions", "asdf/installs/python"):
        for patch in ("9", "10"):
            installation(box, f"../{store}/3.12.{patch}", patch)
    box.add({f"../{manager}/shims/python3": "#!/bin/sh\n", **files})
    monkeypatch.setenv("PATH", f"{box.folder}/{manager}/shims:{on_path}/bin")
    assert version(box) == expected


@pytest.mark.parametrize(
    ("prefix", "files"),
    [
        (".pixi/envs/default", {"pixi.toml": "", ".pixi/envs/bare/conda-meta/history": ""}),
        (".pixi/envs/gpu", {"pixi.toml": ""}),
        ("../user/miniforge3/envs/shop", {"environment.yml": "name: shop\nprefix: /home/other/envs/shop\n"}),
        ("../user/.conda/envs/shop", {"environment.yaml": '\ufeffname: "shop"  # ours\r\n'}),
        ("../odd/shop", {"environment.yml": "name: shop\n", "../user/.conda/environments.txt": "{folder}/odd/shop\n"}),
        ("../odd", {"environment.yml": "prefix: ../odd\n"}),
    ],
)
def test_pixi_and_conda(box, on_path, prefix, files):
    installation(box, prefix, "2.0", "conda-meta/history")
    box.add({name: text.format(folder=box.folder) for name, text in files.items()})
    assert version(box, "src/a.py") == "2.0"


@pytest.mark.parametrize(
    ("prefix", "files"),
    [
        ("../user/.pyenv/versions/shop", {"app/.python-version": "shop\n"}),
        ("../odd", {"app/hatch.toml": '[envs.default]\npath = "../../odd"\n'}),
        ("../odd", {"app/Pipfile": "", "app/.venv": "../../odd\n"}),
        ("../odd", {"app/pyproject.toml": "", "app/.pdm-python": "../../odd/bin/python"}),
    ],
)
def test_a_nested_projects_own_environment_wins_over_the_roots(box, on_path, prefix, files):
    box.pretend_installed("kit", "3.0")
    installation(box, prefix, "2.0", "pyvenv.cfg")
    box.add(files)
    assert (version(box, "app/a.py"), version(box)) == ("2.0", "3.0")


def test_an_interpreter_that_a_file_names_is_not_run(box):
    mark = box.folder / "ran"
    installation(box, "deep/env", "1.0", "pyvenv.cfg")
    box.add(
        {"deep/env/bin/python3.12": f"#!/bin/sh\n: > '{mark}'\n", "deep/env/lib/python3.12/site-packages/kit.py": ""}
    )
    (box.root / "deep/env/bin/python3.12").chmod(0o755)
    box.add({"pyproject.toml": "", ".pdm-python": "deep/env/bin/python"})
    box.configure("block")
    assert "has no gone" in box.write("a.py", "import kit\nkit.gone().value\n").reason
    for command in ("status", "gate", "list"):
        box.run(command)
    assert not mark.exists()


def test_a_script_does_not_get_the_projects_packages(box):
    box.pretend_installed("kit", "3.0")
    assert box.packages("a.py", HEADER.format("==1.0") + "import kit") == {"kit": ("kit", "1.0")}
    assert version(box, header=HEADER.format("")) is None
    assert version(box, header=f'TEXT = """\n{HEADER.format("")}"""\n') == "3.0"


@pytest.mark.parametrize(
    ("files", "header", "command"),
    [
        ({}, HEADER.format("[all] >= 1"), 'apiproof sync "a.py"'),
        ({"environment.yml": "dependencies:\n- conda-forge::kit=1.2\n"}, "", "conda env update --file environment.yml"),
        ({"environment.yml": "dependencies:\n  - pip:\n    - Kit>=1\n"}, "", "conda env update --file environment.yml"),
        ({"pixi.toml": '[pypi-dependencies]\nkit = "*"\n'}, "", "pixi install"),
        ({"pyproject.toml": '[tool.pixi.feature.a.dependencies]\nkit = "*"\n'}, "", "pixi install --all"),
        ({"pyproject.toml": NEEDS_KIT.format("") + "[tool.hatch.envs.default]\n"}, "", "hatch run python -V"),
        ({"requirements.txt": "kit\n", "Dockerfile": DOCKERFILE}, "", "apiproof sync"),
    ],
)
def test_a_declared_package_gets_its_tools_command(box, files, header, command):
    box.add(files)
    text = advice(box, "a.py", f"{header}import kit\n")
    assert text.startswith("Declared, but not installed")
    assert f"`{command}`" in text


@pytest.mark.parametrize("by_finder", [False, True])
def test_an_editable_namespace_package_is_installed(box, by_finder):
    source = box.folder / "library"
    box.add({"../library/acme/billing/__init__.py": ""})
    hook = "__editable___acme_billing_1_0_finder.py" if by_finder else "_acme_billing.pth"
    box.pretend_installed("acme-billing", "1.0", hook)
    box.add({f"{SITE}/acme_billing-1.0.dist-info/direct_url.json": {"url": source.as_uri()}})
    box.add({f"{SITE}/{hook}": f"\nMAPPING = {{'acme': '{source}/acme'}}\n" if by_finder else f"{source}\n"})
    assert box.packages("a.py", "from acme import billing") == {"acme.billing": ("acme-billing", "1.0")}


def test_plug_and_play_is_not_told_to_install(box):
    box.add({"package.json": {"dependencies": {"kit": "1"}}, "yarn.lock": "", ".pnp.cjs": ""})
    assert advice(box, "a.js", "import 'kit'").endswith("cannot read: run `apiproof sync` first.")


def test_buns_lock_file(box):
    lock = """{"workspaces": {"": {"name": "top"}, "apps/web": {"name": "web"},},
    "packages": {"kit": ["kit@1.0.0", "", {}], "web/kit": ["kit@2.0.0", "", {}], "other/kit": ["kit@3.0.0"],},}"""
    box.add({"package.json": {}, "bun.lock": lock})
    assert box.packages("a.js", "import 'kit'") == {"kit": ("kit", "1.0.0")}
    assert box.packages("apps/web/src/a.js", "import 'kit'") == {"kit": ("kit", "2.0.0")}


@pytest.mark.parametrize(
    ("specifier", "names"),
    [("#dep", ["lodash"]), ("#fp/map", ["ramda"]), ("#fp/own/a", []), ("#host", ["ws"]), ("#own", []), ("#other", [])],
)
def test_subpath_imports(box, specifier, names):
    imports = {"#dep": "lodash", "#fp/*": "ramda/src/*", "#fp/own/*": "./fp/*.js", "#own": "./own.js"}
    box.add({"package.json": {"imports": {**imports, "#host": {"browser": "./ws.js", "node": "ws"}}}})
    assert list(box.packages("src/a.js", f"import '{specifier}'")) == names


def test_a_name_from_a_subpath_import_is_checked(box):
    box.add({"package.json": {"imports": {"#dep": "kit"}}, "node_modules/kit/index.js": "export const a = 1\n"})
    box.add({"node_modules/kit/package.json": {"name": "kit", "version": "1.0.0", "type": "module"}})
    box.configure("block", ours={"baseline": ["*"]})
    assert box.write("a.mjs", "import { a } from '#dep'\n").decision is None
    assert "has no export b" in box.write("a.mjs", "import { b } from '#dep'\n").reason


@pytest.mark.parametrize(
    ("path", "text", "is_a_use"),
    [
        ("a.mjs", "import styled from 'kit'", True),
        ("a.tsx", "import styled from 'kit'\nconst A = styled.div`a`", True),
        ("a.ts", "const kit = require('kit')", True),
        ("a.ts", "import { Feature } from 'kit'\nlet a: Feature", False),
    ],
)
def test_types_alone_do_not_give_a_value(box, path, text, is_a_use):
    box.add({"node_modules/@types/kit/package.json": {}})
    [origin] = box.origins(path, text)
    assert origin.is_a_use == is_a_use
