"""Finds the places where a proof could fail."""

from __future__ import annotations

import ast
from typing import Iterator, NamedTuple

from . import catching
from .literals import Literals
from .report import Flaw
from .source import (
    FUNCTIONS,
    WITHS,
    Source,
    contains,
    header,
    header_calls,
    last_name,
    names_in,
    statements_in,
    substituted,
)

_MOCK_ASSERTIONS = ("assert_called", "assert_await", "assert_any", "assert_has", "assert_not")
_UNITTEST_CONDITIONS = {
    "assertTrue": "first",
    "assertFalse": "not first",
    "assertIsNone": "first is None",
    "assertIsNotNone": "first is not None",
    "assertEqual": "first == second",
    "assertNotEqual": "first != second",
    "assertIs": "first is second",
    "assertIn": "first in second",
    "assertGreater": "first > second",
    "assertGreaterEqual": "first >= second",
    "assertIsInstance": "isinstance(first, second)",
}
_TAKES_ONE_VALUE = ("assertTrue", "assertFalse", "assertIsNone", "assertIsNotNone")


class Check(NamedTuple):
    statement: ast.stmt  # once this has run, the check has
    subjects: list[ast.stmt]  # what is being checked
    flaw: Flaw | None = None  # that shows without running it
    condition: ast.expr | None = None  # that must be true
    message: ast.expr | None = None
    expectation: ast.Call | None = None  # such as `pytest.raises(…)`
    only_forbids_errors: bool = False


def find_checks(source: Source) -> list[Check]:
    return list(_Finder(source).checks())


class _Finder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._literals = Literals(source)
        self._helpers = {statement.name for statement in source.statements if isinstance(statement, FUNCTIONS)}

    def checks(self) -> Iterator[Check]:
        for statement in self._source.statements:
            if catching.always_fails(statement):
                yield self._guard_of(statement)
            elif isinstance(statement, ast.Assert):
                yield Check(statement, [statement], self._flaw([statement.test]), statement.test, statement.msg)
            elif isinstance(statement, WITHS):
                yield from self._expectations(statement)
            elif self._is_dropped(statement):
                yield Check(statement, [statement], Flaw.UNASSERTED)
            elif not isinstance(statement, FUNCTIONS):
                yield from self._assertion_calls(statement)

    def _flaw(self, inputs: list[ast.expr]) -> Flaw | None:
        if not inputs:
            return None
        if not any(names_in(value) for value in inputs):
            return Flaw.CONSTANT
        if all(self._literals.is_literal(value) for value in inputs):
            return Flaw.LITERAL
        return None

    def _is_dropped(self, statement: ast.stmt) -> bool:
        """A comparison with no `assert`, unless it is there to raise, or `pytest.raises(Error)` with no `with`."""
        if not isinstance(statement, ast.Expr):
            return False
        value = statement.value
        if isinstance(value, ast.Compare):
            blocks = self._source.ancestors(statement)
            return not any(catching.expects_an_error(block) for block in blocks)
        return isinstance(value, ast.Call) and last_name(value) in ("raises", "assertRaises") and len(value.args) < 2

    def _expectations(self, statement: ast.With | ast.AsyncWith) -> Iterator[Check]:
        """`with pytest.raises(…):` and the like."""
        for manager in catching.managers_of(statement):
            if catching.is_expectation(manager):
                body = statements_in(statement.body)
                yield Check(statement, body, self._flaw_of_block(body), expectation=manager)

    def _flaw_of_block(self, body: list[ast.stmt]) -> Flaw | None:
        if all(isinstance(step, (ast.Raise, ast.Pass)) for step in body):
            return Flaw.CONSTANT
        inputs = []
        if all(isinstance(step, (ast.Expr, ast.Assert)) for step in body):
            for step in body:
                inputs += header(step)
        return self._flaw(inputs)

    def _assertion_calls(self, statement: ast.stmt) -> Iterator[Check]:
        """`self.assertEqual(…)`, `numpy.testing.assert_allclose(…)`, `pytest.raises(Error, function)`."""
        for call in header_calls(statement):
            name = last_name(call)
            if catching.is_expectation(call):
                if len(call.args) > 1:  # it has a function to call
                    yield Check(statement, [statement], expectation=call)
            elif name.startswith(_MOCK_ASSERTIONS):  # it reads the mock, and not its arguments
                yield Check(statement, [statement])
            elif name.startswith("assert") and name not in self._helpers:
                message = call.args[1] if name in _TAKES_ONE_VALUE and len(call.args) > 1 else None
                yield Check(statement, [statement], self._flaw(call.args), _as_condition(name, call.args), message)

    def _guard_of(self, failure: ast.stmt) -> Check:
        """`pytest.fail()` or `assert False` checks whatever keeps the test from reaching it."""
        for parent, child in self._source.ancestry(failure):
            guard = _early_return_before(parent, child) or parent
            if isinstance(guard, catching.TRIES):
                subjects = [statement for statement in statements_in(guard.body) if statement is not failure]
                return Check(guard.body[0], subjects, only_forbids_errors=child in guard.handlers)
            if isinstance(guard, (ast.If, ast.While)):
                condition = ast.UnaryOp(ast.Not(), guard.test) if child in guard.body else guard.test
                return Check(guard, [guard], self._flaw([guard.test]), condition)
            if isinstance(guard, ast.stmt) and not isinstance(guard, (*WITHS, *FUNCTIONS)):
                return Check(guard, [guard])
        return Check(failure, [failure], Flaw.CONSTANT)


def _early_return_before(parent: ast.AST, child: ast.AST) -> ast.AST | None:
    """The nearest earlier statement of the block that may return."""
    block: list[ast.AST] = getattr(parent, "body", [])
    if child not in block:
        return None
    for statement in reversed(block[: block.index(child)]):
        if contains(statement, ast.Return) and not isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
            return statement
    return None


def _as_condition(assertion: str, arguments: list[ast.expr]) -> ast.expr | None:
    """What an `assert` statement would test in place of a call such as `assertEqual(a, b)`."""
    template = _UNITTEST_CONDITIONS.get(assertion)
    if template is None and assertion.startswith("assert_") and assertion.endswith(("equal", "allclose")):
        template = _UNITTEST_CONDITIONS["assertEqual"]
    if template is None or len(arguments) < (1 if assertion in _TAKES_ONE_VALUE else 2):
        return None
    return substituted(ast.parse(template, mode="eval").body, dict(zip(("first", "second"), arguments)))
