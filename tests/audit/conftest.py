import pytest

from tests.helpers import tools
from tests.helpers.index import Index


@pytest.fixture
def index(box):
    """The only index that the project's pip and npm know. The project has an empty virtualenv of its own."""
    served = Index()
    tools.sh(tools.PYTHON, "-m", "venv", "--without-pip", box.root / ".venv")
    box.add({"package.json": {}, "../user/.npmrc": f"registry={served.url}\n"})
    empty = box.folder / "no releases"  # in place of whatever the machine's own pip.conf adds
    empty.mkdir()
    settings = {"index-url": f"{served.url}/simple", "extra-index-url": empty.as_uri(), "find-links": empty.as_uri()}
    settings["trusted-host"] = served.address  # so that pip may cache its pages, as it does those from HTTPS
    box.add({"../user/.config/pip/pip.conf": "[global]\n" + "".join(f"{a} = {b}\n" for a, b in settings.items())})
    yield served
    served.stop()


@pytest.fixture
def other():
    served = Index()
    yield served
    served.stop()
