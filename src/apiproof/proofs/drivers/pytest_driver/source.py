"""A proof's syntax tree, with the look-ups that the other modules need."""

from __future__ import annotations

import ast
from typing import Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
WITHS = (ast.With, ast.AsyncWith)


class Source:
    def __init__(self, path: str) -> None:
        self.path = path
        with open(path, "rb") as file:
            self.tree = ast.parse(file.read(), path)
        self._parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}
        self.statements = [node for node in ast.walk(self.tree) if isinstance(node, ast.stmt)]
        self._lines: dict[int, list[ast.stmt]] = {}
        for statement in self.statements:
            parts = [part for part in header(statement) if hasattr(part, "lineno")]
            ends = [statement] if not hasattr(statement, "body") and not hasattr(statement, "cases") else parts
            first = min([statement.lineno, *(part.lineno for part in parts)])
            for line in range(first, max([statement.lineno, *(part.end_lineno or 0 for part in ends)]) + 1):
                self._lines.setdefault(line, []).append(statement)

    def at(self, line: int) -> list[ast.stmt]:
        """The statements that a line belongs to, leaving out those that merely enclose it."""
        return self._lines.get(line, [])

    def around(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each (parent, child) on the way up, as far as the enclosing function."""
        while node in self._parents:
            parent = self._parents[node]
            yield parent, node
            if isinstance(parent, FUNCTIONS):
                return
            node = parent

    def scope_of(self, node: ast.AST) -> ast.AST:
        return [parent for parent, _ in self.around(node)][-1]


def header(statement: ast.stmt) -> list[ast.expr]:
    """The expressions that the statement itself evaluates, without the statements inside it."""
    if isinstance(statement, WITHS):
        return [item.context_expr for item in statement.items]
    if isinstance(statement, FUNCTIONS):
        return statement.decorator_list
    return [child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.expr)]


def inside(block: list[ast.stmt]) -> list[ast.stmt]:
    return [node for statement in block for node in ast.walk(statement) if isinstance(node, ast.stmt)]


def last_name(node: ast.AST | None) -> str:
    """The `c` of `c`, `a.b.c` or `a.b.c(…)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def names_in(node: ast.AST, context: type = ast.Load) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, context)}
