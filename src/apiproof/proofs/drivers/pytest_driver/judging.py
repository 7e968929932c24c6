"""What is wrong with the checks of a test that passed."""

from __future__ import annotations

import ast
from abc import ABCMeta
from types import AsyncGeneratorType, BuiltinMethodType, CoroutineType, GeneratorType, MethodType

from . import catching, errors, wording
from .checks import Check
from .disturbance import Reach, conjuncts, reach_of
from .flow import Flow
from .origins import Origin
from .paths import Paths, raises_by_itself
from .report import Flaw
from .source import (
    Source,
    builtin_called,
    constant_value,
    header,
    names_in,
    with_targets,
)
from .trace import Trace
from .values import kind_of

_LAZY_TYPES = (CoroutineType, GeneratorType, AsyncGeneratorType, map, filter, zip)
# A check with one of these only adds nothing. Any other flaw may hide the very thing claimed, and spoils the test.
_HARMLESS = (None, Flaw.MOCK, Flaw.LITERAL, Flaw.INSENSITIVE)
_TYPE_TESTS = ("isinstance", "type")
_TELLING = (Reach.VALUE, Reach.TYPE, Reach.ALTERNATIVES)


class Judge:
    def __init__(self, source: Source, checks: list[Check], trace: Trace, claim: str) -> None:
        self._source = source
        self._checks = checks
        self._trace = trace
        self._claim = claim
        self._flow = Flow(source)
        self._examined: set[str] = set()  # the variables that a telling assertion read

    def flaws(self) -> list[Flaw | None]:
        """One for each check that ran, or only those that spoil the whole test."""
        ran = [check for check in self._checks if check.statement in self._trace.executed]
        flaws: list[Flaw | None] = []
        for check in sorted(ran, key=lambda check: check.expectation is not None):  # those need `_examined`
            flaws += self._flaws_of(check)
        path_flaws = Paths(self._source, self._trace, self._checks, self._examined, self._claim).flaws()
        spoilers: list[Flaw | None] = [
            flaw
            for flaw in [*flaws, *path_flaws, errors.flaw_of(self._checks, self._trace, self._claim)]
            if flaw not in _HARMLESS
        ]
        if spoilers:
            return spoilers
        if not ran and self._only_claims_that_it_runs():
            return [None]
        if ran and all(check.flaw is Flaw.CONSTANT for check in ran):
            return [Flaw.CONSTANT]
        return flaws

    def _only_claims_that_it_runs(self) -> bool:
        if any(catching.expects_an_error(statement) for statement in self._trace.executed):
            return False
        warnings_are_errors = "error" in self._trace.texts()
        if warnings_are_errors and wording.claims_no_warning(self._claim):
            return True
        return self._unless_claimed(Reach.NO_ERROR) is None

    def _flaws_of(self, check: Check) -> list[Flaw | None]:
        if check.flaw is Flaw.CONSTANT:  # `assert True` hides nothing
            return [Flaw.INSENSITIVE]
        if check.flaw:
            return [check.flaw]
        if self._trace.origin_of(check.subjects) is Origin.FAKE:
            return [Flaw.MOCK]
        if check.expectation:
            return [self._flaw_of_expectation(check, check.expectation)]
        if check.only_forbids_errors:
            return [self._unless_claimed(Reach.NO_ERROR)]
        if check.condition is None:
            self._examined |= self._flow.reads(check.statement)
            return [None]
        if _is_expected_value(check.message) and _is_bare_value(check.condition):
            return [Flaw.MESSAGE]
        condition = self._flow.written_out(check.condition, check.statement, self._trace.results())
        return [self._flaw_of_condition(part) for part in conjuncts(condition)]

    def _flaw_of_condition(self, condition: ast.expr) -> Flaw | None:
        if flaw := self._stops_short(condition):
            return flaw
        reach = self._reach_of(condition)
        if reach in _TELLING:
            self._examined |= names_in(condition)
        if reach is Reach.VALUE or (reach is Reach.PRESENCE and self._is_about_kept_error(condition)):
            return None
        if reach is Reach.NOTHING:
            return Flaw.CONSTANT
        if reach is Reach.TYPE:
            return None if wording.names_a_type(self._claim, self._types_shown(condition)) else Flaw.INSENSITIVE
        flaw = self._unless_claimed(reach)
        if flaw and reach is Reach.ALTERNATIVES and not _is_about_wording(condition):
            return Flaw.EITHER_WAY
        return flaw

    def _reach_of(self, condition: ast.expr) -> Reach:
        """`all(…)` shows no more than it asks of each item."""
        items = _items_of_all(condition)
        if isinstance(items, (ast.GeneratorExp, ast.ListComp)):
            reach = reach_of(items.elt, self._trace.value_of)
            if reach in (Reach.PRESENCE, Reach.NOTHING):
                return reach
        return reach_of(condition, self._trace.value_of)

    def _is_about_kept_error(self, condition: ast.expr) -> bool:
        """`assert error is not None` shows that a handler ran."""
        variable = getattr(condition, "left", condition)
        return isinstance(variable, ast.Name) and issubclass(kind_of(self._trace.value_of(variable)), BaseException)

    def _unless_claimed(self, reach: Reach) -> Flaw | None:
        """That something came back also shows that the call did not raise, if there was a call."""
        if reach is not Reach.NO_ERROR and wording.claims_no_more_than(reach, self._claim):
            return None
        has_called = self._trace.origin_of(self._trace.executed) is Origin.REAL
        if reach in (Reach.PRESENCE, Reach.NO_ERROR) and has_called:
            return None if wording.claims_no_more_than(Reach.NO_ERROR, self._claim) else Flaw.INSENSITIVE
        return Flaw.INSENSITIVE

    def _types_shown(self, condition: ast.expr) -> list[type]:
        """The classes that the examined value has: its own, and those in the condition that it is an instance of."""
        nodes = [node for node in ast.walk(condition) if isinstance(node, ast.expr)]
        typed = [node.args[0] for node in nodes if isinstance(node, ast.Call) and builtin_called(node) in _TYPE_TESTS]
        kind = kind_of(self._trace.value_of(typed[0] if typed else getattr(condition, "left", condition)))
        classes = [value for value in map(self._trace.value_of, nodes) if isinstance(value, ABCMeta)]
        return [*kind.__mro__, *(abstract for abstract in classes if _is_subclass(kind, abstract))]

    def _stops_short(self, condition: ast.expr) -> Flaw | None:
        """Of waiting, of calling a method, or of any item."""
        if items := _items_of_all(condition):
            return Flaw.EMPTY if self._is_empty(items) else None
        if isinstance(condition, ast.ListComp) and not any(loop.ifs for loop in condition.generators):
            return Flaw.CONSTANT  # `all` was forgotten
        if not _is_bare_value(condition):
            return None
        kind = kind_of(self._trace.value_of(condition))
        if kind in _LAZY_TYPES:
            return Flaw.UNAWAITED
        if kind in (MethodType, BuiltinMethodType) and self._unless_claimed(Reach.PRESENCE):
            return Flaw.UNCALLED
        return None

    def _is_empty(self, items: ast.expr) -> bool:
        if isinstance(items, ast.GeneratorExp):  # its last step only finds that there is no more
            return self._trace.generator_steps[items.lineno] == 1
        return not self._trace.value_of(items)

    def _flaw_of_expectation(self, check: Check, expectation: ast.Call) -> Flaw | None:
        block = getattr(check.statement, "body", [])
        steps = [statement for statement in block if not catching.always_fails(statement)]
        if steps and steps[-1] not in self._trace.executed:
            return Flaw.UNREACHED
        if len(header(check.statement)) == 1 and raises_by_itself(block, self._trace):
            return Flaw.CONSTANT
        if catching.accepts_any_exception(expectation):
            caught: set[str] = set()
            for target in [*with_targets(check.statement), *getattr(check.statement, "targets", [])]:
                caught |= names_in(target, ast.Store)
            if self._examined.isdisjoint(self._flow.derived_from(caught, self._trace.executed)):
                return Flaw.ANY_EXCEPTION
        return None


