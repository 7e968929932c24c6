"""Finds what an assertion shows, by evaluating it again with other values in place of those that it saw.

Only its operators are evaluated. A call is a value like any other, so nothing that the proof did happens twice.
"""

from __future__ import annotations

import ast
import copy
import re
from enum import Enum
from types import ModuleType
from typing import Any, Callable, NamedTuple

from .source import builtin_called, is_same_code, last_name, names_in
from .values import StandIn, Unknown, kind_of

_DISPLAYS = (ast.Tuple, ast.List, ast.Set)
_OPERATIONS = (ast.BoolOp, ast.UnaryOp, ast.Compare, ast.IfExp, *_DISPLAYS)
_PRESENCE_TESTS = ("hasattr", "callable")
# These give one type whatever they are handed. The value serves where the real one was not seen.
_CONVERSIONS = {"len": 1, "str": "text", "repr": "text", "hasattr": True, "callable": True}
_MODULE_LOOKUPS = ("find_spec", "import_module")
_OTHER_NUMBERS = (1, 10**30)
_ALWAYS_TRUE = (ast.Lambda, ast.GeneratorExp)

ValueOf = Callable[[ast.expr], object]


class Reach(Enum):
    """The least that must change for a check to fail."""

    VALUE = "another value"
    TYPE = "another type"
    ONE_VALUE = "the one value that it rules out"
    PRESENCE = "None, nothing, or a missing name"
    AGREEMENT = "two runs of the same code differ"
    ALTERNATIVES = "none of several outcomes"
    NO_ERROR = "an error"
    NOTHING = "it cannot fail"


class Disturbance(NamedTuple):
    reach: Reach
    value: object


def conjuncts(condition: ast.expr) -> list[ast.expr]:
    """`assert a and b` is two assertions."""
    if not (isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.And)):
        return [condition]
    parts = []
    for value in condition.values:
        parts += conjuncts(value)
    return parts


def reach_of(condition: ast.expr, value_of: ValueOf) -> Reach:
    """For a condition that held. One that cannot be evaluated with stand-ins depends on the real values."""
    formula = _Formula(condition, value_of)
    reach = Reach.VALUE
    if formula.evaluate({}):
        reach = formula.least_change_that_fails()
    if reach is Reach.NOTHING and _compares_two_runs(condition):
        return Reach.AGREEMENT
    if reach is not Reach.NOTHING and _has_alternatives(condition):
        return Reach.ALTERNATIVES
    return reach


class _Formula(ast.NodeTransformer):
    """A condition with a variable for each of its inputs. Inputs that have the same code share one."""

    def __init__(self, condition: ast.expr, value_of: ValueOf) -> None:
        self._value_of = value_of
        self._variables: dict[str, str] = {}
        self._inputs: dict[str, ast.expr] = {}
        self._constants: list[object] = []
        self._values: dict[str, object] = {}
        expression = ast.Expression(self.visit(copy.deepcopy(condition)))
        self._code = compile(ast.fix_missing_locations(expression), "<condition>", "eval")

    def visit(self, node: Any) -> Any:
        if builtin_called(node) in _FUNCTIONS:
            node.args = [self.visit(argument) for argument in node.args]
            return node
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Eq, ast.NotEq)):
            node.left, *node.comparators = [self._operand(side) for side in (node.left, *node.comparators)]
            return node
        is_negative_number = isinstance(getattr(node, "op", None), ast.USub)
        if (isinstance(node, _OPERATIONS) and not is_negative_number) or not isinstance(node, ast.expr):
            return self.generic_visit(node)
        return self._variable_for(node)

    def _operand(self, node: ast.expr) -> Any:
        """A list is compared as a whole."""
        return self._variable_for(node) if isinstance(node, _DISPLAYS) else self.visit(node)

    def _variable_for(self, node: ast.expr) -> ast.Name:
        variable = self._variables.setdefault(ast.dump(node), f"input_{len(self._variables)}")
        try:
            self._values[variable] = ast.literal_eval(node)
            self._constants.append(self._values[variable])
        except (ValueError, TypeError):
            self._add_input(variable, node)
        return ast.Name(variable, ast.Load())

    def _add_input(self, variable: str, node: ast.expr) -> None:
        if isinstance(node, _ALWAYS_TRUE):
            self._values[variable] = StandIn(object)
            return
        value = self._value_of(node)
        if kind_of(value) is Unknown:
            value = _CONVERSIONS.get(builtin_called(node), value)
        self._values.setdefault(variable, value)
        is_imported = isinstance(node, ast.Name) and kind_of(value) is ModuleType
        if type(value).__name__ != "_ANY" and not is_imported:
            self._inputs[variable] = node

    def evaluate(self, changes: dict[str, object]) -> bool | None:
        """None for an error, since a check that merely breaks has not failed for the right reason."""
        try:
            return bool(eval(self._code, {**_FUNCTIONS, **self._values, **changes}))
        except Exception:
            return None

    def least_change_that_fails(self) -> Reach:
        """Beside other inputs, a class is what they are compared with."""
        results = [variable for variable in self._inputs if not isinstance(self._values[variable], type)]
        failing = set()
        for variable in results or self._inputs:
            for disturbance in self._disturbances(variable):
                if self.evaluate({variable: disturbance.value}) is False:
                    failing.add(disturbance.reach)
        return min(failing, key=list(Reach).index, default=Reach.NOTHING)

    def _disturbances(self, variable: str) -> list[Disturbance]:
        node, value = self._inputs[variable], self._values[variable]
        function = builtin_called(node)
        if function in _PRESENCE_TESTS:
            return [Disturbance(Reach.PRESENCE, False), Disturbance(Reach.VALUE, True)]

        others = _other_values(node, value, self._constants)
        empties = _empty_values(value, may_be_negative=function != "len")
        disturbances = []
        if function not in _CONVERSIONS:
            others += self._values_compared_with(variable)
            empties += [None, *(constant for constant in self._constants if not constant)]
            disturbances.append(Disturbance(Reach.TYPE, _foreign_to(value)))
            disturbances += [Disturbance(Reach.ONE_VALUE, other) for other in self._values.values() if other]
        else:
            same_kind = [constant for constant in self._constants if constant and type(constant) is type(value)]
            disturbances += [Disturbance(Reach.ONE_VALUE, constant) for constant in same_kind]
        disturbances += [Disturbance(Reach.VALUE, other) for other in others]
        return disturbances + [Disturbance(Reach.PRESENCE, empty) for empty in empties]

    def _values_compared_with(self, variable: str) -> list[object]:
        """`a is not b` fails for b, and `not isinstance(a, B)` for a B."""
        values: list[object] = []
        for other in self._inputs:
            value = self._values[other]
            if other != variable and isinstance(value, type) and not isinstance(self._values[variable], type):
                values.append(StandIn(value))
            elif other != variable:
                values.append(value)
        return values


