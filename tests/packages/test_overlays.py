import pytest

from apiproof.packages.environments import environments_of
from apiproof.packages.node.ranges import admits
from apiproof.packages.overlays import Overlays
from apiproof.project.project import Project
from apiproof.source.imports import Import
from tests.helpers import tools


def versions(environment):
    """Of kit and other, which must be the same by name as by import."""
    answers = {}
    for name in ("kit", "other"):
        [origin] = environment.origins(Import(name, 1), f"{environment.folder}/main")
        assert origin.package.installed
        assert origin.package.version == environment.package(name).version
        answers[name] = origin.package.version
    return answers


def check_overlay(box, ecosystem, spec):
    own = environments_of(Project.around(str(box.root))).at(ecosystem, str(box.root))
    assert versions(own) == {"kit": "1.0.0", "other": "1.0.0"}  # asked first, so that it is what the project has kept

    overlay = Overlays([spec], str(box.folder / "tmp")).over(own)

    assert overlay.versions == {"kit": "2.0.0"}
    assert versions(overlay.environment) == {"kit": "2.0.0", "other": "1.0.0"}
    [source] = overlay.environment.sources(overlay.environment.package("kit"))
    assert source.startswith(overlay.environment.overlay)
    assert overlay.environment.identity != own.identity
    assert versions(own) == {"kit": "1.0.0", "other": "1.0.0"}
    return overlay.environment


def test_a_python_overlay_answers_with_its_own_versions(box, public):
    tools.needs_download()  # of pip
    tools.sh(tools.PYTHON, "-m", "venv", "--without-pip", box.root / ".venv")
    [site] = box.root.glob(".venv/lib/*/site-packages")
    for name in ("kit", "other"):
        info = site / f"{name}-1.0.0.dist-info"
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0.0\n"
        box.add({site / f"{name}.py": "", info / "METADATA": metadata, info / "RECORD": f"{name}.py,,\n"})
    public.wheel("kit", "2.0.0")

    overlay = check_overlay(box, "pypi", "kit==2.0.0")

    assert overlay.without_overlay().package("kit").version == "1.0.0"


def test_a_node_overlay_answers_with_its_own_versions(box, public):
    for name in ("kit", "other"):
        box.add({f"node_modules/{name}/package.json": {"name": name, "version": "1.0.0"}})
    public.tarball("kit", "2.0.0")

    check_overlay(box, "npm", "kit@2.0.0")


@pytest.mark.parametrize(
    ("version_range", "inside", "outside"),
    [
        ("^1.2", "1.9.0", "2.0.0"),
        ("^1.2", "1.2.0", "1.1.9"),
        ("^0.2.3", "0.2.9", "0.3.0"),
        ("~1.2.3", "1.2.9", "1.3.0"),
        ("1.2 - 2.3", "2.3.9", "2.4.0"),
        ("1.x", "1.9.0", "2.0.0"),
        (">=1 <3", "2.9.9", "3.0.0"),
        ("1.2.3 || >4", "5.0.0", "4.9.0"),
    ],
)
def test_npm_ranges(version_range, inside, outside):
    assert admits(version_range, inside)
    assert not admits(version_range, outside)
