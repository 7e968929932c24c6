"""Projects that the real tools made, each with its environment outside the project."""

import os

import pytest

from tests.helpers import tools

TOOLS = ("poetry==2.5.3", "pdm==2.29.4", "hatch==1.18.2", "pipenv==2026.14.2", "hishel<2")  # PDM breaks on hishel 2
PROJECT = '[project]\nname = "My.App"\nversion = "1"\nrequires-python = ">=3.10"\ndependencies = ["kit=={}"]\n'
HEADER = '# /// script\n# dependencies = ["kit=={}"]\n# ///\n'
PROOF = 'import kit\n\ndef test_double():\n    """double doubles a number"""\n    assert kit.double(2) == 4\n'


@pytest.fixture
def kit(box, index):
    for version in ("1.0", "2.0"):
        index.wheel("kit", version, "def double(number):\n    return number * 2\n")
    box.configure("block")
    return f"{index.url}/simple"


def run(box, *command, index, cwd="."):
    """The tools get the index and a Python. apiproof gets neither."""
    variables = dict.fromkeys(("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "PDM_PYPI_URL"), index)
    variables |= {"PIP_CONFIG_FILE": os.devnull, "PDM_CHECK_UPDATE": "0", "POETRY_KEYRING_ENABLED": "false"}
    variables |= {"VIRTUALENV_NO_PERIODIC_UPDATE": "1", "HATCH_ENV_TYPE_VIRTUAL_UV_PATH": tools.UV}
    variables["PATH"] = f"{os.path.dirname(tools.PYTHON)}:{box.env['PATH']}"
    return tools.sh(*command, cwd=box.root / cwd, env={**box.env, **variables})


def tool(name):
    return tools.virtualenv(*TOOLS) / "bin" / name


def story(box, install, path="app.py", header=""):
    """A wrong call is denied, a proof is recorded, and another version makes it stale."""
    install("1.0")
    assert "has no triple" in box.write(path, header.format("1.0") + "import kit\nkit.triple(2)\n").reason
    box.add({"../proof.py": PROOF})
    recorded = box.run("record", "kit", "--proof", box.folder / "proof.py")
    assert recorded.returncode == 0, recorded.stdout + recorded.stderr
    assert box.write(path, header.format("1.0") + "import kit\nkit.double(2)\n").decision is None

    install("2.0")
    assert "proven on 1.0" in box.write(path, header.format("2.0") + "import kit\nkit.double(2)\n").reason
    assert "proven on 1.0, and the project has kit 2.0" in box.run("check", "kit").stdout
    assert "has no triple" in box.write(path, header.format("2.0") + "import kit\nkit.triple(2)\n").reason


def test_uv_with_a_workspace_and_a_named_environment(box, kit):
    box.env["UV_PROJECT_ENVIRONMENT"] = "../elsewhere"
    box.add({"pyproject.toml": '[tool.uv.workspace]\nmembers = ["app"]\n'})
    box.pretend_installed("kit", "0.1", site="app/.venv/lib/python3.11/site-packages")

    def install(version):
        box.add({"app/pyproject.toml": PROJECT.format(version)})
        run(box, tools.UV, "sync", "--all-packages", index=kit)

    story(box, install, "app/main.py")


def test_a_script_that_uv_has_run(box, kit):
    box.use_python()

    def install(version):
        box.add({"tools/My job.py": HEADER.format(version)})
        run(box, tools.UV, "run", "tools/My job.py", index=kit)

    story(box, install, "tools/My job.py", HEADER)
    box.add({"tools/My job.py": HEADER.format("2.0") + "import kit\n"})
    assert "kit      2.0" in box.run("status").stdout


def test_poetry_with_a_path_in_its_config(box, kit):
    box.add({"../user/.config/pypoetry/config.toml": '[virtualenvs]\npath = "{cache-dir}/mine"\n'})
    settings = f'[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = "own"\nurl = "{kit}"\n'

    def install(version):
        box.add({"pyproject.toml": PROJECT.format(version) + settings})
        (box.root / "poetry.lock").unlink(missing_ok=True)
        run(box, tool("poetry"), "install", index=kit)

    story(box, install)


def test_pdm(box, kit):
    box.add({"pdm.toml": "[venv]\nin_project = false\n"})

    def install(version):
        box.add({"pyproject.toml": PROJECT.format(version) + "[tool.pdm]\ndistribution = false\n"})
        run(box, tool("pdm"), "install", index=kit)

    story(box, install)


def test_hatch(box, kit):
    def install(version):
        settings = f'[tool.hatch.envs.default]\nskip-install = true\ndependencies = ["kit=={version}"]\n'
        box.add({"pyproject.toml": PROJECT.format(version) + settings})
        run(box, tool("hatch"), "run", "default:python", "-V", index=kit)

    story(box, install)


def test_pipenv(box, kit):
    def install(version):
        source = f'[[source]]\nname = "own"\nurl = "{kit}"\nverify_ssl = false\n'
        box.add({"Pipfile": f'{source}[packages]\nkit = "=={version}"\n'})
        run(box, tool("pipenv"), "install", "--skip-lock", index=kit)

    story(box, install)


def test_the_python_on_path_with_the_users_own_packages(box, kit):
    box.add({"requirements.txt": "kit\n"})
    box.env["PATH"] = f"{os.path.dirname(tools.PYTHON)}:{box.env['PATH']}"
    site = run(box, tools.PYTHON, "-c", "import site; print(site.getusersitepackages())", index=kit).strip()

    def install(version):
        run(box, tools.UV, "pip", "install", "--target", site, f"kit=={version}", index=kit)

    story(box, install)
