"""Which import a name in Python code stands for.

The order of statements is not followed. A name stands for an import only if every binding of it in its scope agrees.
"""

from __future__ import annotations

import _ast as ast

from apiproof.source.python.syntax import split_attributes
from apiproof.source.reference import INSTANCE
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_HOPS = 20  # from one alias to the next


class Target(Struct):
    """A module, or something inside one. `from a.b import c` binds `c` to the module `a.b` with the names `c`."""

    module: str
    names: tuple[str, ...] = ()


class Alias:
    """A name's value is that of an expression, as in `C = kit.Client`, or an instance of it: `c = kit.Client()`."""

    __slots__ = ("expression", "is_instance")

    def __init__(self, expression: Any, *, is_instance: bool) -> None:
        self.expression = expression
        self.is_instance = is_instance


class Scope:
    """The names that one module, class, function or comprehension binds."""

    def __init__(self, outer: Scope | None, *, is_class: bool = False) -> None:
        self.outer = outer
        self.is_class = is_class
        self._bindings: dict[str, list[Target | Alias | None]] = {}
        self._resolved: dict[str, Target | None] = {}

    def bind(self, name: str, value: Target | Alias | None) -> None:
        """None is a value that cannot be followed."""
        self._bindings.setdefault(name, []).append(value)

    def settle(self, name: str, target: Target) -> None:
        """Whatever else binds it, this is what the name stands for."""
        self._bindings[name] = [target]

    def shadow(self, name: str) -> None:
        """The name is given some value here, so it no longer stands for an import."""
        self.bind(name, None)

    def shadow_here_and_outside(self, name: str) -> None:
        scope: Scope | None = self
        while scope:
            scope.shadow(name)
            scope = scope.outer

    def shadow_all_but_modules(self) -> None:
        """A star import may rebind any name that is bound so far, but it hardly ever rebinds a module's."""
        for name, values in self._bindings.items():
            if not all(isinstance(value, Target) and not value.names for value in values):
                self.shadow(name)

    def resolve(self, name: str, hops: int = 0) -> Target | None:
        """What the name stands for in this scope. Ask only once the whole file has been walked."""
        owner = self._owner_of(name)
        if owner is None or hops > _MOST_HOPS:
            return None
        if name not in owner._resolved:
            owner._resolved[name] = None  # ends the circle in `node = node.next`
            owner._resolved[name] = owner._agreed_target(name, hops)
        return owner._resolved[name]

    def _owner_of(self, name: str) -> Scope | None:
        """The nearest scope that binds the name. A class's names are not visible from its methods."""
        if name in self._bindings:
            return self
        scope = self.outer
        while scope and (scope.is_class or name not in scope._bindings):
            scope = scope.outer
        return scope

    def _agreed_target(self, name: str, hops: int) -> Target | None:
        targets = {self._follow(value, hops) for value in self._bindings[name]}
        if len(targets) > 1:
            return None
        return targets.pop()

    def _follow(self, value: Target | Alias | None, hops: int) -> Target | None:
        if not isinstance(value, Alias):
            return value
        base, attributes = split_attributes(value.expression)
        if type(base) is not ast.Name:
            return None
        target = self.resolve(base.id, hops + 1)
        if target is None:
            return None
        names = [*target.names, *(attribute.attr for attribute in attributes)]
        if value.is_instance:
            names.append(INSTANCE)
        return Target(target.module, tuple(names))
