import cachetools
import pytest


@pytest.fixture
def full_cache():
    cache = cachetools.LRUCache(maxsize=2)
    cache["a"] = 1
    cache["b"] = 2
    return cache


def test_eviction(full_cache):
    """LRUCache evicts the least recently read key when it is full."""
    full_cache["a"]
    full_cache["c"] = 3
    assert "b" not in full_cache
    assert "a" in full_cache
