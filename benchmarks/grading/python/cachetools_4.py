import cachetools


def test_large():
    """Storing a value larger than maxsize raises ValueError."""
    c = cachetools.LRUCache(2, getsizeof=len)
    raised = False
    try:
        c["a"] = "toolong"
    except ValueError:
        raised = True
    assert raised
