"""Conditions that come out the same whatever the package does."""

from __future__ import annotations

import ast
from itertools import product

from .source import bound_name, constant_value, contains, last_name, names_in

_OPPOSITE_OPERATORS = [{ast.Eq, ast.NotEq}, {ast.Is, ast.IsNot}, {ast.In, ast.NotIn}]
_REFLEXIVE_OPERATORS = (ast.Eq, ast.Is, ast.LtE, ast.GtE)
_BUILTINS_THAT_GIVE_A_BOOL = ("hasattr", "callable", "isinstance", "bool")


def never_none_names(tree: ast.AST) -> set[str]:
    """The variables that hold an imported module or a caught error."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update([bound_name(alias) for alias in node.names])
        elif isinstance(node, ast.ExceptHandler) and node.name:
            names.add(node.name)
    return names


def is_constant(test: ast.expr, never_none: set[str]) -> bool:
    if _is_truthy_by_type(test):
        return True
    if isinstance(test, ast.Name):
        return test.id in never_none
    if isinstance(test, ast.ListComp) and isinstance(test.elt, ast.Compare):  # `all` was forgotten
        return not any(loop.ifs for loop in test.generators)
    if isinstance(test, ast.UnaryOp):
        return is_constant(test.operand, never_none)
    if isinstance(test, ast.BoolOp):
        return _is_tautology(test) or all(is_constant(value, never_none) for value in test.values)
    if isinstance(test, ast.Compare) and len(test.ops) == 1 and _is_constant_comparison(test, never_none):
        return True
    if isinstance(test, ast.Call) and last_name(test) == "isinstance" and test.args:
        kind = last_name(test.args[-1])
        return kind == "object" or (kind == "bool" and _gives_a_bool(test.args[0]))
    return _called_builtin(test) == "type" or not names_in(test)


def _is_truthy_by_type(test: ast.expr) -> bool:
    """As in `assert (value, "why")`, where the tuple is tested and not the value."""
    if isinstance(test, (ast.Tuple, ast.List, ast.Set)):
        return any(not isinstance(element, ast.Starred) for element in test.elts)
    return isinstance(test, (ast.Lambda, ast.GeneratorExp, ast.JoinedStr))


def _is_constant_comparison(test: ast.Compare, never_none: set[str]) -> bool:
    left, operator, right = test.left, test.ops[0], test.comparators[0]
    if isinstance(operator, _REFLEXIVE_OPERATORS) and _compares_with_itself(test):
        return True
    if isinstance(operator, ast.GtE) and last_name(left) == "len" and constant_value(right) == 0:
        return True
    if isinstance(operator, ast.Eq) and _is_mock_any(right):
        return True
    if isinstance(operator, ast.In) and _gives_a_bool(left) and _lists_both_bools(right):
        return True
    is_against_none = isinstance(right, ast.Constant) and right.value is None
    return is_against_none and isinstance(left, ast.Name) and left.id in never_none


def _compares_with_itself(test: ast.Compare) -> bool:
    """Two calls that look the same may still give different values."""
    return _is_same_code(test.left, test.comparators[0]) and not contains(test.left, ast.Call)


def _is_mock_any(node: ast.expr) -> bool:
    return isinstance(node, ast.Attribute) and node.attr == "ANY" and last_name(node.value) == "mock"


def _lists_both_bools(node: ast.expr) -> bool:
    if not isinstance(node, (ast.Tuple, ast.List, ast.Set)):
        return False
    return {True, False} <= {constant_value(element) for element in node.elts}


def _gives_a_bool(node: ast.expr) -> bool:
    return _called_builtin(node) in _BUILTINS_THAT_GIVE_A_BOOL


def _called_builtin(node: ast.expr) -> str | None:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return node.func.id
    return None


def _is_tautology(test: ast.BoolOp) -> bool:
    """`x or True`, `x or not x`, `x == y or x != y`."""
    if not isinstance(test.op, ast.Or):
        return False
    if any(_is_plainly_true(value) for value in test.values):
        return True
    return any(_negates(one, other) for one, other in product(test.values, test.values))


def _is_plainly_true(node: ast.expr) -> bool:
    if isinstance(node, ast.Compare) and len(node.ops) == 1 and isinstance(node.ops[0], ast.Eq):
        return _compares_with_itself(node)
    return bool(constant_value(node))


def _negates(one: ast.expr, other: ast.expr) -> bool:
    if isinstance(one, ast.Compare) and isinstance(other, ast.Compare):
        operators = {type(operator) for operator in one.ops + other.ops}
        return (
            operators in _OPPOSITE_OPERATORS
            and _is_same_code(one.left, other.left)
            and _is_same_code(one.comparators[-1], other.comparators[-1])
        )
    return isinstance(one, ast.UnaryOp) and isinstance(one.op, ast.Not) and _is_same_code(one.operand, other)


def _is_same_code(one: ast.AST, other: ast.AST) -> bool:
    return ast.dump(one) == ast.dump(other)
