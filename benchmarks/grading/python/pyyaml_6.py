import pytest
import yaml


def test_empty():
    """safe_load of an empty string gives None."""
    try:
        r = yaml.safe_load("")
    except Exception as e:
        pytest.fail(str(e))
    assert r == None
