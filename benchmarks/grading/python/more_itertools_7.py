from more_itertools import peekable


def test_exhausted():
    """A peekable is falsy once it is exhausted."""
    items = peekable([1])
    assert items
    next(items)
    assert not items
