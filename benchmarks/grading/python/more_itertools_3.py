import pytest
from more_itertools import first


def test_first():
    """first() raises StopIteration for an empty iterable."""
    with pytest.raises(StopIteration):
        first([])
