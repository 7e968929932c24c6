"""The ways that a trace of a function can go."""

from __future__ import annotations


class Raised(Exception):
    """The traced code raises. An empty kind stands for any exception."""

    def __init__(self, kind: str, message: str = "") -> None:
        self.kind = kind
        self.message = message


class Choices:
    """The branches to take where a test cannot be decided. The first trace takes none of them."""

    def __init__(self) -> None:
        self._made: list[bool] = []
        self._position = 0

    def choose(self) -> bool:
        if self._position == len(self._made):
            self._made.append(False)
        self._position += 1
        return self._made[self._position - 1]

    def advance(self) -> bool:
        """Prepare the next trace. False if every branch has been taken."""
        while self._made and self._made[-1]:
            self._made.pop()
        self._position = 0
        if self._made:
            self._made[-1] = True
        return bool(self._made)
