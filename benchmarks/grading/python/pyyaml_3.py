import pytest
import yaml


@pytest.fixture(params=["[1, 2]", "{x: 1}"])
def document(request):
    return yaml.safe_load(f"base: &b {request.param}\ncopy: *b")


def test_alias(document):
    """An alias loads as the same object as its anchor."""
    assert document["copy"] is document["base"]
