"""What one test did. It holds none of the test's objects, so that they live no longer than without apiproof."""

from __future__ import annotations

import ast
from collections import Counter
from dataclasses import dataclass, field
from typing import Iterable, NamedTuple

from .origins import Origin
from .source import constant_value, header
from .values import Place, StandIn, Unknown, place_of


class Raised(NamedTuple):
    statement: ast.stmt
    kind: type
    is_the_proofs: bool  # a `raise` in the proof began it, as in a callback
    missing_name: str | None  # the keyword, or the attribute of a module, that it says does not exist


@dataclass
class Trace:
    executed: dict[ast.stmt, Origin] = field(default_factory=dict)
    values: dict[Place, object] = field(default_factory=dict)  # a snapshot of the first that each expression gave
    raised: set[Raised] = field(default_factory=set)
    generator_steps: Counter[int] = field(default_factory=Counter)  # of generator expressions, by their first line
    caught_assertion: str | None = None

    def value_of(self, node: ast.expr) -> object:
        return self.values.get(place_of(node), StandIn(Unknown))

    def origin_of(self, statements: Iterable[ast.stmt]) -> Origin:
        return max((self.executed.get(statement, Origin.NEITHER) for statement in statements), default=Origin.NEITHER)

    def texts(self) -> list[str]:
        """The strings that are written in the statements that ran."""
        texts = []
        for statement in self.executed:
            for expression in header(statement):
                texts += [text for text in map(constant_value, ast.walk(expression)) if isinstance(text, str)]
        return texts

    def results(self) -> set[ast.stmt]:
        """The statements that the package had a part in."""
        return {statement for statement, origin in self.executed.items() if origin is not Origin.NEITHER}

    def raised_in(self, statements: list[ast.stmt]) -> list[Raised]:
        return [raised for raised in self.raised if raised.statement in statements]
