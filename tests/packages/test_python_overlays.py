"""Where a Python overlay's packages come from, and how near it is to a real upgrade."""

import os

import pytest

from apiproof.support.errors import Undecided
from tests.helpers import tools
from tests.helpers.index import SECRET
from tests.helpers.proofs import snapshot

POETRY = "poetry==2.5.3"
PROJECT = '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.8"\ndependencies = ["kit<2"]\n'
BUILT_BY_BACKEND = '[build-system]\nrequires = ["backend"]\nbuild-backend = "backend"\n'


def make_virtualenv(box, index=None, *specs):
    tools.needs_download()  # of pip
    tools.sh(tools.PYTHON, "-m", "venv", "--without-pip", box.root / ".venv")
    if specs:
        uv(box, "pip", "install", "--index-url", f"{index.url}/simple", *specs)


def uv(box, *arguments):
    tools.sh(tools.UV, *arguments, "--python", box.root / ".venv/bin/python", cwd=box.root, env=dict(os.environ))


def run(overlay, code):
    return tools.sh(overlay.environment.interpreter(), "-B", "-c", code).strip()


def publish_kit_and_namesake(index, public):
    """The new release needs `helper`, which only the public index has."""
    index.wheel("kit", "1.0", "origin = 'private'")
    index.wheel("kit", "2.0", "origin = 'private'", requires=["helper"])
    public.wheel("kit", "2.0", "origin = 'namesake'")
    public.wheel("kit", "9.0", "origin = 'namesake'")
    public.wheel("helper", "1.0")


def check_private_kit(overlay, public):
    assert overlay.versions == {"kit": "2.0", "helper": "1.0"}
    assert run(overlay, "import kit; print(kit.origin)") == "private"
    assert "/simple/kit/" not in public.asked


@pytest.mark.parametrize("is_explicit", [True, False])
def test_a_uv_workspace_gets_a_package_from_its_own_index(box, index, public, overlay_of, monkeypatch, is_explicit):
    publish_kit_and_namesake(index, public)
    index.private = True
    monkeypatch.setenv("UV_INDEX_OUR_OWN_USERNAME", "me")
    monkeypatch.setenv("UV_INDEX_OUR_OWN_PASSWORD", SECRET)
    settings = f'[[tool.uv.index]]\nname = "our-own"\nurl = "{index.url}/simple"\n'
    if is_explicit:
        settings += 'explicit = true\n[tool.uv.sources]\nkit = { index = "our-own" }\n'
    box.add(
        {
            "pyproject.toml": f'[tool.uv.workspace]\nmembers = ["apps/*"]\n{settings}',
            "apps/app/pyproject.toml": PROJECT,
            "../user/.config/uv/uv.toml": f'index-url = "{public.url}/simple"\n',
        }
    )
    make_virtualenv(box)
    uv(box, "sync", "--all-packages")

    overlay = overlay_of("pypi", "kit", folder="apps/app")

    check_private_kit(overlay, public)
    assert [(str(conflict), conflict.line) for conflict in overlay.conflicts] == [
        ("apps/app/pyproject.toml asks for kit <2, which excludes 2.0", 5)
    ]
    with pytest.raises(Undecided, match="app is a package of this project"):
        overlay_of("pypi", "app==2")


def test_a_poetry_project_gets_a_package_from_its_explicit_source(box, index, public, overlay_of):
    publish_kit_and_namesake(index, public)
    index.private = True
    settings = f"""
        [tool.poetry]
        package-mode = false
        dependencies = {{ python = ">=3.8", kit = {{ version = "^1", source = "ours" }} }}
        source = [
            {{ name = "mirror", url = "{public.url}/simple" }},
            {{ name = "ours", url = "{index.url}/simple", priority = "explicit" }},
        ]
    """
    box.add({"pyproject.toml": settings})
    make_virtualenv(box)
    poetry = tools.virtualenv(POETRY) / "bin/poetry"
    env = {**box.env, "POETRY_KEYRING_ENABLED": "false", "VIRTUAL_ENV": str(box.root / ".venv")}
    tools.sh(poetry, "config", "http-basic.ours", "me", SECRET, env=env)
    tools.sh(poetry, "install", cwd=box.root, env=env)

    overlay = overlay_of("pypi", "kit")

    check_private_kit(overlay, public)
    assert [conflict.range for conflict in overlay.conflicts] == ["^1"]


SETTINGS = {
    "PDM": {
        "pyproject.toml": '[[tool.pdm.source]]\nname = "ours"\nurl = "OURS"\ninclude_packages = ["k*"]\n',
        "pdm.toml": '[pypi]\nurl = "PUBLIC"\n',
    },
    "Pipenv": {
        "Pipfile": 'source = [{name = "all", url = "PUBLIC"}, {name = "ours", url = "OURS"}]\n'
        '[packages]\nkit = {version = "*", index = "ours"}\n'
    },
    "uv's lock alone": {
        "uv.lock": '[[package]]\nname = "kit"\nversion = "1.0"\nsource = { registry = "OURS" }\n',
        "uv.toml": '\ufeffindex-url = "PUBLIC"\r\n',
    },
    "a second requirements file": {
        "requirements.txt": "",
        "requirements/ours.txt": "-r ../options.txt\nkit==1.0 \\\n  --hash=sha256:0\n",
        "options.txt": "\ufeff-i OURS  # ours\r\n",
    },
}


