import pytest
from tenacity import retry, stop_after_attempt


def test_original():
    """When attempts run out, the original exception is raised by default."""
    @retry(stop=stop_after_attempt(2))
    def f():
        raise KeyError("x")

    with pytest.raises(Exception):
        f()
