"""A frozen dataclass for the hook's warm path, where importing `dataclasses` or `typing` costs too much."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, NoReturn

    from typing_extensions import Self, dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda cls: cls


@dataclass_transform(frozen_default=True)
class Struct:
    """Annotated names are the fields, after those of the base classes. Class attributes are their defaults."""

    _fields: ClassVar[tuple[str, ...]] = ()
    _known: ClassVar[frozenset[str]]
    _required: ClassVar[frozenset[str]]
    _fewest_values: ClassVar[int]  # that fill every required field by position

    def __init_subclass__(cls) -> None:
        names: list[str] = []
        for base in reversed(cls.__bases__):
            names += getattr(base, "_fields", ())
        names += cls.__annotations__
        cls._fields = tuple(dict.fromkeys(names))
        required = [name for name in cls._fields if not hasattr(cls, name)]
        cls._known = frozenset(cls._fields)
        cls._required = frozenset(required)
        cls._fewest_values = cls._fields.index(required[-1]) + 1 if required else 0

    def __init__(self, /, *values: Any, **named: Any) -> None:
        # This runs thousands of times in a hook, so it only counts and compares. `_misuse` finds the words.
        state = self.__dict__
        state.update(zip(self._fields, values))  # noqa: B905  # passing `strict` would cost as much as the checks
        if named:
            state.update(named)
            is_complete = self._known.issuperset(named) and state.keys() >= self._required
        else:
            is_complete = len(values) >= self._fewest_values
        if not is_complete or len(state) != len(values) + len(named):
            raise TypeError(f"{type(self).__name__} {self._misuse(values, named)}")

    def _misuse(self, values: tuple[Any, ...], named: dict[str, Any]) -> str:
        if len(values) > len(self._fields):
            return f"takes at most {len(self._fields)} arguments, and was given {len(values)}"
        for name in named:
            if name not in self._known:
                return f"has no field {name!r}"
            if name in self._fields[: len(values)]:
                return f"was given {name!r} twice"
        missing = sorted(self._required.difference(self.__dict__))
        return f"was not given {', '.join(map(repr, missing))}"

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is frozen, so {name!r} cannot be set. Use replace()")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is frozen, so {name!r} cannot be deleted")

    def values(self) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in self._fields])

    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields}

    def given(self) -> dict[str, Any]:
        """The fields that are not empty."""
        return {name: value for name, value in self.fields().items() if value}

    def replace(self, /, **changes: Any) -> Self:
        fields = self.fields()
        fields.update(changes)
        return type(self)(**fields)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.values() == other.values()

    def __hash__(self) -> int:
        return hash(self.values())

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.fields().items())
        return f"{type(self).__name__}({fields})"
