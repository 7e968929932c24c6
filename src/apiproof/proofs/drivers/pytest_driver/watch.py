"""Follows a proof's own lines as they run, to see which checks ran and whether the package had a part in them."""

from __future__ import annotations

import ast
import sys
import threading
from types import FrameType
from typing import Any

from . import checks, programs, unfinished
from .origins import FAKE, NAMED, NEITHER, REAL, Origins, is_handmade
from .source import FUNCTIONS, Source, header, names_in

_MOST_LOOKS = 20  # at one statement in one test, so that a hot loop stays fast
_EXPRESSIONS = ("<lambda>", "<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


class Watch:
    def __init__(self, source: Source, origins: Origins) -> None:
        self.source, self.origins = source, origins
        self._checks = checks.find(source)
        self._lasting: dict[str, int] = {}  # globals, and what fixtures gave
        self._users: set[str] = set()  # functions of the proof that have used the package
        self.begin()

    def begin(self) -> None:
        """Start on a new test, or on the module's own statements."""
        self.used = False
        self.lacked: str | None = None  # a program that a subprocess did not find
        self._raised: BaseException | None = None
        self._ran: dict[ast.stmt, int] = {}
        self._looks: dict[ast.stmt, int] = {}
        self._seen_flaws: dict[ast.stmt, str | None] = {}  # of `assert` statements, when they last ran
        self.origins.variables = dict(self._lasting)
        self.origins.replaced = set()
        self.origins.mocks_called = set()
        sys.settrace(self._on_call)
        threading.settrace(self._on_call)

    def used_through(self, functions: list[str]) -> bool:
        """A fixture with a wide scope, or a test's own decorator, ran before this test began."""
        return self.used or any(name in self._users or self._lasting.get(name) == REAL for name in functions)

    def flaws(self) -> list[str | None]:
        """One for each check that ran."""
        return [self._flaw(check) for check in self._checks if check.trigger in self._ran]

    def caught(self) -> BaseException | None:
        """The first failed assertion or undefined name, unless the test expects an error. A server may hide it."""
        return None if any(map(checks.expects_an_error, self._ran)) else self._raised

    def flaw_at(self, line: int) -> str | None:
        """What is wrong with the check on this line, which failed."""
        flaws = [self._flaw(check) for check in self._checks if check.trigger in self.source.at(line)]
        return flaws[0] if flaws else checks.MOCK if self.origin_at(line) == FAKE else None

    def origin_at(self, line: int) -> int:
        return max((self._ran.get(statement, NEITHER) for statement in self.source.at(line)), default=NEITHER)

    def _flaw(self, check: checks.Check) -> str | None:
        if check.needs and check.needs not in self._ran:
            return checks.UNREACHED
        origin = max((self._ran.get(statement, NEITHER) for statement in check.subjects), default=NEITHER)
        return check.flaw or (checks.MOCK if origin == FAKE else self._seen_flaws.get(check.trigger))

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        code = frame.f_code
        if code.co_filename == self.source.path:
            return None if code.co_name in _EXPRESSIONS else self._on_line
        if not self.used and code.co_name != "__del__" and self.origins.is_package(frame.f_globals.get("__name__")):
            self.used = True
        self.lacked = self.lacked or programs.lacked_in(frame)
        return None

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "exception":
            self._on_error(argument[1], frame.f_lineno, is_own=not getattr(argument[2], "tb_next", None))
        for statement in self.source.at(frame.f_lineno) if event == "line" else ():
            looks = self._looks[statement] = self._looks.get(statement, 0) + 1
            if looks <= _MOST_LOOKS:
                try:
                    self._look(statement, frame)
                except Exception:  # an odd object must not fail the test
                    self._ran.setdefault(statement, NEITHER)
        return self._on_line

    def _on_error(self, error: BaseException, line: int, *, is_own: bool) -> None:
        if isinstance(error, AssertionError):
            for check in self._checks:
                if check.trigger in self.source.at(line) and check.subjects == [check.trigger]:
                    self._raised = self._raised or error
                    if isinstance(check.trigger, ast.Assert):  # if the test still passes, something caught it
                        self._seen_flaws[check.trigger] = checks.SWALLOWED
        elif isinstance(error, NameError) and is_own:
            self._raised = self._raised or error

    def _look(self, statement: ast.stmt, frame: FrameType) -> None:
        origins = self.origins
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            start = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
            ours = [each for each in statement.names if origins.is_package(start + each.name)]
            self._ran[statement] = NAMED if ours else NEITHER
            self.used |= bool(ours)
            self._bind({each.asname or each.name.partition(".")[0] for each in ours}, NAMED, frame)
            return
        if isinstance(statement, ast.Assert):
            self._seen_flaws[statement] = unfinished.flaw_in(statement.test, lambda it: origins.value_of(it, frame))
        targets = _targets(statement)
        values = [part for part in header(statement) if part not in targets or isinstance(statement, ast.AugAssign)]
        values = values[:1] if isinstance(statement, ast.Assert) else values
        origin = max((origins.of(value, frame) for value in values), default=NEITHER)
        if origin == REAL:  # the package may write into what it is handed
            for name in {name for value in values for name in names_in(value)} & set(frame.f_code.co_varnames):
                if not origins.variables.get(name) or is_handmade(type(frame.f_locals.get(name))):
                    origins.variables[name] = NAMED
        for target in targets:
            if isinstance(target, ast.Attribute) and origins.is_packages_own(target.value, frame):
                origins.replaced.add(target.attr)
        self._note(statement, origin, frame)

    def _note(self, statement: ast.stmt, origin: int, frame: FrameType) -> None:
        origin = self._ran[statement] = max(origin, self._ran.get(statement, NEITHER))
        function = frame.f_code.co_name
        if origin in (NAMED, REAL):
            self.used = True
            self._users.add(function)
        if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
            self._bind({statement.name}, origin, frame)
        for target in _targets(statement):
            self._bind(names_in(target, ast.Store), origin, frame)
            if origin == REAL:  # self.result = …
                self._bind(names_in(target), origin, frame)
        if origin and (isinstance(statement, ast.Return) or isinstance(getattr(statement, "value", None), ast.Yield)):
            self._hand_back(origin, frame)

    def _hand_back(self, origin: int, frame: FrameType) -> None:
        """A helper's result belongs to the statement that called it; a fixture's to the parameter of its name."""
        caller = frame.f_back
        if caller and caller.f_code.co_filename == self.source.path:
            for statement in self.source.at(caller.f_lineno):
                self._note(statement, origin, caller)
        else:
            self._lasting[frame.f_code.co_name] = self.origins.variables[frame.f_code.co_name] = origin

    def _bind(self, names: set[str], origin: int, frame: FrameType) -> None:
        self.origins.variables.update(dict.fromkeys(names, origin))
        if frame.f_code.co_name == "<module>":
            self._lasting.update(dict.fromkeys(names, origin))


def _targets(statement: ast.stmt) -> list[ast.expr]:
    named = [getattr(statement, "target", None), *(item.optional_vars for item in getattr(statement, "items", ()))]
    return [*getattr(statement, "targets", ()), *filter(None, named)]
