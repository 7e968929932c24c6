"""A package with each kind of thing that the name check must read rightly. The interpreter judges the tests."""

import contextlib
import dataclasses
import enum
import functools
import typing
from typing import TYPE_CHECKING, NamedTuple

from . import base as foundations
from .base import *
from .base import Base
from .tools import helper as helper

if TYPE_CHECKING:
    from .tools import Hint

try:
    from ._fast import speed
except ImportError:

    def speed(level):
        return level


temporary = 1
del temporary
for name in ("left", "right"):
    globals()[name] = name
Maker = Base


def labelled(thing):
    thing.__module__ = "kit"
    return thing


def lenient(function):
    @functools.wraps(function)
    def wrapper(*args, extra=None, **kwargs):
        return function(*args, **kwargs)

    return wrapper


def plain(first, /, second=2, *, third=3):
    return first


def anything(first=(nothing := 0), **options):
    return options


@lenient
def wrapped(first=1):
    return first


@labelled
@contextlib.contextmanager
def managed(first=1):
    yield


@typing.overload
def twice(first: int): ...
@typing.overload
def twice(*, text: str): ...
def twice(first=1, *, text=""):
    return first


class Client(Base):
    limit = 1

    @classmethod
    def make(cls, url=""):
        return cls()


class Both(foundations.Mixin, Base):
    pass


class Meta(type):
    def __getattr__(cls, name):
        return name

    def __call__(cls, **options):
        return options


class Magic(metaclass=Meta):
    def __init__(self):
        pass


class Child(Magic):
    def __init__(self):
        pass


class Table(dict):
    pass


class Colour(enum.Enum):
    RED = 1


@dataclasses.dataclass
class Point:
    x: int = 0


@dataclasses.dataclass
class Spot(Point):
    y: int = 0


class Pair(NamedTuple):
    first: int = 0


class Slotted:
    names = ("row",)
    __slots__ = names


class Filled:
    pass


for name in ("one",):
    setattr(Filled, name, 1)
foundations.patched = 1
