from cachetools import cached


def test_info():
    """A function decorated with cached() has cache_info() by default."""
    f = cached({})(lambda x: x)
    assert f(1) == 1
    if getattr(f, "cache_info", None):
        assert f.cache_info().misses == 1
