"""Which variables a statement changes, and which it reads. A function stands for what it returns."""

from __future__ import annotations

import ast
from typing import Container, Iterable

from .source import (
    Source,
    is_same_code,
    last_name,
    names_in,
    names_read_by,
    receiver_name,
    statements_in,
    statements_under,
    substituted,
    targets_of,
)

_CONDITIONS = (ast.BoolOp, ast.Compare, ast.IfExp, ast.Name)


class Flow:
    def __init__(self, source: Source) -> None:
        self._source = source

    def reads(self, statement: ast.stmt) -> set[str]:
        if isinstance(statement, ast.Assert):  # its message is no part of what it checks
            return names_in(statement.test)
        return names_read_by(statement)

    def changed_by(self, statement: ast.stmt) -> set[str]:
        """Also the `seen` of `seen.append(…)` and of `seen[key] = …`."""
        if isinstance(statement, ast.Return):
            return {getattr(self._source.scope_of(statement), "name", "")}
        if isinstance(statement, ast.Expr) and last_name(statement.value) in ("append", "add", "extend"):
            return {receiver_name(statement.value)}
        names: set[str] = set()
        for target in targets_of(statement):
            names |= names_in(target, ast.Store) or names_in(target)
        return names

    def changes(self, block: list[ast.stmt]) -> set[tuple[str, str]]:
        """Each variable that the block changes, with the code that does it."""
        changes = set()
        for statement in statements_in(block):
            changes |= {(name, ast.dump(statement)) for name in self.changed_by(statement)}
        return changes

    def results(self, block: list[ast.stmt]) -> set[str]:
        """The variables that it sets to something computed, as opposed to a flag."""
        names: set[str] = set()
        for statement in statements_in(block):
            if isinstance(statement, (ast.Assign, ast.AnnAssign, ast.Return)) and names_read_by(statement):
                names |= self.changed_by(statement)
        return names

    def assigned_in(self, scope: ast.AST) -> set[str]:
        """Not parameters, nor the variables of loops."""
        names: set[str] = set()
        for statement in statements_under(scope):
            if not isinstance(statement, (ast.For, ast.Expr)):
                names |= self.changed_by(statement)
        return names

    def derived_from(self, names: set[str], statements: Iterable[ast.stmt]) -> set[str]:
        """These variables, and those that the statements compute from them."""
        derived = set(names)
        for statement in statements:
            if not derived.isdisjoint(names_read_by(statement)):
                derived |= self.changed_by(statement)
        return derived

    def written_out(self, condition: ast.expr, statement: ast.stmt, results: Container[ast.stmt]) -> ast.expr:
        """`ok = a or b; assert ok` is `assert a or b`, and `want = f(); assert f() == want` is `assert f() == f()`.

        `results` are the statements that the package had a part in.
        """
        definitions = {}
        for earlier in self._source.preceding(statement):
            if isinstance(earlier, ast.Assign) and earlier in results:
                target = earlier.targets[0]
                if isinstance(target, ast.Name) and self._is_assigned_once(target.id, statement):
                    definitions[target.id] = earlier.value
        conditions = {name: value for name, value in definitions.items() if isinstance(value, _CONDITIONS)}
        operands = [condition, *ast.iter_child_nodes(condition)]
        used = {node.id for node in operands if isinstance(node, ast.Name) and node.id in conditions}
        if used and self._is_just_before(used, statement):
            return substituted(condition, {name: conditions[name] for name in used})

        if isinstance(condition, ast.Compare) and isinstance(condition.ops[0], ast.Eq):
            left, right = condition.left, condition.comparators[0]
            is_repeated = is_same_code(substituted(left, definitions), substituted(right, definitions))
            if is_repeated and not is_same_code(left, right) and self._is_just_before(names_in(condition), statement):
                return substituted(condition, definitions)
        return condition

    def _is_assigned_once(self, name: str, statement: ast.stmt) -> bool:
        scope = self._source.scope_of(statement)
        stores = [node for node in ast.walk(scope) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        return [node.id for node in stores].count(name) == 1

    def _is_just_before(self, names: set[str], statement: ast.stmt) -> bool:
        """Whether nothing happens between the first assignment of one of them and the statement."""
        is_between = False
        for earlier in self._source.preceding(statement):
            sets_one = isinstance(earlier, ast.Assign) and not names.isdisjoint(names_in(earlier, ast.Store))
            if is_between and not sets_one and not isinstance(earlier, ast.Assert):
                return False
            is_between = is_between or sets_one
        return True
