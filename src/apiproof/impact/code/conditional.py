"""Python uses that the call check leaves alone, because only running something tells what they mean.

A name may come from a `try` of imports, or through another module of the project, and a branch may depend on a version.
Each such use comes with its condition: a few lines that import packages and compare, and fail where it does not apply.
"""

from __future__ import annotations

import ast
import os
import re
from dataclasses import dataclass
from functools import cached_property

from apiproof.impact.handlers import blocks_in
from apiproof.impact.sources import SourceFile
from apiproof.packages.package import FIRST_PARTY
from apiproof.source.code import PYTHON
from apiproof.source.python import guards
from apiproof.source.python.references import parse, scan_knowing
from apiproof.source.python.scopes import Target
from apiproof.source.reference import Reference

_MOST_HOPS = 5
_ASKS_WHAT_IS_INSTALLED = re.compile(r"(?i)version|__build__|hasattr")
_SETS_AN_ATTRIBUTE = re.compile(r"""\.(?<!self\.)(\w+) = |setattr\([\w.]+, ['"](\w+)""")
_BUILTINS = ("hasattr", "int", "len", "map", "str", "tuple", "__name__")
_HARMLESS_CALL = re.compile(r"hasattr|int|len|map|str|tuple|split|startswith|parse|(?i:\w*version\w*)")
_PLAIN_NODES = (
    *(ast.Attribute, ast.BoolOp, ast.Call, ast.Compare, ast.Constant, ast.List, ast.Name, ast.Slice, ast.Subscript),
    *(ast.Tuple, ast.UnaryOp, ast.Load, ast.boolop, ast.cmpop, ast.unaryop),
)


@dataclass(frozen=True)
class Meaning:
    """Of a name at the top of a module."""

    setup: tuple[str, ...]  # the statements that give the name this meaning
    target: Target | None = None  # None for a value that is worked out, such as a flag
    is_direct: bool = False  # the call check sees as much


@dataclass(frozen=True)
class Branch:
    lines: range
    condition: tuple[str, ...]


class OwnModules:
    def __init__(self, sources: list[SourceFile]) -> None:
        self._by_stem = {source.path.removesuffix(".py").removesuffix("/__init__"): source for source in sources}
        self._tops: dict[SourceFile, _Top] = {}

    def conditional_references(self, source: SourceFile) -> dict[Reference, str]:
        """Those that the file's own references lack or take for guarded, each with its condition."""
        if source.code.language != PYTHON:
            return {}
        top = self.top_of(source)
        indirect = top.indirect_names()
        tests, branches = top.version_branches()
        if not indirect and not tests:
            return {}
        targets = {name: meaning.target for name, meaning in indirect.items() if meaning.target}
        plain = set(source.code.references())
        conditions = {}
        for reference in scan_knowing(source.code.text, targets, tests):
            condition = [line for branch in branches if reference.line in branch.lines for line in branch.condition]
            for name, target in targets.items():
                if reference.settled and _starts_at(reference, target):
                    condition += indirect[name].setup
            if condition and (reference not in plain or reference.is_guarded) and not self._is_shimmed(reference):
                conditions[reference] = "\n".join(condition)
        return conditions

    def _is_shimmed(self, reference: Reference) -> bool:
        """As by `Image.ANTIALIAS = Image.LANCZOS` in the module that passes `Image` on."""
        return not self._attributes_set.isdisjoint(reference.names)

    @cached_property
    def _attributes_set(self) -> set[str]:
        names: set[str] = set()
        for source in self._by_stem.values():
            names.update(plain or quoted for plain, quoted in _SETS_AN_ATTRIBUTE.findall(source.code.text))
        return names

    def top_of(self, source: SourceFile) -> _Top:
        if source not in self._tops:
            self._tops[source] = _Top(source, self)
        return self._tops[source]

    def imported_by(self, statement: ast.ImportFrom, importer: SourceFile) -> SourceFile | None:
        words = statement.module.split(".") if statement.module else []
        if statement.level:
            stem = os.path.join(importer.folder, *[".."] * (statement.level - 1), *words)
            return self._by_stem.get(os.path.normpath(stem))
        ending = "/".join(["", *words])
        fitting = [source for stem, source in self._by_stem.items() if stem.endswith(ending)]
        return fitting[0] if len(fitting) == 1 else None


