"""Expressions whose value does not depend on the package: always true, or made of literals."""

from __future__ import annotations

import ast

from .source import WITHS, Source, header, last_name, names_in

# What these give depends on their arguments alone.
_PURE = """
abs all any base64 bool bytes collections dict divmod enumerate float frozenset int isinstance itertools json len list
math max min operator range re repr reversed round set sorted str string sum tuple type zip
"""
_OPPOSITES = [{ast.Eq, ast.NotEq}, {ast.Is, ast.IsNot}, {ast.In, ast.NotIn}]


def is_constant(test: ast.expr, never_none: set[str]) -> bool:
    """Whether the test comes out the same whatever happens. `never_none` names modules and caught errors."""
    if isinstance(test, (ast.Tuple, ast.List, ast.Set)) and any(not isinstance(it, ast.Starred) for it in test.elts):
        return True
    if isinstance(test, (ast.Lambda, ast.GeneratorExp, ast.JoinedStr)):
        return True
    if isinstance(test, ast.ListComp) and isinstance(test.elt, ast.Compare):  # `all` was forgotten
        return not any(each.ifs for each in test.generators)
    if isinstance(test, ast.UnaryOp):
        return is_constant(test.operand, never_none)
    if isinstance(test, ast.BoolOp):
        if isinstance(test.op, ast.Or) and (any(map(_is_true, test.values)) or _has_opposites(test.values)):
            return True
        return all(is_constant(value, never_none) for value in test.values)
    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        left, operator, right = test.left, test.ops[0], test.comparators[0]
        if isinstance(operator, (ast.Eq, ast.Is, ast.LtE, ast.GtE)) and _same(left, right) and not _calls(left):
            return True
        if isinstance(operator, ast.GtE) and last_name(left) == "len" and getattr(right, "value", None) == 0:
            return True
        if _accepts_anything(left, operator, right):
            return True
        if isinstance(right, ast.Constant) and right.value is None and isinstance(left, ast.Name):
            return left.id in never_none
    if isinstance(test, ast.Call) and last_name(test) == "isinstance" and test.args:
        return last_name(test.args[-1]) == "object" or (last_name(test.args[-1]) == "bool" and _is_bool(test.args[0]))
    if isinstance(test, ast.Call) and getattr(test.func, "id", "") == "type":
        return True
    return test.id in never_none if isinstance(test, ast.Name) else not names_in(test)


def _accepts_anything(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> bool:
    if isinstance(operator, ast.Eq):
        return isinstance(right, ast.Attribute) and (last_name(right.value), right.attr) == ("mock", "ANY")
    choices = {getattr(each, "value", None) for each in getattr(right, "elts", ())}
    return isinstance(operator, ast.In) and _is_bool(left) and {True, False} <= choices


def _is_bool(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("hasattr", "callable", "isinstance", "bool")


def _is_true(node: ast.expr) -> bool:
    if isinstance(node, ast.Compare) and len(node.ops) == 1 and isinstance(node.ops[0], ast.Eq):
        return _same(node.left, node.comparators[0]) and not _calls(node)
    return isinstance(node, ast.Constant) and bool(node.value)


def _has_opposites(values: list[ast.expr]) -> bool:
    return any(_opposes(one, other) for one in values for other in values)


def _opposes(one: ast.expr, other: ast.expr) -> bool:
    if isinstance(one, ast.Compare) and isinstance(other, ast.Compare):
        sides = _same(one.left, other.left) and _same(one.comparators[-1], other.comparators[-1])
        return sides and {type(operator) for operator in one.ops + other.ops} in _OPPOSITES
    return isinstance(one, ast.UnaryOp) and isinstance(one.op, ast.Not) and _same(one.operand, other)


def _same(one: ast.AST, other: ast.AST) -> bool:
    return ast.dump(one) == ast.dump(other)


def _calls(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Call) for each in ast.walk(node))


class Literals:
    """Knows which variables can hold only what the proof itself wrote down."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._known: dict[ast.AST, set[str]] = {}
        self._pure = set(_PURE.split()) - set(filter(None, map(_shadowing, ast.walk(source.tree))))

    def is_literal(self, node: ast.AST) -> bool:
        return _free_names(node) <= self._names(self._source.scope_of(node))

    def _names(self, scope: ast.AST) -> set[str]:
        if scope not in self._known:
            outer = self._pure if scope is self._source.tree else self._names(self._source.tree)
            parameters = {node.arg for node in ast.walk(scope) if isinstance(node, ast.arg)}
            assigned = names_in(scope, ast.Store)
            names = (outer - parameters) | (assigned - parameters)
            while spoiled := {name for name in names & assigned if not self._stays_literal(name, scope, names)}:
                names -= spoiled
            self._known[scope] = names
        return self._known[scope]

    def _stays_literal(self, name: str, scope: ast.AST, names: set[str]) -> bool:
        """It is always assigned a literal, unconditionally, and nothing else gets the chance to change it."""
        mentions = [
            statement
            for statement in ast.walk(scope)
            if isinstance(statement, ast.stmt) and any(name in _all_names(part) for part in _parts(statement))
        ]
        stores = [each for each in mentions if any(name in names_in(part, ast.Store) for part in _parts(each))]
        if not all(self._assigns_literal(statement, scope, names) for statement in stores):
            return False
        if all(isinstance(getattr(statement, "value", None), ast.Constant) for statement in stores):
            return True
        checks = (statement for statement in mentions if statement not in stores)
        return all(
            isinstance(statement, (ast.Assert, ast.Assign)) and _free_names(statement) <= names and _is_plain(statement)
            for statement in checks
        )

    def _assigns_literal(self, statement: ast.stmt, scope: ast.AST, names: set[str]) -> bool:
        parents = [parent for parent, _ in self._source.around(statement)]
        is_certain = parents[-1] is scope and all(isinstance(parent, WITHS) for parent in parents[:-1])
        return is_certain and isinstance(statement, (ast.Assign, ast.AnnAssign)) and _free_names(statement) <= names


def _shadowing(node: ast.AST) -> str | None:
    """A name that the proof gives another meaning: `from pkg import json`, `def sum`."""
    if isinstance(node, ast.alias):
        return node.asname
    if isinstance(node, ast.ImportFrom):
        return next((each.name for each in node.names if each.name in _PURE.split()), None)
    return getattr(node, "name", None)


def _parts(statement: ast.stmt) -> list[ast.AST]:
    return [*header(statement), *(item.optional_vars for item in getattr(statement, "items", ()) if item.optional_vars)]


def _is_plain(statement: ast.stmt) -> bool:
    return all(isinstance(target, (ast.Name, ast.Tuple)) for target in getattr(statement, "targets", ()))


def _all_names(node: ast.AST) -> set[str]:
    return names_in(node) | names_in(node, ast.Store)


def _free_names(node: ast.AST) -> set[str]:
    loops = (each.target for each in ast.walk(node) if isinstance(each, ast.comprehension))
    return names_in(node) - {name for target in loops for name in names_in(target, ast.Store)}