@pytest.mark.parametrize("tool", SETTINGS)
def test_other_settings_that_tie_a_package_to_an_index(box, index, public, overlay_of, tool):
    publish_kit_and_namesake(index, public)
    make_virtualenv(box, index, "kit==1.0")
    for name, text in SETTINGS[tool].items():
        box.add({name: text.replace("OURS", f"{index.url}/simple").replace("PUBLIC", f"{public.url}/simple")})

    check_private_kit(overlay_of("pypi", "kit"), public)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"uv.toml": 'extra-index-url = ["OURS"]\nindex-url = "PUBLIC"'}, "the index at 127.0.0.1 answered HTTP 401"),
        ({"requirements.txt": "--extra-index-url OURS"}, "the index at 127.0.0.1 answered HTTP 401"),
        ({"requirements.txt": "kit @ git+OURS"}, "requirements.txt takes kit from a folder, a repository or a URL"),
        ({"pyproject.toml": '[tool.uv.sources]\nkit = { index = "gone" }'}, "does not tie kit to one index"),
        ({"pyproject.toml": '[[tool.uv.index]\nurl = "OURS"'}, "pyproject.toml is not valid TOML"),
    ],
)
def test_a_refusal_says_why_and_takes_no_namesake(box, index, public, overlay_of, files, cause):
    publish_kit_and_namesake(index, public)
    index.private = True
    make_virtualenv(box)
    ours = f"http://me:expired-token@{index.address}/simple"
    for name, text in files.items():
        box.add({name: text.replace("OURS", ours).replace("PUBLIC", f"{public.url}/simple")})

    with pytest.raises(Undecided, match=cause) as refusal:
        overlay_of("pypi", "kit==2.0")

    assert "expired-token" not in str(refusal.value)
    assert not [path for path in public.asked if path.startswith("/files/")]


def test_a_source_build_keeps_to_the_sources_and_needs_the_tools_consent(box, index, public, overlay_of):
    marker = box.folder / "built by"
    backend = f"def build_wheel(*_, **__):\n    open({str(marker)!r}, 'w').write('%s')\n    raise SystemExit(1)\n"
    index.wheel("backend", "1.0", backend % "ours")
    public.wheel("backend", "9.0", backend % "a namesake")
    index.sdist("kit", "2.0", {"pyproject.toml": BUILT_BY_BACKEND})
    make_virtualenv(box)
    settings = f'extra-index-url = ["{index.url}/simple"]\nindex-url = "{public.url}/simple"\n'

    box.add({"uv.toml": f"{settings}no-build = true\n"})
    with pytest.raises(Undecided, match="No matching distribution"):
        overlay_of("pypi", "kit==2.0")
    assert not marker.exists()

    box.add({"uv.toml": settings})
    with pytest.raises(Undecided, match="build"):
        overlay_of("pypi", "kit==2.0")
    assert marker.read_text() == "ours"


def test_uvs_overrides_and_constraints_hold_but_for_the_wanted_package(box, public, overlay_of):
    public.wheel("kit", "2.0", requires=["forced<2", "capped"])
    for version in ("1.0", "2.0"):
        public.wheel("forced", version)
        public.wheel("capped", version)
    limits = 'override-dependencies = ["forced>=2", "kit==1"]\nconstraint-dependencies = ["capped<2", "kit<2"]\n'
    box.add({"pyproject.toml": f'[tool.uv]\nindex-url = "{public.url}/simple"\n{limits}'})
    make_virtualenv(box)

    assert overlay_of("pypi", "kit==2.0").versions == {"kit": "2.0", "forced": "2.0", "capped": "1.0"}


def test_an_overlay_is_what_an_upgrade_would_leave(box, public, overlay_of, monkeypatch):
    for name in ("kept", "moved", "optional"):
        public.wheel(name, "1.0")
        public.wheel(name, "2.0")
    public.wheel("kit", "1.0", requires=["kept", "moved"], files={"space/kit.py": "v = 1", "dropped/__init__.py": ""})
    needs = ["kept", "moved>=2", "optional>=2; extra == 'fast'"]
    public.wheel("kit", "2.0", requires=needs, files={"space/kit.py": "v = 2"})
    public.wheel("plugin", "1.0", requires=["kit<2"], files={"space/plugin.py": "from space.kit import v"})
    make_virtualenv(box, public, "kit==1.0", "kept==1.0", "moved==1.0", "optional==1.0", "plugin")
    [site] = box.root.glob(".venv/lib/*/site-packages")
    box.add({"requirements.txt": "kit[fast]", "src/app.py": "from space.plugin import v"})
    box.add({site / "editable.pth": f"{box.root}/src\n"})
    monkeypatch.setenv("PIP_TARGET", str(box.root / "elsewhere"))
    monkeypatch.setenv("PIP_UPGRADE_STRATEGY", "eager")
    before = snapshot(box.root), snapshot(box.root / ".venv")

    overlay = overlay_of("pypi", "kit==2.0")

    assert overlay.versions == {"kit": "2.0", "moved": "2.0", "optional": "2.0"}
    assert run(overlay, "import app, importlib.util as u; print(app.v, u.find_spec('dropped'))") == "2 None"
    assert list(map(str, overlay.conflicts)) == ["plugin asks for kit <2, which excludes 2.0"]
    assert (snapshot(box.root), snapshot(box.root / ".venv")) == before
