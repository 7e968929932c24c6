import pytest
from tenacity import retry, stop_after_attempt


def test_reraise():
    """With reraise=True the last exception is raised instead of RetryError."""
    @retry(stop=stop_after_attempt(2), reraise=True)
    def connect():
        raise ConnectionError("down")

    with pytest.raises(ConnectionError, match="down"):
        connect()
