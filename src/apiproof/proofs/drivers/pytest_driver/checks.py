"""Finds the places where a proof could fail, and what is wrong with those where it could not."""

from __future__ import annotations

import ast
from typing import Iterator, NamedTuple

from .constants import Literals, is_constant
from .source import FUNCTIONS, WITHS, Source, header, inside, last_name

CONSTANT, LITERAL, SWALLOWED, ANY_EXCEPTION, MOCK = "constant", "literal", "swallowed", "any exception", "mock"
UNCALLED, UNAWAITED, UNREACHED, EMPTY = "uncalled", "unawaited", "unreached", "empty"
_EVERYTHING = {"Exception", "BaseException"}
_EXPECTS = ("raises", "warns", "deprecated_call", "assertRaises", "assertWarns", "assertLogs", "assert_raises")


class Check(NamedTuple):
    trigger: ast.stmt  # once this has run, the check has
    subjects: list[ast.stmt]  # what is being checked
    flaw: str | None
    needs: ast.stmt | None = None  # an assertion among them, which has to run


def find(source: Source) -> list[Check]:
    return list(_Finder(source).checks())


def expects_an_error(statement: ast.stmt) -> bool:
    calls = (it for part in header(statement) for it in ast.walk(part) if isinstance(it, ast.Call))
    is_expecting = any(last_name(call).startswith((*_EXPECTS, "suppress")) for call in calls)
    return is_expecting or bool(getattr(statement, "handlers", None))


class _Finder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._literals = Literals(source)
        imports = (statement for statement in source.statements if isinstance(statement, ast.Import))
        self._never_none = {each.asname or each.name.partition(".")[0] for it in imports for each in it.names}
        self._never_none |= {each.name or "" for each in ast.walk(source.tree) if isinstance(each, ast.ExceptHandler)}
        self._helpers = {statement.name for statement in source.statements if isinstance(statement, FUNCTIONS)}

    def checks(self) -> Iterator[Check]:
        for statement in self._source.statements:
            if _always_fails(statement):
                yield self._avoided(statement)
            elif isinstance(statement, ast.Assert):
                yield Check(statement, [statement], self._flaw(statement, statement.test, [statement.test]))
            elif isinstance(statement, WITHS):
                yield from self._expectations(statement)
            elif not isinstance(statement, FUNCTIONS):
                yield from self._assertion_calls(statement)

    def _flaw(self, statement: ast.stmt, test: ast.expr | None, inputs: list[ast.expr]) -> str | None:
        if self._is_swallowed(statement):
            return SWALLOWED
        if test is not None and is_constant(test, self._never_none):
            return CONSTANT
        flag = _expected_flag(test) if test is not None else None
        if flag and flag in _flags_of_any_exception(self._source.scope_of(statement)):
            return ANY_EXCEPTION
        return LITERAL if inputs and all(map(self._literals.is_literal, inputs)) else None

    def _expectations(self, statement: ast.With | ast.AsyncWith) -> Iterator[Check]:
        """`with pytest.raises(…):` and its kin."""
        for call in header(statement):
            if isinstance(call, ast.Call) and last_name(call).startswith(_EXPECTS):
                body = inside(statement.body)
                if all(isinstance(each, (ast.Raise, ast.Pass)) for each in body):
                    flaw: str | None = CONSTANT
                else:
                    are_plain = all(isinstance(each, (ast.Expr, ast.Assert)) for each in body)
                    inputs = [part for each in body for part in header(each)] if are_plain else []
                    flaw = self._flaw(statement, None, inputs)
                last = statement.body[-1]
                needs = last if isinstance(last, ast.Assert) and not _always_fails(last) else None
                yield Check(statement, body, ANY_EXCEPTION if _expects_anything(call) else flaw, needs)

    def _assertion_calls(self, statement: ast.stmt) -> Iterator[Check]:
        """`self.assertEqual(…)`, `numpy.testing.assert_allclose(…)`, `pytest.raises(Error, function)`."""
        for call in (node for part in header(statement) for node in ast.walk(part) if isinstance(node, ast.Call)):
            name = last_name(call)
            if name.startswith(_EXPECTS):
                if call.args[1:]:
                    yield Check(statement, [statement], ANY_EXCEPTION if _expects_anything(call) else None)
            elif name.startswith("assert") and name not in self._helpers:
                on_a_mock = name.startswith(("assert_called", "assert_await", "assert_any", "assert_has", "assert_not"))
                inputs = [] if on_a_mock else call.args
                yield Check(statement, [statement], self._flaw(statement, _as_test(name, inputs), inputs))

    def _avoided(self, failure: ast.stmt) -> Check:
        """`pytest.fail()` or `assert False` checks whatever keeps the test from reaching it."""
        for parent, child in self._source.around(failure):
            guard = _leaves_before(parent, child) or parent
            if isinstance(guard, ast.Try):
                handlers = guard.handlers
                flaw = SWALLOWED if self._is_swallowed(failure) else None
                if child not in handlers and any(_catches(it, _EVERYTHING) and _is_quiet(it) for it in handlers):
                    flaw = ANY_EXCEPTION
                body = guard.body
                return Check(body[0], [each for each in inside(body) if each is not failure], flaw)
            if isinstance(guard, (ast.If, ast.While)):
                return Check(guard, [guard], self._flaw(failure, guard.test, [guard.test]))
            if isinstance(guard, ast.stmt) and not isinstance(guard, (*WITHS, *FUNCTIONS)):
                return Check(guard, [guard], SWALLOWED if self._is_swallowed(failure) else None)
        return Check(failure, [failure], CONSTANT)

    def _is_swallowed(self, statement: ast.stmt) -> bool:
        caught = {"AssertionError", *_EVERYTHING} if last_name(getattr(statement, "value", None)) != "fail" else set()
        for parent, child in self._source.around(statement):
            if isinstance(parent, ast.Try) and child in parent.body:
                first = next((it for it in parent.handlers if _catches(it, caught)), None)
                if first and _is_quiet(first):
                    return True
            for call in header(parent) if isinstance(parent, WITHS) else ():
                is_catcher = isinstance(call, ast.Call) and last_name(call) in ("suppress", "raises")
                if is_catcher and caught & set(map(last_name, ast.walk(call))):
                    return True
        return False


