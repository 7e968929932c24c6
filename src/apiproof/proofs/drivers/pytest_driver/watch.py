"""Follows a proof's own lines as they run, to see which checks ran and whether the package had a part in them."""

from __future__ import annotations

import ast
import re
import sys
import threading
from itertools import takewhile
from traceback import walk_stack
from types import FrameType, TracebackType
from typing import Any, Iterable

from . import programs
from .catching import always_fails, expects_an_error, is_caught, is_failed_assertion
from .checks import find_checks
from .origins import UNKNOWN, Origin, Origins, is_stand_in_class
from .report import Flaw
from .source import (
    FUNCTIONS,
    Source,
    bound_name,
    contains,
    header,
    is_test,
    last_name,
    names_in,
    receiver_name,
    targets_of,
)
from .trace import Raised, Trace
from .usage import Usage
from .values import Place, place_of, snapshot

_MOST_VISITS = 20  # that are analysed, to one statement in one test, so that a hot loop stays fast
_MOST_CALLS = 20_000  # that are followed under one statement, since tracing slows the package several times
_ENDS_OF_ITERATION = (StopIteration, StopAsyncIteration, GeneratorExit)  # every `await` raises one
_MISSING_NAME = re.compile(r"(?:unexpected keyword argument|module '[\w.]+' has no attribute) '(\w+)'")
_EXPRESSION_FRAMES = ("<lambda>", "<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


class Watch:
    def __init__(self, source: Source, origins: Origins, distributions: dict[str, str]) -> None:
        self.source = source
        self.origins = origins
        self.checks = find_checks(source)
        self.usage = Usage(source, distributions, origins.value_of)
        self._checks_by_statement = {check.statement: check for check in self.checks}
        self._lasting_variables: dict[str, Origin] = {}  # globals and the values of fixtures, which outlive a test
        self._functions_using_package: set[str] = set()
        self.can_resume = False  # whether the proof calls `resume` before each statement
        self.begin()

    def begin(self) -> None:
        """Start on a new test, or on the module's own statements."""
        self.missing_program: str | None = None
        self.refusal: str | None = None  # that a subprocess met
        self.trace = Trace()
        self.modules_run: set[object] = set()
        self._calls = 0  # since the last statement
        self._resting_threads: set[int] = set()
        self._used_package = False
        self._first_error: BaseException | None = None
        self._visits: dict[ast.stmt, int] = {}
        self.origins.begin(self._lasting_variables)
        sys.settrace(self._on_call)
        threading.settrace(self._on_call)

    def pause(self) -> None:
        """Stop tracing this thread until the next `begin`, so that pytest's own work is not slowed."""
        self._resting_threads.clear()
        sys.settrace(None)

    def resume(self) -> None:
        """Trace this thread again, if `_rest` had stopped that."""
        if self._resting_threads and threading.get_ident() in self._resting_threads:
            self._resting_threads.discard(threading.get_ident())
            frame = sys._getframe(1)
            frame.f_trace = None  # before Python 3.10, a traced frame tells the last line that was traced
            self._on_proof_event(frame, "line", None)
            frame.f_trace = self._on_proof_event
            sys.settrace(self._on_call)

    def _rest(self, frame: FrameType) -> None:
        """Stop tracing until the test's next statement, if nothing else of the proof's is to be seen till then."""
        lines = [line for caller, line in walk_stack(frame) if caller.f_code.co_filename == self.source.path]
        if len(lines) != 1 or not all(self._is_plain(statement) for statement in self.source.at(lines[0])):
            return
        self._resting_threads.add(threading.get_ident())
        sys.settrace(None)

    def _is_plain(self, statement: ast.stmt) -> bool:
        """Whether it is a test's own, expects no error, and runs no other code of the proof."""
        *blocks, scope = self.source.ancestors(statement)
        if not is_test(scope) or any(expects_an_error(block) for block in [statement, *blocks]):
            return False
        helpers = {function.name for function in self.source.statements if isinstance(function, FUNCTIONS)}
        return helpers.isdisjoint(names_in(scope)) and not contains(statement, ast.GeneratorExp)

    def has_used_package(self, functions: list[str]) -> bool:
        """In this test, or earlier in these functions: a fixture with a wide scope, or a test's decorator."""
        if self._used_package or any(self.origins.is_package(module) for module in list(self.modules_run)):
            return True
        for name in functions:
            if name in self._functions_using_package or self._lasting_variables.get(name) is Origin.REAL:
                return True
        return False

    def flaw_at(self, line: int) -> Flaw | None:
        """What is wrong with the check on this line, which failed."""
        subjects = self.source.at(line)
        for statement in self.source.at(line):
            if check := self._checks_by_statement.get(statement):
                if check.flaw:
                    return check.flaw
                subjects = check.subjects
        if self.trace.origin_of(subjects) is Origin.FAKE:
            return Flaw.MOCK
        return None

    def origin_at(self, line: int) -> Origin:
        return self.trace.origin_of(self.source.at(line))

    def note_value(self, place: Place, value: object) -> None:
        """A part of an assertion has this value."""
        if place not in self.trace.values:
            self.trace.values[place] = snapshot(value)

    def unexpected_error(self) -> BaseException | None:
        """The first failed assertion or undefined name, even if a server caught it, unless the test expects errors."""
        if any(expects_an_error(statement) for statement in self.trace.executed):
            return None
        return self._first_error

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        """Python calls this for every function that starts, and traces its lines with what is returned."""
        code = frame.f_code
        if code.co_filename == self.source.path:
            if code.co_name == "<genexpr>":
                self.trace.generator_steps[code.co_firstlineno] += 1
            if code.co_name in _EXPRESSION_FRAMES:  # these are analysed with their statement
                return None
            return self._on_proof_event
        module = frame.f_globals.get("__name__")
        if module in ("subprocess", "unittest.case"):
            self._on_standard_call(frame)
        elif code.co_name != "__del__":  # the garbage collector may run that of an earlier test's object
            self.modules_run.add(module)
        self._calls += 1
        if self._calls == _MOST_CALLS and self.can_resume:
            self._rest(frame)
        return None

    def _on_standard_call(self, frame: FrameType) -> None:
        function, caller = frame.f_code.co_name, frame.f_back
        if function == "__init__" and "returncode" in frame.f_locals:
            self.missing_program = self.missing_program or programs.missing_program(frame.f_locals)
            self.refusal = self.refusal or programs.refusal(frame.f_locals)
        elif function == "assertTrue" and caller and caller.f_code.co_filename == self.source.path:
            for statement in self.source.at(caller.f_lineno):
                check = self._checks_by_statement.get(statement)
                if check and check.condition:
                    self.note_value(place_of(check.condition), frame.f_locals["expr"])

    def _on_proof_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "exception":
            _, error, traceback = argument
            self._on_error(error, traceback, frame.f_lineno)
        elif event == "line":
            self._calls = 0
            for statement in self.source.at(frame.f_lineno):
                self._on_statement(statement, frame)
        return self._on_proof_event

    def _on_error(self, error: BaseException, traceback: TracebackType | None, line: int) -> None:
        """The error has reached this line of the proof, or has begun there."""
        entries = []
        while traceback:
            entries.append(traceback)
            traceback = traceback.tb_next
        own_lines = [entry.tb_lineno for entry in takewhile(self._is_at_statement, entries)] or [line]
        began_in_proof = not entries or self._is_in_proof(entries[-1])
        last_line = entries[-1].tb_lineno if entries else line
        is_the_proofs = began_in_proof and any(isinstance(step, ast.Raise) for step in self.source.at(last_line))
        has_failed = is_failed_assertion(error)
        is_in_assertion = any(_is_assertion(statement, has_failed) for statement in self.source.at(own_lines[-1]))

        for statement in self.source.at(line):
            self.trace.raised.add(Raised(statement, type(error), is_the_proofs, _missing_name(error)))
            was_cut_short = is_in_assertion and not isinstance(error, _ENDS_OF_ITERATION)
            if was_cut_short and is_caught(statement, self.source, has_failed):
                self.trace.caught_assertion = f"line {own_lines[-1]}, {type(error).__name__}"
        is_undefined_name = isinstance(error, NameError) and len(entries) < 2
        if is_undefined_name or (has_failed and is_in_assertion):
            self._first_error = self._first_error or error

    def _is_at_statement(self, entry: TracebackType) -> bool:
        """An error in a lambda has not yet reached the assertion that holds it."""
        return self._is_in_proof(entry) and entry.tb_frame.f_code.co_name not in _EXPRESSION_FRAMES

    def _is_in_proof(self, entry: TracebackType) -> bool:
        return entry.tb_frame.f_code.co_filename == self.source.path

    def _on_statement(self, statement: ast.stmt, frame: FrameType) -> None:
        """The statement is about to run."""
        visits = self._visits.get(statement, 0) + 1
        self._visits[statement] = visits
        if visits > _MOST_VISITS:
            return
        try:
            if visits == 1:
                self.usage.note(statement, frame)
                self._note_variables(statement, frame)
            if isinstance(statement, (ast.Import, ast.ImportFrom)):
                self._analyse_import(statement, frame)
            else:
                self._analyse(statement, frame)
        except Exception:  # an odd object must not fail the test
            self.trace.executed.setdefault(statement, Origin.NEITHER)

    def _note_variables(self, statement: ast.stmt, frame: FrameType) -> None:
        """pytest's rewriting does not reach the parts of a tuple, nor any check but `assert`."""
        check = self._checks_by_statement.get(statement)
        if check is None or check.condition is None:
            return
        for node in ast.walk(check.condition):
            if isinstance(node, (ast.Name, ast.Attribute)):
                value = self.origins.value_of(node, frame)
                if isinstance(node, ast.Name) and value is UNKNOWN:
                    value = frame.f_builtins.get(node.id, UNKNOWN)
                if issubclass(type(value), type) or (isinstance(node, ast.Name) and value is not UNKNOWN):
                    self.note_value(place_of(node), value)

    def _analyse_import(self, statement: ast.Import | ast.ImportFrom, frame: FrameType) -> None:
        prefix = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
        names = [bound_name(alias) for alias in statement.names if self.origins.is_package(prefix + alias.name)]
        if not names:
            self.trace.executed[statement] = Origin.NEITHER
            return
        self.trace.executed[statement] = Origin.NAMED
        self._used_package = True
        self._bind(names, Origin.NAMED, frame)

    def _analyse(self, statement: ast.stmt, frame: FrameType) -> None:
        inputs = _inputs(statement)
        origin = self.origins.highest(inputs, frame)
        if origin is Origin.REAL:
            for expression in inputs:
                self._note_handed_to_package(names_in(expression), frame)
        for target in targets_of(statement):
            if isinstance(target, ast.Attribute):
                self.origins.note_assignment(target.value, target.attr, frame)
        self._note_origin(statement, origin, frame)

    def _note_handed_to_package(self, names: set[str], frame: FrameType) -> None:
        """The package may write into a local variable that it is handed, even into a hand-made stand-in."""
        variables = self.origins.variables
        for name in names.intersection(frame.f_code.co_varnames):
            has_origin = variables.get(name, Origin.NEITHER) is not Origin.NEITHER
            if not has_origin or is_stand_in_class(type(frame.f_locals.get(name))):
                variables[name] = Origin.NAMED

    def _note_origin(self, statement: ast.stmt, origin: Origin, frame: FrameType) -> None:
        """Pass the origin on to whatever the statement defines, assigns or returns."""
        origin = max(origin, self.trace.executed.get(statement, Origin.NEITHER))
        self.trace.executed[statement] = origin
        if origin in (Origin.NAMED, Origin.REAL):
            self._used_package = True
            self._functions_using_package.add(frame.f_code.co_name)
        if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
            self._bind([statement.name], origin, frame)
        for target in targets_of(statement):
            self._bind(names_in(target, ast.Store), origin, frame)
            if origin is Origin.REAL:  # the `self` of `self.result = …` now holds something of the package's
                self._bind(names_in(target), origin, frame)
        if origin is not Origin.NEITHER and _returns_or_yields(statement):
            self._note_result(origin, frame)

    def _note_result(self, origin: Origin, frame: FrameType) -> None:
        """A helper's result belongs to the statement that called it; a fixture's to the parameter of its name."""
        caller = frame.f_back
        if caller and caller.f_code.co_filename == self.source.path:
            for statement in self.source.at(caller.f_lineno):
                self._note_origin(statement, origin, caller)
        else:
            fixture = frame.f_code.co_name
            self._lasting_variables[fixture] = origin
            self.origins.variables[fixture] = origin

    def _bind(self, names: Iterable[str], origin: Origin, frame: FrameType) -> None:
        for name in names:
            self.origins.variables[name] = origin
            if frame.f_code.co_name == "<module>":
                self._lasting_variables[name] = origin


def _inputs(statement: ast.stmt) -> list[ast.expr]:
    """The expressions whose values the statement reads. An assertion's message is no part of what it checks."""
    if isinstance(statement, ast.Assert):
        return [statement.test]
    if isinstance(statement, ast.AugAssign):
        return [statement.target, statement.value]
    targets = targets_of(statement)
    return [expression for expression in header(statement) if expression not in targets]


def _missing_name(error: BaseException) -> str | None:
    if type(error) in (TypeError, AttributeError) and (match := _MISSING_NAME.search(str(error))):
        return match[1]
    return None


def _is_assertion(statement: ast.stmt, has_failed: bool) -> bool:
    """One of the test's own. A package's, such as `assert_frame_equal`, may be what is claimed to raise."""
    if always_fails(statement):
        return has_failed
    if isinstance(statement, ast.Expr) and receiver_name(statement.value) == "self":
        name = last_name(statement.value)
        return name.startswith("assert") and not name.startswith("assertRaises")
    return isinstance(statement, ast.Assert)


def _returns_or_yields(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Return) or isinstance(getattr(statement, "value", None), ast.Yield)
