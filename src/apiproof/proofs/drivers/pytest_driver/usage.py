"""The packages that a test used, and their public names as a user writes them: `httpx.Client(proxies=)`."""

from __future__ import annotations

import ast
import inspect
import sys
from types import FrameType, ModuleType
from typing import Callable

from .origins import UNKNOWN
from .source import (
    FUNCTIONS,
    Source,
    bound_name,
    builtin_called,
    constant_value,
    header,
    last_name,
    names_in,
    names_read_by,
)
from .trace import Trace
from .values import kind_of

ValueOf = Callable[[ast.AST, FrameType], object]


class Usage:
    def __init__(self, source: Source, distributions: dict[str, str], value_of: ValueOf) -> None:
        """`distributions` has the one that provides each third-party module of the proof's."""
        self._source = source
        self._distributions = distributions
        self._value_of = value_of
        self._imports = _imported_names(source.tree)
        self._names: dict[ast.stmt, list[str]] = {}  # of each statement that has run, in any test

    def note(self, statement: ast.stmt, frame: FrameType) -> None:
        """The statement is about to run."""
        names = []
        if isinstance(statement, (ast.Import, ast.ImportFrom)) and frame.f_code.co_name != "<module>":
            names += [_dotted(statement, alias) for alias in statement.names]
        for expression in header(statement):
            names += self._names_under(expression, frame)
        self._names[statement] = [name for name in names if self.distribution_of(name)]

    def names_used_by(self, trace: Trace, definitions: list[str]) -> list[str]:
        """Those of the statements that ran, and of the definitions, fixtures and globals that they build on."""
        executed = list(trace.executed)
        statements = list(executed)
        wanted = set(definitions)
        for statement in executed:
            wanted |= names_read_by(statement) - names_in(self._source.scope_of(statement), ast.Store)
        for definition in reversed(self._source.tree.body):
            if not wanted.isdisjoint(_defined_by(definition)):
                parts = self._lasting_parts(definition)
                statements += parts
                for part in parts:
                    wanted |= names_read_by(part)
        names = []
        for statement in statements:
            names += self._names.get(statement, []) + self._members_of_results(statement, trace)
        return list(dict.fromkeys(names))

    def _members_of_results(self, statement: ast.stmt, trace: Trace) -> list[str]:
        """The class of what a call returned is known only afterwards, and only in an assertion."""
        names = []
        if isinstance(statement, ast.Assert):
            for node in ast.walk(statement.test):
                if isinstance(node, ast.Attribute) and not self._path(node):
                    names.append(self._member(kind_of(trace.value_of(node.value)), node.attr))
        return [name for name in names if name]

    def _lasting_parts(self, definition: ast.stmt) -> list[ast.stmt]:
        """The statements whose work outlives a test: not those of a helper or a method, which run when called."""
        is_fixture = any(last_name(decorator) == "fixture" for decorator in getattr(definition, "decorator_list", []))
        parts = []
        for node in ast.walk(definition):
            if node in self._names and (is_fixture or not isinstance(self._source.scope_of(node), FUNCTIONS)):
                parts.append(node)
        return parts

    def distribution_of(self, name: str) -> str | None:
        module = name.partition("(")[0]
        while module and module not in self._distributions:
            module = module.rpartition(".")[0]
        return self._distributions.get(module)

    def _names_under(self, node: ast.AST, frame: FrameType) -> list[str]:
        names = []
        if isinstance(node, ast.Call):
            names += self._names_of_call(node, frame)
        elif name := self._name_of(node, frame):
            names.append(name)
            if self._path(node):  # `a.b.c` says all that `a.b` does
                return names
        for child in ast.iter_child_nodes(node):
            names += self._names_under(child, frame)
        return names

    def _names_of_call(self, call: ast.Call, frame: FrameType) -> list[str]:
        texts = [text for text in map(constant_value, call.args) if isinstance(text, str)]
        if builtin_called(call) in ("hasattr", "getattr") and texts and len(call.args) > 1:
            return [self._name_of(ast.Attribute(call.args[0], texts[0], ast.Load()), frame)]
        if last_name(call) in ("import_module", "find_spec", "version"):
            return texts[:1]
        callee = self._name_of(call.func, frame)
        if not callee or not (self._path(call.func) or isinstance(call.func, ast.Attribute)):
            return []
        return [callee, *(f"{callee}({keyword.arg}=)" for keyword in call.keywords if keyword.arg)]

    def _name_of(self, node: ast.AST, frame: FrameType) -> str:
        if path := self._path(node):
            return path
        if isinstance(node, ast.Attribute):
            owner = self._value_of(node.value, frame)
            if issubclass(type(owner), ModuleType):
                return f"{inspect.getattr_static(owner, '__name__', '')}.{node.attr}"
            if owner is not UNKNOWN:
                return self._member(owner if issubclass(type(owner), type) else type(owner), node.attr)  # type: ignore[arg-type]
        return ""

    def _path(self, node: ast.AST) -> str:
        """`numpy.linalg.norm` for `np.linalg.norm`."""
        if isinstance(node, ast.Name):
            return self._imports.get(node.id, "")
        if isinstance(node, ast.Attribute) and (owner := self._path(node.value)):
            return f"{owner}.{node.attr}"
        return ""

    def _member(self, kind: type, attribute: str) -> str:
        """What the proof's own subclass adds is not the package's."""
        for base in kind.__mro__:
            if owner := self._public_name(base):
                is_own = base is not kind and kind.__module__ == "test_proof" and attribute not in dir(base)
                return "" if is_own else f"{owner}.{attribute}"
        return ""

    def _public_name(self, kind: type) -> str:
        """Under the shortest module that exports it."""
        parts = str(kind.__module__).split(".")
        for depth in range(1, len(parts) + 1):
            module = ".".join(parts[:depth])
            if (
                self.distribution_of(module)
                and getattr(sys.modules.get(module), "__dict__", {}).get(kind.__name__) is kind
            ):
                return f"{module}.{kind.__name__}"
        return ""


def is_worth_keeping(name: str) -> bool:
    """Not a bare package, nor anything private."""
    parts = name.partition("(")[0].split(".")
    return len(parts) > 1 and not any(part.startswith("_") and not part.endswith("__") for part in parts)


def _imported_names(tree: ast.AST) -> dict[str, str]:
    """What each imported variable stands for."""
    names = {}
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                variable = bound_name(alias)
                names[variable] = _dotted(node, alias) if alias.asname or isinstance(node, ast.ImportFrom) else variable
    return names


def _dotted(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    if isinstance(statement, ast.ImportFrom):
        return f"{statement.module}.{alias.name}"
    return alias.name


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
        return {statement.name}
    return names_in(statement, ast.Store)
