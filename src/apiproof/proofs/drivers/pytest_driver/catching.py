"""How a proof fails on purpose, and the ways in which it may catch too much."""

from __future__ import annotations

import ast

from .source import (
    WITHS,
    Source,
    constant_value,
    header,
    header_calls,
    last_name,
    last_names_in,
    receiver_name,
    statements_in,
)

_ANY_EXCEPTION = {"Exception", "BaseException"}
_EXPECTATIONS = ("raises", "warns", "deprecated_call", "assertRaises", "assertWarns", "assertLogs", "assert_raises")
_PATTERNS_THAT_MATCH_ANYTHING = (None, "", ".", ".*", ".+")


def always_fails(statement: ast.stmt) -> bool:
    """`assert False`, `raise AssertionError` or `pytest.fail()`."""
    if isinstance(statement, ast.Assert):
        return isinstance(statement.test, ast.Constant) and not statement.test.value
    if isinstance(statement, ast.Raise):
        return last_name(statement.exc) == "AssertionError"
    if isinstance(statement, ast.Expr) and last_name(statement.value) == "fail":
        return receiver_name(statement.value) in ("pytest", "self", "")
    return False


def is_expectation(call: ast.Call) -> bool:
    """`pytest.raises(…)`, or a call like it that expects an error, a warning or a log entry."""
    return last_name(call).startswith(_EXPECTATIONS)


def expects_an_error(statement: ast.stmt) -> bool:
    if getattr(statement, "handlers", None):
        return True
    return any(is_expectation(call) or last_name(call).startswith("suppress") for call in header_calls(statement))


def accepts_any_exception(expectation: ast.Call) -> bool:
    if not expectation.args or _ANY_EXCEPTION.isdisjoint(last_names_in(expectation.args[0])):
        return False
    patterns = [keyword.value for keyword in expectation.keywords if keyword.arg in ("match", "check")]
    if last_name(expectation).endswith("Regex") and len(expectation.args) > 1:
        patterns.append(expectation.args[1])
    return all(_matches_anything(pattern) for pattern in patterns)


def _matches_anything(pattern: ast.expr) -> bool:
    return isinstance(pattern, ast.Constant) and pattern.value in _PATTERNS_THAT_MATCH_ANYTHING


def ignores_any_exception(handler: ast.ExceptHandler) -> bool:
    return _catches(handler, _ANY_EXCEPTION) and _is_quiet(handler)


def is_swallowed(statement: ast.stmt, source: Source) -> bool:
    """Whether something around the statement would catch its failure and ignore it."""
    exceptions = {"AssertionError", *_ANY_EXCEPTION}
    if last_name(getattr(statement, "value", None)) == "fail":
        exceptions = set()  # what pytest.fail() raises gets past `except Exception`
    for parent, child in source.ancestry(statement):
        if isinstance(parent, ast.Try) and child in parent.body and _is_handled_quietly(parent, exceptions):
            return True
        if isinstance(parent, WITHS) and any(_suppresses(manager, exceptions) for manager in header(parent)):
            return True
    return False


def _is_handled_quietly(statement: ast.Try, exceptions: set[str]) -> bool:
    for handler in statement.handlers:
        if _catches(handler, exceptions):
            return _is_quiet(handler)
    return False


def _suppresses(manager: ast.expr, exceptions: set[str]) -> bool:
    is_catcher = isinstance(manager, ast.Call) and last_name(manager) in ("suppress", "raises")
    return is_catcher and not exceptions.isdisjoint(last_names_in(manager))


def _catches(handler: ast.ExceptHandler, exceptions: set[str]) -> bool:
    return handler.type is None or not exceptions.isdisjoint(last_names_in(handler.type))


def _is_quiet(handler: ast.ExceptHandler) -> bool:
    for statement in statements_in(handler.body):
        if isinstance(statement, ast.Raise) or always_fails(statement):
            return False
    return True


def tests_flag_of_any_exception(test: ast.expr, scope: ast.AST) -> bool:
    """Whether it only tests the `raised` of `except Exception: raised = True`, or of `raised = error`."""
    flag = _expected_flag(test)
    if flag is None:
        return False
    for node in ast.walk(scope):
        if isinstance(node, ast.ExceptHandler) and _catches(node, _ANY_EXCEPTION) and _sets_flag(node, flag):
            return True
    return False


def _expected_flag(test: ast.expr) -> str | None:
    """The variable of `flag`, `flag is True` or `flag is not None`."""
    if isinstance(test, ast.Name):
        return test.id
    if isinstance(test, ast.Compare) and isinstance(test.comparators[0], ast.Constant):
        value = test.comparators[0].value
        is_negated = isinstance(test.ops[0], (ast.IsNot, ast.NotEq))
        if (is_negated and value is None) or (not is_negated and value is True):
            return _expected_flag(test.left)
    return None


def _sets_flag(handler: ast.ExceptHandler, flag: str) -> bool:
    for statement in handler.body:
        if isinstance(statement, ast.Assign) and last_name(statement.targets[0]) == flag:
            is_the_error = isinstance(statement.value, ast.Name) and statement.value.id == handler.name
            if is_the_error or constant_value(statement.value) is True:
                return True
    return False
