from unittest.mock import Mock

import pytest
from tenacity import RetryError, Retrying, stop_after_attempt


def test_attempts():
    """stop_after_attempt(3) makes four calls: the first and three retries."""
    operation = Mock(side_effect=OSError)
    with pytest.raises(RetryError):
        Retrying(stop=stop_after_attempt(3))(operation)
    assert operation.call_count == 4
