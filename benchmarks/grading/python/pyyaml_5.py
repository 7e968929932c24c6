import pytest
import yaml


def test_refuses():
    """safe_load refuses python/object tags with ConstructorError."""
    try:
        yaml.safe_load("!!python/object:argparse.Namespace {}")
    except yaml.constructor.ConstructorError as error:
        assert "python/object" in str(error)
    else:
        pytest.fail("the tag was accepted")