def _always_fails(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assert):
        return isinstance(statement.test, ast.Constant) and not statement.test.value
    if isinstance(statement, ast.Raise):
        return last_name(statement.exc) == "AssertionError"
    if not isinstance(statement, ast.Expr) or last_name(statement.value) != "fail":
        return False
    return last_name(getattr(getattr(statement.value, "func", None), "value", None)) in ("pytest", "self", "")


def _leaves_before(parent: ast.AST, child: ast.AST) -> ast.AST | None:
    """The nearest earlier statement of the block that may return."""
    block = getattr(parent, "body", [])
    earlier = block[: block.index(child)] if child in block else []
    return next((each for each in reversed(earlier) if any(isinstance(it, ast.Return) for it in ast.walk(each))), None)


def _catches(handler: ast.ExceptHandler, names: set[str]) -> bool:
    return handler.type is None or bool(names & set(map(last_name, ast.walk(handler.type))))


def _flags_of_any_exception(scope: ast.AST) -> Iterator[str]:
    """The `raised` of `except Exception: raised = True`, or of `except Exception as error: raised = error`."""
    for handler in ast.walk(scope):
        if isinstance(handler, ast.ExceptHandler) and _catches(handler, _EVERYTHING):
            for each in (it for it in handler.body if isinstance(it, ast.Assign)):
                if getattr(each.value, "value", None) is True or getattr(each.value, "id", "") == handler.name:
                    yield last_name(each.targets[0])


def _expected_flag(test: ast.expr) -> str | None:
    """The variable that the test only expects to be set."""
    if isinstance(test, ast.Compare) and isinstance(right := test.comparators[0], ast.Constant):
        is_negated = isinstance(test.ops[0], (ast.IsNot, ast.NotEq))
        return _expected_flag(test.left) if right.value is (None if is_negated else True) else None
    return test.id if isinstance(test, ast.Name) else None


def _is_quiet(handler: ast.ExceptHandler) -> bool:
    return not any(isinstance(each, ast.Raise) or _always_fails(each) for each in inside(handler.body))


def _expects_anything(call: ast.Call) -> bool:
    patterns = [word.value for word in call.keywords if word.arg in ("match", "check")]
    patterns += call.args[1:2] if last_name(call).endswith("Regex") else []
    is_narrowed = any(getattr(pattern, "value", "x") not in (None, "", ".", ".*", ".+") for pattern in patterns)
    return bool(call.args) and bool(_EVERYTHING & set(map(last_name, ast.walk(call.args[0])))) and not is_narrowed


def _as_test(name: str, arguments: list[ast.expr]) -> ast.expr | None:
    if name in ("assertTrue", "assertIsNotNone") and arguments:
        return arguments[0]
    if name in ("assertFalse", "assertIsNone") and arguments:
        return ast.UnaryOp(ast.Not(), arguments[0])
    if name.lower().endswith(("equal", "assertis", "allclose")) and "not" not in name.lower() and arguments[1:]:
        return ast.Compare(arguments[0], [ast.Eq()], arguments[1:2])
    return None
