from functools import cached_property

import pytest

from apiproof.support.struct import Struct


class Point(Struct):
    x: int
    y: int
    label: str = ""

    @cached_property
    def neighbours(self):
        return [self.x - 1, self.x + 1]


class Pixel(Point):
    label: str = "pixel"
    colour: str = "black"


def test_fields_are_given_by_position_by_name_or_by_default():
    assert Point(1, 2) == Point(1, y=2) == Point(y=2, x=1, label="") == Point(1, 2, "")
    assert Point(1, 2).replace(y=3).fields() == {"x": 1, "y": 3, "label": ""}


@pytest.mark.parametrize(
    ("values", "named", "message"),
    [
        ((1, 2), {"lable": "a"}, "has no field 'lable'"),
        ((1,), {"z": 2}, "has no field 'z'"),
        ((), {}, "was not given 'x', 'y'"),
        ((1,), {}, "was not given 'y'"),
        ((1,), {"label": "a"}, "was not given 'y'"),
        ((1, 2, "a", 4), {}, "takes at most 3 arguments, and was given 4"),
        ((1, 2), {"x": 3}, "was given 'x' twice"),
    ],
)
def test_wrong_arguments_are_refused(values, named, message):
    with pytest.raises(TypeError, match=f"Point {message}"):
        Point(*values, **named)


def test_replace_refuses_a_misspelt_field():
    with pytest.raises(TypeError, match="has no field 'z'"):
        Point(1, 2).replace(z=3)


@pytest.mark.parametrize("name", ["x", "label", "other"])
def test_it_is_frozen(name):
    point = Point(1, 2)
    with pytest.raises(AttributeError, match="frozen"):
        setattr(point, name, 3)
    with pytest.raises(AttributeError, match="frozen"):
        delattr(point, name)
    assert point == Point(1, 2)


def test_a_cached_property_is_kept_and_is_no_field():
    point = Point(1, 2)
    assert point.neighbours is point.neighbours
    assert {point} == {Point(1, 2)}
    assert point.replace(x=5).neighbours == [4, 6]


def test_a_subclass_inherits_fields():
    assert Pixel(1, 2, colour="red").values() == (1, 2, "pixel", "red")
    with pytest.raises(TypeError, match="Pixel was not given 'y'"):
        Pixel(1)
