from attrs import define


def test_order():
    """attrs.define classes support ordering by default."""
    @define
    class C:
        x: int

    try:
        assert C(1) < C(2)
    except TypeError:
        assert False, "no ordering"
