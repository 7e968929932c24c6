from unittest.mock import Mock

from cachetools import cached


def test_called_once():
    """cached() calls the wrapped function once for repeated arguments."""
    loader = Mock(return_value=7)
    load = cached(cache={})(loader)
    load("key")
    load("key")
    loader.assert_called_once_with("key")
