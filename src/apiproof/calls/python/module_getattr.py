"""The names that a module's `__getattr__` can give, where it is simple enough to tell."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from apiproof.calls.python.syntax import (
    AnyFunction,
    ParsedModule,
    dotted,
    nodes_in_scope,
    string_value,
    variable_name,
)

_ANY_MODULE_GETATTR = re.compile(rb"(?m)^\s*(?:def __getattr__\((?!self|cls)|__getattr__\b)")


@dataclass(frozen=True)
class ServesNames:
    """It gives these names, and raises for any other."""

    names: set[str]


@dataclass(frozen=True)
class Forwards:
    """A shim for an old path: all that it returns is `getattr(variable, name)`."""

    function: ast.FunctionDef
    variable: str


def understand_getattr(module: ParsedModule) -> ServesNames | Forwards | None:
    """None if the module has no `__getattr__`, or one that may give anything."""
    function = _only_getattr(module)
    if function is None:
        return None
    return _NameTests(module, function).served_names() or _forwarding(function)


def _only_getattr(module: ParsedModule) -> ast.FunctionDef | None:
    """The function, if it is undecorated and nothing else in the text may replace it."""
    definitions = _getattrs_among(module.tree.body) or _getattrs_among(list(_through_ifs(module.tree.body)))
    if len(definitions) != 1 or len(_ANY_MODULE_GETATTR.findall(module.source)) != 1:
        return None
    function = definitions[0]
    if isinstance(function, ast.FunctionDef) and not function.decorator_list:
        return function
    return None


def _getattrs_among(block: list[ast.stmt]) -> list[ast.stmt]:
    return [node for node in block if isinstance(node, AnyFunction | ast.ClassDef) and node.name == "__getattr__"]


def _through_ifs(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in block:
        if isinstance(statement, ast.If):
            yield from _through_ifs(statement.body + statement.orelse)
        else:
            yield statement


class _MayReturnAnything(Exception):
    """A `return` can be reached with a name that no test has listed."""


class _NameTests:
    """Runs through the function with an unlisted name in mind, and collects the names that its tests do list."""

    def __init__(self, module: ParsedModule, function: ast.FunctionDef) -> None:
        self._module = module
        self._function = function
        parameters = [*function.args.posonlyargs, *function.args.args]
        self._parameter = parameters[0].arg if parameters else ""
        self._served: set[str] = set()

    def served_names(self) -> ServesNames | None:
        """None unless every `return` is behind a test of the name against literals, and all else ends in `raise`."""
        if self._parameter in _assigned_variables(self._function):
            return None
        try:
            if self._block_raises(self._function.body):
                return ServesNames(self._served)
        except _MayReturnAnything:
            pass
        return None

    def _block_raises(self, block: list[ast.stmt]) -> bool:
        """Whether it is sure to raise for an unlisted name. If not, it falls through."""
        return any(self._statement_raises(statement) for statement in block)

    def _statement_raises(self, statement: ast.stmt) -> bool:
        if isinstance(statement, ast.Raise):
            return True
        if isinstance(statement, ast.If):
            return self._if_raises(statement)
        if isinstance(statement, ast.Try) and ast.unparse(statement.body[0]) == f"return globals()[{self._parameter}]":
            # That only returns what the module has anyway. An unlisted name goes on to the handlers.
            handlers_raise = [self._block_raises(handler.body) for handler in statement.handlers]
            return bool(handlers_raise) and all(handlers_raise)
        if any(isinstance(node, ast.Return) for node in [statement, *nodes_in_scope(statement)]):
            raise _MayReturnAnything
        return False

    def _if_raises(self, statement: ast.If) -> bool:
        if (names := self._names_that_pass(statement.test)) is not None:
            if not _only_raises(statement.body):
                self._served.update(names)
            return self._block_raises(statement.orelse)
        if (names := self._compared_names(statement.test, ast.NotEq, ast.NotIn)) is not None:
            self._served.update(names)
            return self._block_raises(statement.body)
        # Both branches are read, since either may serve names or return.
        body_raises = self._block_raises(statement.body)
        else_raises = self._block_raises(statement.orelse)
        return body_raises and else_raises

    def _names_that_pass(self, test: ast.expr) -> list[str] | None:
        """The only names for which the test can be true. None if there may be others."""
        if not isinstance(test, ast.BoolOp):
            return self._compared_names(test, ast.Eq, ast.In)
        names = None
        for operand in test.values:
            operand_names = self._names_that_pass(operand)
            if operand_names is not None:
                names = (names or []) + operand_names
            elif isinstance(test.op, ast.Or):
                return None
        return names

    def _compared_names(
        self, test: ast.expr, with_one: type[ast.cmpop], with_many: type[ast.cmpop]
    ) -> list[str] | None:
        """The literals in a test like `name == "a"` or `name in ("a", "b")`, for the given pair of operators."""
        if not isinstance(test, ast.Compare) or len(test.ops) != 1 or dotted(test.left) != (self._parameter,):
            return None
        operator, other = test.ops[0], test.comparators[0]
        if isinstance(operator, with_one) and (name := string_value(other)):
            return [name]
        if isinstance(operator, with_many):
            return self._module.strings_in(other)
        return None


def _only_raises(block: list[ast.stmt]) -> bool:
    for statement in block:
        if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            return False
    return isinstance(block[-1], ast.Raise)


def _forwarding(function: ast.FunctionDef) -> Forwards | None:
    assigned = _assigned_variables(function)
    if not function.args.args or len(set(assigned)) < len(assigned):
        return None
    call = _only_returned_value(function)
    if not isinstance(call, ast.Call) or variable_name(call.func) != "getattr" or len(call.args) < 2:
        return None
    variable, name = variable_name(call.args[0]), variable_name(call.args[1])
    if not variable or name != function.args.args[0].arg or variable in assigned or name in assigned:
        return None
    has_default = len(call.args) > 2
    if has_default and not any(isinstance(node, ast.Raise) for node in nodes_in_scope(function)):
        return None
    return Forwards(function, variable)


def _only_returned_value(function: ast.FunctionDef) -> ast.expr | None:
    """The value of its one `return`, which must come last. For a variable, what was assigned to it."""
    nodes = list(nodes_in_scope(function))
    returns = [node for node in nodes if isinstance(node, ast.Return)]
    if len(returns) != 1 or returns[0] is not function.body[-1] or returns[0].value is None:
        return None
    value = returns[0].value
    if variable := dotted(value):
        for node in nodes:
            if isinstance(node, ast.Assign) and dotted(node.targets[0]) == variable:
                value = node.value
    return value


def _assigned_variables(function: ast.FunctionDef) -> list[str]:
    """Each as often as it is assigned."""
    nodes = nodes_in_scope(function)
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
