"""Finds the places where a proof could fail, and what is wrong with those where it could not."""

from __future__ import annotations

import ast
from typing import Iterator, NamedTuple

from . import catching
from .constants import is_constant, never_none_names
from .literals import Literals
from .report import Flaw
from .source import FUNCTIONS, WITHS, Source, contains, header, header_calls, last_name, statements_in

_MOCK_ASSERTIONS = ("assert_called", "assert_await", "assert_any", "assert_has", "assert_not")


class Check(NamedTuple):
    trigger: ast.stmt  # once this has run, the check has
    subjects: list[ast.stmt]  # what is being checked
    flaw: Flaw | None
    must_reach: ast.stmt | None = None  # an assertion among the subjects, which has to run too


def find_checks(source: Source) -> list[Check]:
    return list(_Finder(source).checks())


class _Finder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._literals = Literals(source)
        self._never_none = never_none_names(source.tree)
        self._helpers = {statement.name for statement in source.statements if isinstance(statement, FUNCTIONS)}

    def checks(self) -> Iterator[Check]:
        for statement in self._source.statements:
            if catching.always_fails(statement):
                yield self._guard_of(statement)
            elif isinstance(statement, ast.Assert):
                yield Check(statement, [statement], self._flaw(statement, statement.test, [statement.test]))
            elif isinstance(statement, WITHS):
                yield from self._expectations(statement)
            elif not isinstance(statement, FUNCTIONS):
                yield from self._assertion_calls(statement)

    def _flaw(self, statement: ast.stmt, test: ast.expr | None, inputs: list[ast.expr]) -> Flaw | None:
        """`test` is the condition that the statement asserts, if it has one. `inputs` are the values that it reads."""
        if catching.is_swallowed(statement, self._source):
            return Flaw.SWALLOWED
        if test is not None:
            if is_constant(test, self._never_none):
                return Flaw.CONSTANT
            if catching.tests_flag_of_any_exception(test, self._source.scope_of(statement)):
                return Flaw.ANY_EXCEPTION
        if inputs and all(self._literals.is_literal(value) for value in inputs):
            return Flaw.LITERAL
        return None

    def _expectations(self, statement: ast.With | ast.AsyncWith) -> Iterator[Check]:
        """`with pytest.raises(…):` and the like."""
        for manager in header(statement):
            if isinstance(manager, ast.Call) and catching.is_expectation(manager):
                body = statements_in(statement.body)
                flaw = self._expectation_flaw(statement, manager, body)
                yield Check(statement, body, flaw, _closing_assertion(statement.body))

    def _expectation_flaw(self, statement: ast.stmt, expectation: ast.Call, body: list[ast.stmt]) -> Flaw | None:
        if catching.accepts_any_exception(expectation):
            return Flaw.ANY_EXCEPTION
        if all(isinstance(step, (ast.Raise, ast.Pass)) for step in body):
            return Flaw.CONSTANT
        inputs = []
        if all(isinstance(step, (ast.Expr, ast.Assert)) for step in body):
            for step in body:
                inputs += header(step)
        return self._flaw(statement, None, inputs)

    def _assertion_calls(self, statement: ast.stmt) -> Iterator[Check]:
        """`self.assertEqual(…)`, `numpy.testing.assert_allclose(…)`, `pytest.raises(Error, function)`."""
        for call in header_calls(statement):
            name = last_name(call)
            if catching.is_expectation(call):
                if len(call.args) > 1:  # it has a function to call
                    flaw = Flaw.ANY_EXCEPTION if catching.accepts_any_exception(call) else None
                    yield Check(statement, [statement], flaw)
            elif name.startswith("assert") and name not in self._helpers:
                # What a mock's assertion reads is the mock, and not its arguments.
                inputs = [] if name.startswith(_MOCK_ASSERTIONS) else call.args
                yield Check(statement, [statement], self._flaw(statement, _as_condition(name, inputs), inputs))

    def _guard_of(self, failure: ast.stmt) -> Check:
        """`pytest.fail()` or `assert False` checks whatever keeps the test from reaching it."""
        for parent, child in self._source.ancestry(failure):
            guard = _early_return_before(parent, child) or parent
            if isinstance(guard, ast.Try):
                return self._try_as_guard(guard, child, failure)
            if isinstance(guard, (ast.If, ast.While)):
                return Check(guard, [guard], self._flaw(failure, guard.test, [guard.test]))
            if isinstance(guard, ast.stmt) and not isinstance(guard, (*WITHS, *FUNCTIONS)):
                return Check(guard, [guard], self._flaw(failure, None, []))
        return Check(failure, [failure], Flaw.CONSTANT)

    def _try_as_guard(self, guard: ast.Try, branch: ast.AST, failure: ast.stmt) -> Check:
        """`branch` is the statement or handler that holds the failure."""
        subjects = [statement for statement in statements_in(guard.body) if statement is not failure]
        expects_an_error = branch not in guard.handlers
        if expects_an_error and any(catching.ignores_any_exception(handler) for handler in guard.handlers):
            return Check(guard.body[0], subjects, Flaw.ANY_EXCEPTION)
        return Check(guard.body[0], subjects, self._flaw(failure, None, []))


def _closing_assertion(block: list[ast.stmt]) -> ast.stmt | None:
    """An assertion at the end of a block that should raise is likely to come after the line that does."""
    last = block[-1]
    if isinstance(last, ast.Assert) and not catching.always_fails(last):
        return last
    return None


def _early_return_before(parent: ast.AST, child: ast.AST) -> ast.AST | None:
    """The nearest earlier statement of the block that may return."""
    block: list[ast.AST] = getattr(parent, "body", [])
    if child not in block:
        return None
    for statement in reversed(block[: block.index(child)]):
        if contains(statement, ast.Return):
            return statement
    return None


def _as_condition(assertion: str, arguments: list[ast.expr]) -> ast.expr | None:
    """What an `assert` statement would test in place of a call such as `assertEqual(a, b)`."""
    if not arguments:
        return None
    if assertion in ("assertTrue", "assertIsNotNone"):
        return arguments[0]
    if assertion in ("assertFalse", "assertIsNone"):
        return ast.UnaryOp(ast.Not(), arguments[0])
    name = assertion.lower()
    if name.endswith(("equal", "assertis", "allclose")) and "not" not in name and len(arguments) > 1:
        return ast.Compare(arguments[0], [ast.Eq()], [arguments[1]])
    return None
