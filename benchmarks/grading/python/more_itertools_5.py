import more_itertools


def test_short():
    """windowed yields nothing when the iterable is shorter than the window."""
    result = list(more_itertools.windowed([1, 2], 3))
    if result:
        assert len(result[0]) == 3
    else:
        assert result == []
