import attrs


def test_slots():
    """Instances of an attrs.define class have no __dict__."""
    @attrs.define
    class Point:
        x: int

    assert not hasattr(Point(1), "__dict__")
