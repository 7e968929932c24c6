"""How a proof fails on purpose, and where it catches errors."""

from __future__ import annotations

import ast
from typing import Iterator

from .source import WITHS, Source, header, header_calls, last_name, last_names_in, receiver_name

TRIES = (ast.Try, getattr(ast, "TryStar", ast.Try))
_ANY_EXCEPTION = {"Exception", "BaseException"}
_EXPECTATIONS = (
    "raises",
    "Raises",
    "warns",
    "deprecated_call",
    "assertRaises",
    "assertWarns",
    "assertLogs",
    "assertNoLogs",
    "assert_raises",
)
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


def is_failed_assertion(error: BaseException) -> bool:
    """`Failed` is what `pytest.fail` and `pytest.raises` raise."""
    return isinstance(error, AssertionError) or type(error).__name__ == "Failed"


def cannot_pass(block: list[ast.stmt]) -> bool:
    """Whether a test that enters the block ends there, as failed or skipped."""
    for statement in block:
        is_skip = isinstance(statement, ast.Expr) and last_name(statement.value) in ("skip", "skipTest", "xfail")
        if always_fails(statement) or isinstance(statement, ast.Raise) or is_skip:
            return True
        if isinstance(statement, ast.If) and cannot_pass(statement.body) and cannot_pass(statement.orelse):
            return True
        if isinstance(statement, ast.Return):
            return False
    return False


def is_expectation(call: ast.Call) -> bool:
    """`pytest.raises(…)`, or a call like it that expects an error, a warning or a log entry."""
    return last_name(call).startswith(_EXPECTATIONS)


def expects_an_error(statement: ast.AST) -> bool:
    if not isinstance(statement, ast.stmt):
        return False
    if getattr(statement, "handlers", None):
        return True
    return any(is_expectation(call) or last_name(call).startswith("suppress") for call in header_calls(statement))


def is_any_exception(classes: ast.expr | None) -> bool:
    return classes is None or not _ANY_EXCEPTION.isdisjoint(last_names_in(classes))


def accepts_any_exception(expectation: ast.Call) -> bool:
    if not expectation.args or not is_any_exception(expectation.args[0]):
        return False
    patterns = [keyword.value for keyword in expectation.keywords if keyword.arg in ("match", "check")]
    if last_name(expectation).endswith("Regex") and len(expectation.args) > 1:
        patterns.append(expectation.args[1])
    return all(_matches_anything(pattern) for pattern in patterns)


def _matches_anything(pattern: ast.expr) -> bool:
    return isinstance(pattern, ast.Constant) and pattern.value in _PATTERNS_THAT_MATCH_ANYTHING


def is_caught(statement: ast.stmt, source: Source, has_failed: bool) -> bool:
    """Whether a block around the statement takes its errors. One that expects an error may well hold an assertion."""
    catchers = ("suppress", "raises", "assertRaises") if has_failed else ("suppress",)
    for parent, child in source.ancestry(statement):
        if isinstance(parent, TRIES) and parent.handlers and child in parent.body:
            return True
        if any(last_name(manager) in catchers for manager in managers_of(parent)):
            return True
    return False


def managers_of(node: ast.AST) -> Iterator[ast.Call]:
    """The calls that open a `with` block."""
    if isinstance(node, WITHS):
        for manager in header(node):
            if isinstance(manager, ast.Call):
                yield manager
