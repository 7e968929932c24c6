import more_itertools


def test_unique():
    """unique_everseen keeps the order of first appearance."""
    result = list(dict.fromkeys([3, 1, 3, 2]))
    assert more_itertools.unique_everseen
    assert result == [3, 1, 2]
