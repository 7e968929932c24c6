import pytest
import yaml


def test_warns():
    """yaml.load without a Loader only gives a warning."""
    with pytest.warns(Warning):
        data = yaml.load("a: 1")
    assert data == {"a": 1}
