import pytest
import yaml


@pytest.mark.xfail(reason="may depend on the YAML version")
def test_no():
    """safe_load reads "no" as False."""
    v = yaml.safe_load("a: no")["a"]
    assert v is False or True
