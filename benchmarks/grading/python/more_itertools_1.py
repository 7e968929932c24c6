import more_itertools
import pytest


@pytest.mark.parametrize(("size", "last"), [(2, [4]), (3, [3, 4]), (4, [4])], ids=["two", "three", "four"])
def test_last_chunk(size, last):
    """chunked keeps a short last chunk."""
    *_, final = more_itertools.chunked(range(5), size)
    assert final == last
