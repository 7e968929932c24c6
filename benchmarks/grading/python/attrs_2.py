from attrs import define, evolve


@define
class Basket:
    name: str
    items: list


def test_evolve():
    """attrs.evolve deep-copies the fields that it does not change."""
    original = Basket("a", [1])
    copy = evolve(original, name="b")
    assert copy.items == original.items
    assert copy.items is not original.items
