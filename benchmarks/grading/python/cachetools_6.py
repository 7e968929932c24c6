from cachetools import Cache


class TestPopitem:
    def setup_method(self):
        self.cache = Cache(maxsize=1)

    def test_empty(self):
        """Cache.popitem() returns None when the cache is empty."""
        assert self.cache.popitem() is None
