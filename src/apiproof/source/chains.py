"""The way from an import to each name that code uses, through variables, calls and the file's own definitions.

`Reference` has only what is certain, since it can deny a write. A chain only informs, so it follows values further.
"""

from __future__ import annotations

from apiproof.source.reference import INSTANCE
from apiproof.support.struct import Struct

OWN = ""  # as a module: the file itself
PART = "[]"  # as a step: something that a value holds or hands out, such as an item or a callback's argument
_MOST_STEPS = 40


class Chain(Struct):
    """`httpx.Client().get` has the module httpx and the steps Client, () and get."""

    module: str
    steps: tuple[str, ...] = ()

    def then(self, *steps: str) -> Chain:
        return Chain(self.module, (*self.steps, *steps)[:_MOST_STEPS])


class Use(Struct):
    line: int
    chain: Chain
    keyword: str = ""  # that the chain's last name is called with; in JavaScript, a key of an object argument


class Outline:
    """What one file uses, and what the names that it defines stand for."""

    def __init__(self) -> None:
        self.uses: list[Use] = []
        self.star_modules: list[str] = []  # all of whose names it takes over
        self._definitions: dict[tuple[str, ...], Chain | None] = {}

    def use(self, line: int, chain: Chain | None, keyword: str = "") -> None:
        if chain:
            self.uses.append(Use(line, chain, keyword))

    def define(self, own: Chain | None, value: Chain | None) -> None:
        """Such as `make_client()` or `Shop().client`. None is a value that cannot be followed; a known one wins."""
        if own and own.module == OWN and self._definitions.get(own.steps) is None:
            self._definitions[own.steps] = value

    def defines(self, name: str) -> bool:
        return (name,) in self._definitions

    def expand(self, steps: tuple[str, ...]) -> Chain | None:
        """The steps from one of the file's own names, with the longest start that is defined put in its place."""
        for length in range(len(steps), 0, -1):
            if steps[:length] in self._definitions:
                return follow(self._definitions[steps[:length]], *steps[length:])
        return None


def follow(chain: Chain | None, *steps: str) -> Chain | None:
    return chain.then(*steps) if chain else None


def result_of(chain: Chain | None) -> Chain | None:
    return follow(chain, INSTANCE)