def _is_instance(value: object, classes: Any) -> bool:
    return issubclass(kind_of(value), classes)


_FUNCTIONS = {"isinstance": _is_instance, "type": kind_of, "bool": bool}


def _other_values(node: ast.expr, value: object, constants: list[object]) -> list[object]:
    """Of the same type, and not empty."""
    kind = kind_of(value)
    if kind is bool:
        return [not value]
    if value is None:
        return [StandIn(object)]
    if isinstance(node, ast.BinOp):  # as in `flags & READ`
        return [0, *_OTHER_NUMBERS]
    if isinstance(value, (int, float)):
        return [kind(number) for number in _other_numbers(value, constants)]
    if isinstance(value, (str, bytes)):
        return _other_texts(value, constants)
    if isinstance(value, type):
        return [Unknown]
    others: list[object] = [StandIn(kind), StandIn(kind, holds_anything=True)]
    if _is_an_answer(node, kind):
        others.append(StandIn(kind, is_true=False))
    if kind is re.Match or last_name(node) in _MODULE_LOOKUPS:
        others.append(None)
    return others


def _other_numbers(number: float, constants: list[object]) -> list[float]:
    """Negative ones only against a negative bound: `count > 0` shows no more than that there are some."""
    numbers = [abs(number) + 1, *_OTHER_NUMBERS]
    if any(isinstance(bound, (int, float)) and bound < 0 for bound in constants):
        numbers.append(-max(numbers))
    return numbers


def _other_texts(text: Any, constants: list[object]) -> list[object]:
    filler: Any = "~" if isinstance(text, str) else b"~"
    mentioned = [constant for constant in constants if type(constant) is type(text)]
    return [filler, text[:1], filler.join([text, *mentioned, filler])]


def _is_an_answer(node: ast.expr, kind: type) -> bool:
    """Whether its truth is a yes or a no, as that of a search or of NumPy's bool is."""
    if kind is Unknown or any("__bool__" in vars(base) for base in kind.__mro__):
        return True
    if isinstance(node, (ast.ListComp, ast.SetComp, ast.DictComp)):
        return any(loop.ifs for loop in node.generators)
    return False


def _empty_values(value: object, may_be_negative: bool) -> list[object]:
    kind = kind_of(value)
    if kind in (int, float):
        return [kind(0), kind(-1)] if may_be_negative else [0]
    if kind in (str, bytes, list, tuple, dict, set):
        return [kind()]
    return []


def _foreign_to(value: object) -> StandIn:
    """Whatever else is caught is an error too."""
    if issubclass(kind_of(value), BaseException):
        return StandIn(Exception)
    return StandIn(object)


def _adapts(side: ast.expr, other: ast.expr) -> bool:
    """`result or expected`, or an expected value that is chosen by looking at the result."""
    if isinstance(side, ast.IfExp):
        return not names_in(side.test).isdisjoint(names_in(other) | names_in(side.body) | names_in(side.orelse))
    return isinstance(side, ast.BoolOp)


def _lists_several(node: ast.expr) -> bool:
    return isinstance(node, _DISPLAYS) and len(node.elts) > 1


def _compares_two_runs(condition: ast.expr) -> bool:
    if not isinstance(condition, ast.Compare) or isinstance(condition.left, ast.Name):
        return False
    return is_same_code(condition.left, condition.comparators[0])


def _has_alternatives(condition: ast.expr) -> bool:
    """`a or b`, `a if b else c`, `any([a, b])`, `result in (a, b)`, or `results.get(key, a) == a`."""
    if isinstance(condition, (ast.BoolOp, ast.IfExp)):
        return True
    if isinstance(condition, ast.Call) and builtin_called(condition) == "any":
        return any(_lists_several(argument) for argument in condition.args)
    if not isinstance(condition, ast.Compare):
        return False
    left, operator, right = condition.left, condition.ops[0], condition.comparators[0]
    if isinstance(operator, ast.In):
        return _lists_several(right)
    if _adapts(left, right) or _adapts(right, left):
        return True
    if isinstance(left, ast.Call) and (last_name(left), len(left.args)) in (("get", 2), ("getattr", 3)):
        return isinstance(operator, (ast.Eq, ast.Is)) and is_same_code(left.args[-1], right)
    return False
