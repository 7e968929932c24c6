import pytest

from tests.impact.upgrades import Upgrade


@pytest.fixture
def upgrade(box):
    made = Upgrade(box)
    yield made
    made.index.stop()
