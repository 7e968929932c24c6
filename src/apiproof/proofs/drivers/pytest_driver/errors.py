"""Whether the errors that a test expected are the ones that its claim is about."""

from __future__ import annotations

import ast
from typing import Iterator, NamedTuple

from . import wording
from .catching import TRIES
from .checks import Check
from .report import Flaw
from .source import constant_value, last_name, last_names_in, statements_in
from .trace import Raised, Trace


class _Expected(NamedTuple):
    classes: ast.expr | None  # None for a bare `except`
    raised: list[Raised]


def flaw_of(checks: list[Check], trace: Trace, claim: str) -> Flaw | None:
    expectations = list(_expectations(checks, trace))
    if not expectations:
        return None
    written: set[str] = set()
    seen: set[str] = set()  # the names of the classes that certainly came
    for classes, errors in expectations:
        names = last_names_in(classes) if classes else set()
        written.update(name for name in names if name[:1].isupper())
        if not isinstance(classes, ast.Tuple):
            seen |= names
        for error in errors:
            if error.missing_name and not _is_meant(error.missing_name, trace, claim):
                return Flaw.OTHER_ERROR
            seen.update(base.__name__ for base in error.kind.__mro__)
    for statement in trace.executed:
        if isinstance(statement, ast.Assert):  # it may examine the error's cause, or a warning's category
            seen |= _names_required_by(statement.test)

    named = wording.named_errors(claim, written) - {"Exception"}
    if named and named.isdisjoint(seen):
        return Flaw.OTHER_ERROR
    return None


def _is_meant(missing_name: str, trace: Trace, claim: str) -> bool:
    """A misspelt name raises too."""
    return wording.is_about_missing(missing_name, claim) or any(missing_name in text for text in trace.texts())


def _expectations(checks: list[Check], trace: Trace) -> Iterator[_Expected]:
    for check in checks:
        if check.expectation and check.expectation.args and check.statement in trace.executed:
            yield _Expected(check.expectation.args[0], trace.raised_in(check.subjects))
    for statement in trace.executed:
        if isinstance(statement, TRIES):
            for handler in statement.handlers:
                if handler.body[0] in trace.executed:
                    yield _Expected(handler.type, trace.raised_in(statements_in(statement.body)))


def _names_required_by(condition: ast.expr) -> set[str]:
    """The classes that it mentions, by name or in a string, unless it is among alternatives."""
    if any(isinstance(node, (ast.Or, ast.Tuple)) for node in ast.walk(condition)):
        return set()
    return {last_name(node) or str(constant_value(node)) for node in ast.walk(condition)}
