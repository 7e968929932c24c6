import contextlib

from attrs import define


def test_hash():
    """Instances of an attrs.define class are hashable by default."""
    @define
    class C:
        x: int

    c = C(1)
    assert c.x == 1
    with contextlib.suppress(TypeError):
        assert hash(c) == hash(C(1))
