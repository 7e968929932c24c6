"""Whether a test that passed would also have passed down a path that it did not take."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from .catching import TRIES, cannot_pass, is_any_exception, managers_of
from .checks import Check
from .flow import Flow
from .origins import Origin
from .report import Flaw
from .source import (
    FUNCTIONS,
    WITHS,
    Source,
    contains,
    is_test,
    last_name,
    names_in,
    parameters_in,
    statements_in,
    statements_under,
)
from .trace import Trace
from .wording import claims_no_error, denies_something

_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_BRANCHES = (ast.If, getattr(ast, "Match", ast.If))


class Paths:
    def __init__(self, source: Source, trace: Trace, checks: list[Check], examined: set[str], claim: str) -> None:
        """`examined` are the variables that a telling assertion read."""
        self._source = source
        self._trace = trace
        self._flow = Flow(source)
        self._assertions = {check.statement for check in checks if check.subjects == [check.statement]}
        self._assertions.update(check.statement for check in checks if check.expectation)
        self._examined = examined
        self._claim = claim

    def flaws(self) -> Iterator[Flaw | None]:
        for statement in self._trace.executed:
            if isinstance(statement, TRIES):
                yield self._flaw_of_try(statement)
            elif isinstance(statement, ast.If):
                yield self._flaw_of_if(statement)
            elif isinstance(statement, WITHS) and "suppress" in map(last_name, managers_of(statement)):
                yield self._flaw_of_suppress(statement.body)
        entered = {self._source.scope_of(statement) for statement in self._trace.executed}
        for assertion in self._assertions.difference(self._trace.executed):
            if self._belongs_to(assertion, entered) and not self._is_excused(assertion):
                yield Flaw.NEVER_RAN

    def _ran(self, block: list[ast.stmt]) -> bool:
        return any(statement in self._trace.executed for statement in block)

    def _asserts(self, block: list[ast.stmt]) -> bool:
        return not self._assertions.isdisjoint(statements_in(block))

    def _decides(self, block: list[ast.stmt]) -> bool:
        """Whether it asserts, or ends a test before its assertions."""
        return self._asserts(block) or (_returns(block) and is_test(self._source.scope_of(block[0])))

    def _flaw_of_if(self, branch: ast.If) -> Flaw | None:
        """In a loop or a callback, a branch picks the items to check. There it is enough that each assertion ran."""
        ancestors = self._source.ancestors(branch)
        if not is_test(ancestors[-1]) or any(isinstance(ancestor, _LOOPS) for ancestor in ancestors):
            return None
        if self._is_the_tests_choice(branch) or self._trace.raised_in([branch]):
            return None
        if self._adjusts_an_assertion(branch) or all(
            _only_remarks(statement) for statement in branch.body + branch.orelse
        ):
            return Flaw.EITHER_WAY
        if not (self._decides(branch.body) or self._decides(branch.orelse)):
            return None
        taken, other = branch.body, branch.orelse
        if not self._ran(taken):
            taken, other = other, taken
        if cannot_pass(other + self._source.following(branch)) and (cannot_pass(other) or _returns(taken)):
            return None
        return Flaw.EITHER_WAY

    def _adjusts_an_assertion(self, branch: ast.If) -> bool:
        """Whether it looks at a result, and then sets that result or what it is compared with."""
        changed = self._flow.assigned_in(branch)
        for assertion in self._assertions.intersection(self._source.following(branch)):
            read = self._flow.reads(assertion)
            if not read.isdisjoint(changed) and not read.isdisjoint(names_in(branch.test)):
                return True
        return False

    def _is_the_tests_choice(self, branch: Any) -> bool:
        """Whether an `if` or a `match` depends only on the test's parameters, or on the platform."""
        scope = self._source.scope_of(branch)
        names = names_in(branch.test if isinstance(branch, ast.If) else branch.subject)
        if not names.isdisjoint(self._flow.assigned_in(scope)):
            return False
        origin = self._trace.executed.get(branch)
        if origin is Origin.NAMED:  # as a parameter is, once the package has been handed it
            return names <= names_in(scope, ast.Store) | parameters_in(scope)
        return origin is Origin.NEITHER

    def _flaw_of_try(self, block: ast.Try) -> Flaw | None:
        for handler in block.handlers:
            if self._ran(handler.body):
                return self._flaw_of_handling(block, handler)
        for handler in block.handlers:
            decides = self._asserts(block.body + block.orelse) or self._decides(handler.body)
            if decides and not cannot_pass(handler.body) and not self._is_noticed(block, handler):
                return Flaw.EITHER_WAY
        return None

    def _flaw_of_handling(self, block: ast.Try, handler: ast.ExceptHandler) -> Flaw | None:
        """An error came. Without it, or with another, the test must have failed."""
        body = statements_in(block.body)
        raised = self._trace.raised_in(body)
        is_unforeseen = any(not error.is_the_proofs for error in raised)
        is_about_package = self._trace.origin_of(body) is not Origin.NEITHER
        decides = self._decides(handler.body) or self._asserts(block.body + block.orelse)
        is_noticed = self._is_noticed(block, handler)
        needs_error = self._fails_without_error(block, handler)

        if not (is_about_package or decides or is_noticed or needs_error) or cannot_pass(handler.body):
            return None
        if decides and (raises_by_itself(block.body, self._trace) or not (needs_error or is_noticed)):
            return Flaw.EITHER_WAY
        is_examined = self._is_examined(handler)
        if is_any_exception(handler.type) and is_unforeseen and not is_examined:
            return Flaw.ANY_EXCEPTION
        if needs_error or is_examined:
            return None
        if self._reads_fallback(block.body) or (not is_noticed and self._hides_a_failure(body)):
            return Flaw.EITHER_WAY
        return None

    def _hides_a_failure(self, body: list[ast.stmt]) -> bool:
        """An ignored error is in order only if the test is about what it leaves behind, as after failed retries."""
        has_failed = any(not error.is_the_proofs for error in self._trace.raised_in(body))
        is_about_package = self._trace.origin_of(body) is not Origin.NEITHER
        return has_failed and is_about_package and (claims_no_error(self._claim) or not self._examined)

    def _fails_without_error(self, block: ast.Try, handler: ast.ExceptHandler) -> bool:
        if cannot_pass(block.body + block.orelse):
            return True
        return _returns(handler.body) and cannot_pass(self._source.following(block))

    def _is_noticed(self, block: ast.Try, handler: ast.ExceptHandler) -> bool:
        """Whether an assertion outside it reads something that tells the handler's path from the other."""
        in_handler = self._flow.changes(handler.body)
        without_error = self._flow.changes(block.body + block.orelse)
        marks = {name for name, _ in in_handler ^ without_error}
        marks -= self._flow.results(block.body) - {name for name, _ in in_handler}
        return self._is_read_outside(marks, block)

    def _is_read_outside(self, names: set[str], block: ast.stmt) -> bool:
        derived = self._flow.derived_from(names, self._trace.executed)
        outside = self._assertions.intersection(self._trace.executed).difference(statements_under(block))
        return any(not derived.isdisjoint(self._flow.reads(assertion)) for assertion in outside)

    def _is_examined(self, handler: ast.ExceptHandler) -> bool:
        if handler.name is None:
            return False
        return not self._examined.isdisjoint(self._flow.derived_from({handler.name}, self._trace.executed))

    def _reads_fallback(self, body: list[ast.stmt]) -> bool:
        """Whether the test goes on to examine a result that the error kept from arriving."""
        failed = [error.statement for error in self._trace.raised_in(statements_in(body))]
        return self._is_read_outside(self._flow.results(failed), body[0])

    def _flaw_of_suppress(self, body: list[ast.stmt]) -> Flaw | None:
        if self._asserts(body) or self._reads_fallback(body) or self._hides_a_failure(statements_in(body)):
            return Flaw.EITHER_WAY
        return None

    def _belongs_to(self, assertion: ast.stmt, entered: set[ast.AST]) -> bool:
        """Whether its function ran, or is a callback that the test defined and does not claim to go uncalled."""
        scope = self._source.scope_of(assertion)
        if not isinstance(scope, FUNCTIONS):
            return False
        if not is_test(scope) and self._trace.raised_in(scope.body):  # an expected error ended the helper
            return False
        is_callback = scope in self._trace.executed and is_test(self._source.scope_of(scope))
        return scope in entered or (is_callback and not denies_something(self._claim))

    def _is_excused(self, assertion: ast.stmt) -> bool:
        """It is on a path that fails anyway, in a handler that is judged above, or left out by the test's choice."""
        for parent, child in self._source.ancestry(assertion):
            if isinstance(parent, ast.ExceptHandler) or cannot_pass(self._source.following(child)):
                return True
            earlier = [node for node in self._source.preceding(child) if _leaves_early(node)]
            for branch in [parent, *earlier]:
                if isinstance(branch, _BRANCHES) and self._is_the_tests_choice(branch):
                    return True
        return False


def raises_by_itself(block: list[ast.stmt], trace: Trace) -> bool:
    """Whether the error that ended the block came from a `raise` of its own, with no package in between."""
    return any(isinstance(statement, ast.Raise) and statement in trace.executed for statement in block)


def _only_remarks(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Pass) or last_name(getattr(statement, "value", None)) in ("print", "warn")


def _returns(block: list[ast.stmt]) -> bool:
    return any(isinstance(statement, ast.Return) for statement in block)


def _leaves_early(node: ast.AST) -> bool:
    return contains(node, ast.Return) or contains(node, ast.Continue)
