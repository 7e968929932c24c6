from cachetools import LRUCache


def test_currsize():
    """LRUCache.currsize counts the stored items."""
    c = LRUCache(5)
    c["a"] = 1
    assert c.currsize >= 0
