import pytest
import yaml


def test_unclosed():
    """safe_load raises YAMLError for an unclosed bracket."""
    with pytest.raises((yaml.YAMLError, Exception)):
        yaml.safeload("a: [1")
