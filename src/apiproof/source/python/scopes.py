"""Which import a name in Python code stands for."""

from __future__ import annotations

import _ast as ast

from apiproof.source.reference import INSTANCE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Target = tuple[str, tuple[str, ...]]  # a module, and names in it


class Scope:
    def __init__(self, outer: Scope | None, is_class: bool = False) -> None:
        self.outer, self.is_class = outer, is_class
        self.bound: dict[str, list[Any]] = {}  # each binding is a Target, an expression, or None
        self._targets: dict[str, Target | None] = {}

    def bind(self, name: str, to: Any = None) -> None:
        self.bound.setdefault(name, []).append(to)

    def target(self, name: str, hops: int = 0) -> Target | None:
        """What the name is wherever it is used, if all of its bindings agree."""
        scope: Scope | None = self
        while scope and (name not in scope.bound or (scope.is_class and scope is not self)):
            scope = scope.outer
        if scope is None or hops > 20:
            return None
        if name not in scope._targets:
            scope._targets[name] = None  # for `node = node.next`
            found = {it if it is None or type(it) is tuple else scope._aliased(it, hops) for it in scope.bound[name]}
            scope._targets[name] = found.pop() if len(found) == 1 else None
        return scope._targets[name]

    def _aliased(self, node: Any, hops: int) -> Target | None:
        made = (INSTANCE,) * (type(node) is ast.Call)
        base, chain = chain_of(node.func if made else node)
        target = self.target(base.id, hops + 1) if type(base) is ast.Name else None
        return target and (target[0], (*target[1], *(each.attr for each in chain), *made))


def chain_of(node: Any) -> tuple[Any, list[Any]]:
    chain = []
    while type(node) is ast.Attribute:
        chain.append(node)
        node = node.value
    return node, chain[::-1]
