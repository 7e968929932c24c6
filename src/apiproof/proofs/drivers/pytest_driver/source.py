"""A proof's syntax tree, with the look-ups that the other modules need."""

from __future__ import annotations

import ast
import copy
from typing import Any, Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
WITHS = (ast.With, ast.AsyncWith)


class Source:
    def __init__(self, path: str) -> None:
        self.path = path
        with open(path, "rb") as file:
            self.tree = ast.parse(file.read(), path)
        self.statements = statements_under(self.tree)
        self._parents: dict[ast.AST, ast.AST] = {}
        for node in ast.walk(self.tree):
            for child in ast.iter_child_nodes(node):
                self._parents[child] = node
        self._statements_by_line: dict[int, list[ast.stmt]] = {}
        for statement in self.statements:
            for line in _lines_of(statement):
                self._statements_by_line.setdefault(line, []).append(statement)

    def at(self, line: int) -> list[ast.stmt]:
        """The statements that a line belongs to, leaving out those that merely enclose it."""
        return self._statements_by_line.get(line, [])

    def ancestry(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each (parent, child) on the way up, as far as the enclosing function."""
        while node in self._parents:
            parent = self._parents[node]
            yield parent, node
            if isinstance(parent, FUNCTIONS):
                return
            node = parent

    def ancestors(self, node: ast.AST) -> list[ast.AST]:
        return [parent for parent, _ in self.ancestry(node)]

    def preceding(self, node: ast.AST) -> list[ast.stmt]:
        """The statements before it in its block."""
        block = self._block_of(node)
        return block[: block.index(node)] if block else []

    def following(self, node: ast.AST) -> list[ast.stmt]:
        block = self._block_of(node)
        return block[block.index(node) + 1 :] if block else []

    def _block_of(self, node: ast.AST) -> list[Any]:
        for field in ("body", "orelse", "finalbody"):
            block = getattr(self._parents.get(node), field, None)
            if isinstance(block, list) and node in block:
                return block
        return []

    def scope_of(self, node: ast.AST) -> ast.AST:
        """The enclosing function, or the module."""
        return self.ancestors(node)[-1]


def _lines_of(statement: ast.stmt) -> range:
    """All the lines of a simple statement, and only the header's of a compound one."""
    is_compound = hasattr(statement, "body") or hasattr(statement, "cases")
    first = last = statement.lineno
    for expression in header(statement):
        first = min(first, expression.lineno)  # a decorator comes before its `def`
        if is_compound:
            last = max(last, expression.end_lineno or 0)
    if not is_compound:
        last = max(last, statement.end_lineno or 0)
    return range(first, last + 1)


def header(statement: ast.stmt) -> list[ast.expr]:
    """The expressions that the statement itself evaluates, without the statements inside it."""
    if isinstance(statement, WITHS):
        return [item.context_expr for item in statement.items]
    if isinstance(statement, FUNCTIONS):
        return statement.decorator_list
    return [child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.expr)]


def header_calls(statement: ast.stmt) -> Iterator[ast.Call]:
    for expression in header(statement):
        for node in ast.walk(expression):
            if isinstance(node, ast.Call):
                yield node


def with_targets(statement: ast.stmt) -> list[ast.expr]:
    """What follows each `as`, if this is a `with` statement."""
    if not isinstance(statement, WITHS):
        return []
    return [item.optional_vars for item in statement.items if item.optional_vars]


def statements_under(node: ast.AST) -> list[ast.stmt]:
    return [child for child in ast.walk(node) if isinstance(child, ast.stmt)]


def statements_in(block: list[ast.stmt]) -> list[ast.stmt]:
    """The block's statements at any depth."""
    statements = []
    for statement in block:
        statements += statements_under(statement)
    return statements


def contains(node: ast.AST, kind: type) -> bool:
    return any(isinstance(child, kind) for child in ast.walk(node))


def last_name(node: ast.AST | None) -> str:
    """The `c` of `c`, `a.b.c` or `a.b.c(…)`. It is empty for anything else."""
    if isinstance(node, ast.Call):
        node = node.func
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return node.attr
    return ""


def last_names_in(node: ast.AST) -> set[str]:
    return {last_name(child) for child in ast.walk(node)}


def receiver_name(node: ast.AST) -> str:
    """The `b` of `a.b.c(…)`. It is empty for anything else."""
    if not isinstance(node, ast.Call):
        return ""
    return last_name(getattr(node.func, "value", None))


def constant_value(node: ast.AST) -> object:
    """None if the node is no constant."""
    if isinstance(node, ast.Constant):
        return node.value
    return None


def bound_name(alias: ast.alias) -> str:
    """The variable that an import sets."""
    return alias.asname or alias.name.partition(".")[0]


def names_in(node: ast.AST, context: type = ast.Load) -> set[str]:
    """The variables that are read under the node or, with `ast.Store`, assigned."""
    return {child.id for child in ast.walk(node) if isinstance(child, ast.Name) and isinstance(child.ctx, context)}


def builtin_called(node: ast.AST) -> str:
    """The `f` of `f(…)`. It is empty for anything else."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return node.func.id
    return ""


def is_same_code(one: ast.AST, other: ast.AST) -> bool:
    return ast.dump(one) == ast.dump(other)


def substituted(expression: ast.expr, definitions: dict[str, ast.expr]) -> ast.expr:
    """A copy, with the definitions in place of their variables."""

    class Substitution(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return definitions.get(node.id, node)

    result: ast.expr = Substitution().visit(copy.deepcopy(expression))
    return result


def targets_of(statement: ast.stmt) -> list[ast.expr]:
    if isinstance(statement, (ast.Assign, ast.Delete)):
        return statement.targets
    if isinstance(statement, (ast.AugAssign, ast.AnnAssign, ast.For, ast.AsyncFor)):
        return [statement.target]
    return with_targets(statement)


def names_read_by(statement: ast.stmt) -> set[str]:
    """Not those of the statements inside it."""
    names: set[str] = set()
    for expression in header(statement):
        names |= names_in(expression)
    return names


def parameters_in(scope: ast.AST) -> set[str]:
    return {node.arg for node in ast.walk(scope) if isinstance(node, ast.arg)}


def is_test(scope: ast.AST) -> bool:
    return isinstance(scope, FUNCTIONS) and scope.name.startswith("test")
