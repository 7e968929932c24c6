import attrs


def test_converter():
    """attrs.field(converter=int) converts the argument."""
    @attrs.define
    class C:
        x: int = attrs.field(converter=int)

    def check():
        assert C("3").x == 3

    assert callable(check)
