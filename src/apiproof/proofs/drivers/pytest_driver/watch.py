"""Follows a proof's own lines as they run, to see which checks ran and whether the package had a part in them."""

from __future__ import annotations

import ast
import sys
import threading
from types import FrameType, TracebackType
from typing import Any, Iterable

from . import programs, unfinished
from .catching import expects_an_error
from .checks import Check, find_checks
from .origins import Origin, Origins, is_stand_in_class
from .report import Flaw
from .source import FUNCTIONS, Source, bound_name, header, names_in, with_targets

_MOST_VISITS = 20  # that are analysed, to one statement in one test, so that a hot loop stays fast
_EXPRESSION_FRAMES = ("<lambda>", "<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


class Watch:
    def __init__(self, source: Source, origins: Origins) -> None:
        self.source = source
        self.origins = origins
        self._checks = find_checks(source)
        self._lasting_variables: dict[str, Origin] = {}  # globals and the values of fixtures, which outlive a test
        self._functions_using_package: set[str] = set()
        self.begin()

    def begin(self) -> None:
        """Start on a new test, or on the module's own statements."""
        self.missing_program: str | None = None
        self._used_package = False
        self._first_error: BaseException | None = None
        self._executed: dict[ast.stmt, Origin] = {}
        self._visits: dict[ast.stmt, int] = {}
        self._runtime_flaws: dict[ast.stmt, Flaw | None] = {}  # of `assert` statements, when they last ran
        self.origins.begin(self._lasting_variables)
        sys.settrace(self._on_call)
        threading.settrace(self._on_call)

    def pause(self) -> None:
        """Stop tracing this thread until the next `begin`, so that pytest's own work is not slowed."""
        sys.settrace(None)

    def has_used_package(self, functions: list[str]) -> bool:
        """In this test, or earlier in these functions: a fixture with a wide scope, or a test's decorator."""
        if self._used_package:
            return True
        for name in functions:
            if name in self._functions_using_package or self._lasting_variables.get(name) is Origin.REAL:
                return True
        return False

    def flaws(self) -> list[Flaw | None]:
        """One for each check that ran."""
        return [self._flaw(check) for check in self._checks if check.trigger in self._executed]

    def flaw_at(self, line: int) -> Flaw | None:
        """What is wrong with the check on this line, which failed."""
        checks = self._checks_at(line)
        if checks:
            return self._flaw(checks[0])
        if self.origin_at(line) is Origin.FAKE:
            return Flaw.MOCK
        return None

    def origin_at(self, line: int) -> Origin:
        return self._highest_origin(self.source.at(line))

    def unexpected_error(self) -> BaseException | None:
        """The first failed assertion or undefined name, even if a server caught it, unless the test expects errors."""
        if any(expects_an_error(statement) for statement in self._executed):
            return None
        return self._first_error

    def _checks_at(self, line: int) -> list[Check]:
        return [check for check in self._checks if check.trigger in self.source.at(line)]

    def _highest_origin(self, statements: list[ast.stmt]) -> Origin:
        origins = [self._executed.get(statement, Origin.NEITHER) for statement in statements]
        return max(origins, default=Origin.NEITHER)

    def _flaw(self, check: Check) -> Flaw | None:
        if check.must_reach and check.must_reach not in self._executed:
            return Flaw.UNREACHED
        if check.flaw:
            return check.flaw
        if self._highest_origin(check.subjects) is Origin.FAKE:
            return Flaw.MOCK
        return self._runtime_flaws.get(check.trigger)

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        """Python calls this for every function that starts, and traces its lines with what is returned."""
        code = frame.f_code
        if code.co_filename == self.source.path:
            if code.co_name in _EXPRESSION_FRAMES:  # these are analysed with their statement
                return None
            return self._on_proof_event
        # The garbage collector may run the `__del__` of an earlier test's object.
        if not self._used_package and code.co_name != "__del__" and self._is_in_package(frame):
            self._used_package = True
        if not self.missing_program:
            self.missing_program = programs.missing_program(frame)
        return None

    def _is_in_package(self, frame: FrameType) -> bool:
        return self.origins.is_package(frame.f_globals.get("__name__"))

    def _on_proof_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "exception":
            _, error, traceback = argument
            self._on_error(error, traceback, frame.f_lineno)
        elif event == "line":
            for statement in self.source.at(frame.f_lineno):
                self._on_statement(statement, frame)
        return self._on_proof_event

    def _on_error(self, error: BaseException, traceback: TracebackType | None, line: int) -> None:
        if isinstance(error, AssertionError):
            self._on_failed_assertion(error, line)
        elif isinstance(error, NameError):
            was_raised_here = traceback is None or traceback.tb_next is None
            if was_raised_here:
                self._first_error = self._first_error or error

    def _on_failed_assertion(self, error: AssertionError, line: int) -> None:
        for check in self._checks_at(line):
            if check.subjects != [check.trigger]:  # a block that expects an error
                continue
            self._first_error = self._first_error or error
            if isinstance(check.trigger, ast.Assert):  # if the test still passes, something caught it
                self._runtime_flaws[check.trigger] = Flaw.SWALLOWED

    def _on_statement(self, statement: ast.stmt, frame: FrameType) -> None:
        """The statement is about to run."""
        visits = self._visits.get(statement, 0) + 1
        self._visits[statement] = visits
        if visits > _MOST_VISITS:
            return
        try:
            if isinstance(statement, (ast.Import, ast.ImportFrom)):
                self._analyse_import(statement, frame)
            else:
                self._analyse(statement, frame)
        except Exception:  # an odd object must not fail the test
            self._executed.setdefault(statement, Origin.NEITHER)

    def _analyse_import(self, statement: ast.Import | ast.ImportFrom, frame: FrameType) -> None:
        prefix = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
        names = [bound_name(alias) for alias in statement.names if self.origins.is_package(prefix + alias.name)]
        if not names:
            self._executed[statement] = Origin.NEITHER
            return
        self._executed[statement] = Origin.NAMED
        self._used_package = True
        self._bind(names, Origin.NAMED, frame)

    def _analyse(self, statement: ast.stmt, frame: FrameType) -> None:
        if isinstance(statement, ast.Assert):
            flaw = unfinished.flaw_in(statement.test, lambda node: self.origins.value_of(node, frame))
            self._runtime_flaws[statement] = flaw
        inputs = _inputs(statement)
        origin = self.origins.highest(inputs, frame)
        if origin is Origin.REAL:
            for expression in inputs:
                self._note_handed_to_package(names_in(expression), frame)
        for target in _targets(statement):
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
        origin = max(origin, self._executed.get(statement, Origin.NEITHER))
        self._executed[statement] = origin
        if origin in (Origin.NAMED, Origin.REAL):
            self._used_package = True
            self._functions_using_package.add(frame.f_code.co_name)
        if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
            self._bind([statement.name], origin, frame)
        for target in _targets(statement):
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
    targets = _targets(statement)
    return [expression for expression in header(statement) if expression not in targets]


def _targets(statement: ast.stmt) -> list[ast.expr]:
    if isinstance(statement, (ast.Assign, ast.Delete)):
        return statement.targets
    if isinstance(statement, (ast.AugAssign, ast.AnnAssign, ast.For, ast.AsyncFor)):
        return [statement.target]
    return with_targets(statement)


def _returns_or_yields(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Return) or isinstance(getattr(statement, "value", None), ast.Yield)
