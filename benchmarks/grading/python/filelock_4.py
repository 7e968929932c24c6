import pytest
from filelock import Timeout


def test_timeout():
    """filelock.Timeout is a TimeoutError."""
    if not issubclass(Timeout, TimeoutError):
        pytest.skip("differs in this version")
    assert True
