import os

import pytest

from apiproof.packages.environments import environments_of
from apiproof.packages.overlays import Overlays
from apiproof.project.project import Project
from tests.helpers.index import Index


@pytest.fixture
def index():
    served = Index()
    yield served
    served.stop()


@pytest.fixture
def public(box, monkeypatch):
    """The index that pip and npm are set up for, and nothing of this machine's."""
    served = Index()
    for name in [name for name in os.environ if name.lower().startswith(("pip_", "uv_", "npm_config_", "yarn_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", f"{served.url}/simple")
    box.add({"../user/.npmrc": f"registry={served.url}\n"})
    yield served
    served.stop()


@pytest.fixture
def overlay_of(box):
    def build(ecosystem, *specs, folder="."):
        own = environments_of(Project.around(str(box.root))).at(ecosystem, str((box.root / folder).resolve()))
        return Overlays(specs, str(box.folder / "tmp")).over(own)

    return build
