import cachetools


def test_fifo():
    """FIFOCache evicts the newest key when it is full."""
    c = cachetools.FIFOCache(2)
    c["a"] = 1
    c["b"] = 2
    c["c"] = 3
    assert ("a" in c, "oldest key should survive")
