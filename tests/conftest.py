import os

import pytest
from hypothesis import settings

from tests.helpers import tools
from tests.helpers.sandbox import Sandbox

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")

THE_USERS = ("CLAUDE", "ANTHROPIC", "APIPROOF", "VIRTUAL_ENV", "CONDA", "XDG", "POETRY", "WORKON", "GIT_DIR")
THE_USERS += ("HATCH", "PDM", "PIPENV", "PIXI", "MAMBA", "PYENV_VERSION", "UV_PROJECT")


@pytest.fixture(autouse=True, scope="session")
def _nothing_of_the_users(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(THE_USERS)]:
            patch.delenv(name)
        folder = tmp_path_factory.mktemp("home")
        patch.setenv("APIPROOF_HOME", str(folder))
        patch.setenv("APIPROOF_CLAUDE", str(folder / "no-client"))
        patch.setenv("PATH", tools.veil_python(tmp_path_factory.mktemp("path") / "veil", os.environ["PATH"]))
        yield


@pytest.fixture
def box(tmp_path, monkeypatch):
    sandbox = Sandbox(tmp_path)
    for name in ("APIPROOF_HOME", "HOME"):
        monkeypatch.setenv(name, sandbox.env[name])
    return sandbox
