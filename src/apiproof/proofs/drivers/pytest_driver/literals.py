"""Expressions that can hold only what the proof itself wrote down, so that the package has no part in them."""

from __future__ import annotations

import ast

from .source import WITHS, Source, header, names_in, parameters_in, statements_under, with_targets

# The builtins and modules whose results depend on their arguments alone.
_PURE = """
abs all any base64 bool bytes collections dict divmod enumerate float frozenset int isinstance itertools json len list
math max min operator range re repr reversed round set sorted str string sum tuple type zip
"""
_PURE_NAMES = frozenset(_PURE.split())


class Literals:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._names_by_scope: dict[ast.AST, set[str]] = {}
        redefined = {_redefined_name(node) for node in ast.walk(source.tree)}
        self._pure_names = {name for name in _PURE_NAMES if name not in redefined}

    def is_literal(self, node: ast.AST) -> bool:
        return _free_names(node) <= self._literal_names(self._source.scope_of(node))

    def _literal_names(self, scope: ast.AST) -> set[str]:
        if scope not in self._names_by_scope:
            self._names_by_scope[scope] = self._find_literal_names(scope)
        return self._names_by_scope[scope]

    def _find_literal_names(self, scope: ast.AST) -> set[str]:
        """Start from every variable, and strike out those that depend on anything else until no more do."""
        module = self._source.tree
        inherited = self._pure_names if scope is module else self._literal_names(module)
        parameters = parameters_in(scope)
        assigned = names_in(scope, ast.Store)
        literal_names = (inherited | assigned) - parameters
        while True:
            spoiled = {name for name in literal_names & assigned if not self._stays_literal(name, scope, literal_names)}
            if not spoiled:
                return literal_names
            literal_names -= spoiled

    def _stays_literal(self, name: str, scope: ast.AST, literal_names: set[str]) -> bool:
        """It is always assigned a literal, and nothing else gets the chance to change it."""
        writes, reads = [], []
        for statement in statements_under(scope):
            if name in _names_in_statement(statement, ast.Store):
                writes.append(statement)
            elif name in _names_in_statement(statement, ast.Load):
                reads.append(statement)
        if not all(self._always_assigns_literal(write, scope, literal_names) for write in writes):
            return False
        is_immutable = all(isinstance(getattr(write, "value", None), ast.Constant) for write in writes)
        return is_immutable or all(_is_harmless_read(read, literal_names) for read in reads)

    def _always_assigns_literal(self, statement: ast.stmt, scope: ast.AST, literal_names: set[str]) -> bool:
        *blocks, its_scope = self._source.ancestors(statement)
        if its_scope is not scope or not all(isinstance(block, WITHS) for block in blocks):
            return False
        return isinstance(statement, (ast.Assign, ast.AnnAssign)) and _free_names(statement) <= literal_names


def _is_harmless_read(statement: ast.stmt, literal_names: set[str]) -> bool:
    """Whether it hands a mutable value to nothing that could change it."""
    if not _free_names(statement) <= literal_names:
        return False
    if isinstance(statement, ast.Assign):
        return all(isinstance(target, (ast.Name, ast.Tuple)) for target in statement.targets)
    return isinstance(statement, ast.Assert)


def _redefined_name(node: ast.AST) -> str | None:
    """A name that the node gives another meaning: `from pkg import json`, `def sum`."""
    if isinstance(node, ast.alias):
        return node.asname
    if isinstance(node, ast.ImportFrom):
        for alias in node.names:
            if alias.name in _PURE_NAMES:
                return alias.name
        return None
    return getattr(node, "name", None)


def _names_in_statement(statement: ast.stmt, context: type) -> set[str]:
    """Not those of the statements inside it."""
    names: set[str] = set()
    for expression in [*header(statement), *with_targets(statement)]:
        names |= names_in(expression, context)
    return names


def _free_names(node: ast.AST) -> set[str]:
    """The variables that it reads, less those of its own comprehensions."""
    names = names_in(node)
    for child in ast.walk(node):
        if isinstance(child, ast.comprehension):
            names -= names_in(child.target, ast.Store)
    return names
