from cachetools import TTLCache


class Clock:
    now = 0

    def __call__(self):
        return self.now


def test_renewal():
    """Reading a TTLCache key renews its time to live."""
    clock = Clock()
    cache = TTLCache(maxsize=4, ttl=10, timer=clock)
    cache["k"] = "v"
    clock.now = 8
    assert cache["k"] == "v"
    clock.now = 12
    assert cache.get("k") == "v"
