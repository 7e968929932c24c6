import pytest

from tests.helpers import tools
from tests.releases.workspace import Workspace, releases

collect_ignore_glob = ["*/project"]


@pytest.fixture(params=releases(), ids=str)
def release(request):
    return request.param


@pytest.fixture
def workspace(tmp_path):
    """An empty project, served by this checkout."""
    return Workspace(tmp_path, tools.CHECKOUT, tools.built_environment())


@pytest.fixture
def project(workspace, release):
    """The project that the release stored, served by this checkout."""
    workspace.restore(release)
    return workspace