class _Top:
    """The top level of one module."""

    def __init__(self, source: SourceFile, modules: OwnModules) -> None:
        self._source = source
        self._modules = modules
        tree = parse(source.code.text) if source.code.language == PYTHON else None
        self._body: list[ast.stmt] = tree.body if tree else []

    def indirect_names(self) -> dict[str, Meaning]:
        names = {name for statement in self._source.code.imports() for name in statement.bound}
        meanings = {name: self.meaning_of(name) for name in names}
        return {name: one for name, one in meanings.items() if one and one.target and not one.is_direct}

    def meaning_of(self, name: str, hops: int = 0) -> Meaning | None:
        statements = self._bindings.get(name, [])
        if len(statements) != 1 or hops > _MOST_HOPS or self._is_declared_global(name):
            return None
        statement = statements[0]
        if isinstance(statement, ast.Try):
            return self._meaning_in_attempt(name, statement)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            return self._meaning_of_import(name, statement, hops)
        if isinstance(statement, ast.Assign) and list(map(ast.unparse, statement.targets)) == [name]:
            setup = self._setup_for(statement.value, hops + 1)
            return Meaning((*setup, ast.unparse(statement))) if setup else None
        return None

    def version_branches(self) -> tuple[set[int], list[Branch]]:
        """The lines of the tests that can be evaluated, and the code that each of them decides on."""
        tests: set[int] = set()
        branches = []
        blocks = [self._body]
        for block in blocks:  # a queue: inner blocks are added to it on the way
            for index, statement in enumerate(block):
                blocks += blocks_in(statement)
                if isinstance(statement, ast.If) and (decided := self._branches_of(statement, block[index + 1 :])):
                    tests.add(statement.lineno)
                    branches += decided
        return tests, branches

    def _branches_of(self, choice: ast.If, rest: list[ast.stmt]) -> list[Branch]:
        setup = self._setup_for(choice.test, 0)
        if not setup:
            return []
        test = ast.unparse(choice.test)
        if not _ASKS_WHAT_IS_INSTALLED.search("\n".join([*setup, test])):
            return []
        holds, fails = (*setup, f"assert {test}"), (*setup, f"assert not ({test})")
        decided = [(choice.body, holds), (choice.orelse, fails)]
        if guards.exits(choice.body):
            decided.append((rest, fails))
        if guards.exits(choice.orelse):
            decided.append((rest, holds))
        return [Branch(_lines_of(block), condition) for block, condition in decided if block]

    def _setup_for(self, expression: ast.expr, hops: int) -> tuple[str, ...]:
        """Empty unless the expression only reads packages and compares."""
        setup: list[str] = []
        for node in ast.walk(expression):
            if not isinstance(node, _PLAIN_NODES):
                return ()
            if isinstance(node, ast.Call) and not _HARMLESS_CALL.fullmatch(ast.unparse(node.func).rpartition(".")[2]):
                return ()
            if isinstance(node, ast.Name) and node.id not in _BUILTINS:
                meaning = self.meaning_of(node.id, hops)
                if meaning is None:
                    return ()
                setup += meaning.setup
        return tuple(setup)

    def _meaning_in_attempt(self, name: str, attempt: ast.Try) -> Meaning | None:
        """That which the first way gives, where all its imports work."""
        steps = [step for step in attempt.body if not guards.constants_set_by([step])]
        imports = [step for step in steps if isinstance(step, ast.Import | ast.ImportFrom) and not self._is_own(step)]
        giving = [statement for statement in imports if name in _names_bound_by(statement)]
        is_rebound = any(name in _names_bound_by(step) for step in [*attempt.orelse, *attempt.finalbody])
        if imports != steps or len(giving) != 1 or is_rebound:
            return None
        return Meaning(tuple(map(ast.unparse, imports)), _target_of(name, giving[0]))

    def _meaning_of_import(self, name: str, statement: ast.Import | ast.ImportFrom, hops: int) -> Meaning | None:
        alias = _alias_for(name, statement)
        if not self._is_own(statement):
            start = "import" if isinstance(statement, ast.Import) else f"from {statement.module} import"
            return Meaning((f"{start} {ast.unparse(alias)}",), _target_of(name, statement), is_direct=True)
        module = self._modules.imported_by(statement, self._source) if isinstance(statement, ast.ImportFrom) else None
        meaning = self._modules.top_of(module).meaning_of(alias.name, hops + 1) if module else None
        return Meaning((*meaning.setup, f"{name} = {alias.name}"), meaning.target) if meaning else None

    def _is_own(self, statement: ast.stmt) -> bool:
        return statement.lineno in self._own_import_lines

    @cached_property
    def _own_import_lines(self) -> set[int]:
        source = self._source
        lines = set()
        for statement in source.code.imports():
            if source.installed.origins(statement, source.path)[0].kind == FIRST_PARTY:
                lines.add(statement.line)
        return lines

    def _is_declared_global(self, name: str) -> bool:
        text = self._source.code.text
        return "global " in text and bool(re.search(rf"\bglobal .*\b{name}\b", text))

    @cached_property
    def _bindings(self) -> dict[str, list[ast.stmt]]:
        bindings: dict[str, list[ast.stmt]] = {}
        for statement in self._body:
            names = _names_bound_by(statement)
            for name in [*bindings] if "*" in names else names:
                bindings.setdefault(name, []).append(statement)
        return bindings


def _names_bound_by(statement: ast.AST) -> set[str]:
    names = set()
    nodes = [statement]
    for node in nodes:  # a queue: children are added to it on the way
        if isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        else:
            nodes += ast.iter_child_nodes(node)
    return names


def _alias_for(name: str, statement: ast.Import | ast.ImportFrom) -> ast.alias:
    return next(alias for alias in statement.names if name in _names_bound_by(alias))


def _target_of(name: str, statement: ast.Import | ast.ImportFrom) -> Target:
    alias = _alias_for(name, statement)
    if isinstance(statement, ast.ImportFrom):
        return Target(statement.module or "", (alias.name,))
    return Target(alias.name if alias.asname else name)


def _starts_at(reference: Reference, target: Target) -> bool:
    return reference.module == target.module and reference.names[: len(target.names)] == target.names


def _lines_of(block: list[ast.stmt]) -> range:
    decorators = getattr(block[0], "decorator_list", None)
    return range((decorators or block)[0].lineno, (block[-1].end_lineno or 0) + 1)
