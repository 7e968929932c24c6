import attrs
import pytest


def test_annotations():
    """attrs.define checks arguments against their type annotations and raises TypeError."""
    @attrs.define
    class User:
        age: int

    with pytest.raises(TypeError):
        User(age="old")
