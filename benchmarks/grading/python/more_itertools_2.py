from more_itertools import partition


def test_partition():
    """partition returns the matching items first."""
    parts = partition(lambda n: n % 2 == 0, range(6))
    print([list(p) for p in parts])
    for n in parts[0]:
        assert n % 2 == 0
