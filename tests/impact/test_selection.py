"""The ways to name versions, as whole commands against an index on loopback."""

import io
import subprocess
import zipfile

import pytest
import yaml

from apiproof.impact.selection.choice import trials_for
from apiproof.project.project import Project
from tests.audit.conftest import index  # noqa: F401
from tests.helpers import tools
from tests.helpers.sandbox import SITE

OLD = "def fetch(url): ...\n"
MIDDLE = OLD + "def stream(url): ...\n"
NEW = "def stream(url): ...\n"


@pytest.fixture
def project(box, index):  # noqa: F811
    """It has kit 1.5 and calm 1.0, and uses all that kit 1.5 has."""
    for version, code in {"1.0.1": OLD, "1.5": MIDDLE, "2.0": NEW}.items():
        index.wheel("kit", version, code)
    for version in ("1.0", "1.1"):
        index.wheel("calm", version)
    [site] = box.root.glob(".venv/lib/*/site-packages")
    for name in ("kit-1.5", "calm-1.0"):
        _, wheel = index.files[f"/files/{name}-py3-none-any.whl"]
        zipfile.ZipFile(io.BytesIO(wheel)).extractall(site)
    box.add({"app.py": "import calm\nimport kit\n\nkit.fetch('/')\nkit.stream('/')\n", ".gitignore": ".venv\n"})
    box.add({"requirements.txt": "kit>=1.0,<2\ncalm\n"})
    box.commit()
    return box


def places(report):
    return [(finding["file"], finding["line"]) for finding in report["findings"]]


def test_latest_judges_each_dependency_alone(project):
    report = project.json("impact", "--latest", "--json", code=1)
    verdicts = {trial["label"]: trial["verdict"] for trial in report["trials"]}
    assert verdicts == {"calm==1.1": "nothing found", "kit==2.0": "breaks"}
    assert places(report) == [("app.py", 4)]


def test_latest_is_unknown_when_the_index_is_down(project, index):  # noqa: F811
    index.status = 403
    assert project.json("impact", "--latest", "--json", code=2)["verdict"] == "unknown"


def test_fresh_stays_within_the_ranges(project):
    report = project.json("impact", "--fresh", "--json")
    assert [(package["name"], package["to"]) for package in report["packages"]] == [("calm", "1.1")]


def test_lowest_takes_the_first_release_at_or_above_the_floor(project):
    report = project.json("impact", "--lowest", "--json", code=1)
    assert [(package["name"], package["to"]) for package in report["packages"]] == [("kit", "1.0.1")]
    assert places(report) == [("app.py", 5)]
    assert "calm has no floor" in str(report["notes"])


def test_lowest_and_fresh_on_npm(box, index):  # noqa: F811
    for version, code in {"1.0.0": "exports.a = 1;", "1.5.0": "exports.b = 1;", "1.9.0": "exports.c = 1;"}.items():
        index.tarball("kit", version, code)
    index.tarball("kit", "2.0.0")
    tools.sh("npm", "install", "--no-audit", "kit@1.5.0", cwd=box.root, env=box.env)
    box.add({"package.json": {"dependencies": {"kit": "^1.0.0"}}, "app.mjs": "import { b } from 'kit';\n"})
    for way, version in (("--lowest", "1.0.0"), ("--fresh", "1.9.0")):
        report = box.json("impact", way, "--json", code=1)
        assert [package["to"] for package in report["packages"]] == [version]


def test_a_removed_package_that_is_still_imported(project):
    project.add({"requirements.txt": "calm\n", "maybe.py": "try:\n    import kit\nexcept ImportError:\n    pass\n"})
    assert places(project.json("impact", "--since", "HEAD", "--json", code=1)) == [("app.py", 2)]


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [
        ("htpx", "htpx is not installed in this project. Near: httpx"),
        ("htpx==0.28.1", "htpx is not installed in this project. Near: httpx"),
        ("httpx@0.28", "Name its release as httpx==VERSION"),
        ("rich", "there is no rich to compare with. Declared, but not installed: run `"),
    ],
)
def test_a_name_that_the_project_does_not_have(box, spec, complaint):
    box.pretend_installed("httpx", "0.27.2")
    box.add({"requirements.txt": "rich\n"})
    done = box.run("impact", spec)
    assert done.returncode == 2
    assert complaint in done.stderr


def test_the_ci_recipe_fails_a_branch_that_only_bumps_a_pin(box):
    box.add({"app.py": "from jinja2 import Markup\n", "requirements.txt": "jinja2==3.0.3\n", ".gitignore": ".venv\n"})
    box.commit()
    box.git("update-ref", "refs/remotes/origin/main", "HEAD")
    box.add({"requirements.txt": "jinja2==3.1.6\n"})
    box.commit()
    box.use_python("jinja2==3.1.6")  # as the recipe's first step leaves it
    workflow = yaml.safe_load((tools.CHECKOUT / "examples/github-workflow.yml").read_text())
    commands = [step["run"] for step in workflow["jobs"]["evidence"]["steps"] if "run" in step]
    env = {**tools.OUTSIDE, "GITHUB_BASE_REF": "main", "PATH": f"{box.launcher.parent}:{box.env['PATH']}"}
    env |= {name: value for name, value in box.env.items() if name.startswith("APIPROOF")}

    failures = []
    for command in [command for command in commands if command.startswith("apiproof")]:
        done = subprocess.run(["bash", "-ec", command], cwd=box.root, env=env, capture_output=True, text=True)
        if done.returncode:
            failures.append((done.returncode, done.stdout))

    [(status, output)] = failures
    assert status == 1
    assert "::error file=app.py,line=1" in output
    assert "Markup" in output


def test_a_name_by_which_a_package_is_imported(box):
    box.pretend_installed("PyYAML", "5.4", "yaml/__init__.py")
    [trial] = trials_for(Project(str(box.root)), specs=["yaml==6.0"])
    assert trial.specs == ("PyYAML==6.0",)


def test_fresh_also_takes_the_newest_of_what_a_pinned_package_needs(box):
    for name in ("flask", "werkzeug", "unrelated"):
        box.pretend_installed(name, "2.0.1")
    box.add({f"{SITE}/flask-2.0.1.dist-info/METADATA": "Requires-Dist: Werkzeug (>=2.0)\n"})
    box.add({"requirements.in": "flask==2.0.1\n", "requirements.txt": "flask==2.0.1\nwerkzeug==2.0.1\n  # via flask\n"})
    [trial] = trials_for(Project(str(box.root)), fresh=True)
    assert trial.specs == ("flask==2.0.1", "werkzeug>=0")
