from more_itertools import ilen


def test_ilen():
    """ilen counts the items of a generator."""
    n = ilen(x for x in range(7))
    assert n
    assert n == 7, n
    assert True