def _is_subclass(kind: type, abstract: type) -> bool:
    try:
        return issubclass(kind, abstract)
    except TypeError:  # a protocol may refuse the question
        return False


def _items_of_all(condition: ast.expr) -> ast.expr | None:
    if isinstance(condition, ast.Call) and builtin_called(condition) == "all" and condition.args:
        return condition.args[0]
    return None


def _is_bare_value(condition: ast.expr) -> bool:
    return isinstance(condition, (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.Await))


def _is_expected_value(message: ast.expr | None) -> bool:
    """As in `assert result, 3`. A message is text, or something that helps to explain a failure."""
    if isinstance(message, ast.Constant):
        return not isinstance(message.value, str)
    if isinstance(message, ast.Name):
        return message.id.lower().startswith(("expect", "want"))
    return message is not None and not names_in(message)


def _is_about_wording(condition: ast.expr) -> bool:
    """`"a" in text or "b" in text` allows for two ways of saying one thing."""
    if not isinstance(condition, ast.BoolOp):
        return False
    return all(_looks_for_text(alternative) for alternative in condition.values)


def _looks_for_text(node: ast.expr) -> bool:
    if not isinstance(node, ast.Compare):
        return False
    return isinstance(node.ops[0], ast.In) and isinstance(constant_value(node.left), str)
