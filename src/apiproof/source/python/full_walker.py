"""Walks every statement of a Python file, and works out which of them are guarded."""

from __future__ import annotations

import _ast as ast

from apiproof.source.python import guards
from apiproof.source.python.scopes import Alias, Scope
from apiproof.source.python.syntax import children, names_in
from apiproof.source.python.walker import DEFINITIONS, Notes, Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class FullWalker(Walker):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._definitions: list[Any] = []
        self.settled_tests: set[int] = set()  # the lines of those that guard nothing, since the caller evaluates them

    def walk(self, tree: Any) -> Notes:
        super().walk(tree)
        self._excuse_fallbacks()
        return self.notes

    def visit_block(self, statements: list[Any], scope: Scope, guarded: bool) -> None:
        """A statement can guard the rest of its block, as `if not hasattr(kit, "new"): return` does."""
        flags = self.notes.flags
        for statement in statements:
            if statement.lineno in self.notes.excused_lines and not hasattr(statement, "body"):
                self._excuse(statement)  # an ignore comment on its first line covers all of it
            if type(statement) in (ast.If, ast.While):
                guards_the_rest = self._visit_conditional(statement, scope, guarded)
            elif hasattr(statement, "handlers"):  # `except` or `except*`
                self._visit_try(statement, scope, guarded)
                guards_the_rest = guards.try_guards_the_rest(statement)
            else:
                self._visit_statement(statement, scope, guarded)
                guards_the_rest = guards.may_skip_the_rest(statement, flags)
                flags.update(guards.flags_set_by(statement, flags))
            guarded = guarded or guards_the_rest

    def _visit_conditional(self, statement: Any, scope: Scope, guarded: bool) -> bool:
        """Returns whether it guards the rest of its block."""
        self.visit_expression(statement.test, scope, guarded)
        is_open = statement.lineno not in self.settled_tests
        is_probe = is_open and guards.is_probe(statement.test, self.notes.flags)
        for branch in (statement.body, statement.orelse):
            # A branch with an import serves one set-up of several, unless it is `if __name__ == "__main__"`.
            is_optional = is_open and guards.has_import(branch) and "__name__" not in names_in(statement.test)
            self.visit_block(branch, scope, guarded or is_probe or is_optional)
        return is_probe and (guards.exits(statement.body) or guards.exits(statement.orelse))

    def _visit_try(self, statement: Any, scope: Scope, guarded: bool) -> None:
        """If it catches a missing name, its handlers and its `else` are guarded too: each runs in only one case."""
        for handler in statement.handlers:
            if handler.type:
                self.visit_expression(handler.type, scope, guarded)
            if handler.name:
                scope.shadow(handler.name)
        is_caught = guarded or any(guards.catches_absence(handler) for handler in statement.handlers)
        blocks = [statement.body, *(handler.body for handler in statement.handlers), statement.orelse]
        for block in blocks:
            self.visit_block(block, scope, is_caught)
        self.visit_block(statement.finalbody, scope, guarded)
        if is_caught:
            for block in blocks:
                self.notes.flags.update(guards.constants_set_by(block))

    def _visit_statement(self, statement: Any, scope: Scope, guarded: bool) -> None:
        kind = type(statement)
        if kind is ast.Assign:
            self.visit_assignment(statement, scope, guarded)
        elif kind is ast.AnnAssign:
            self._visit_annotated_assignment(statement, scope, guarded)
        elif kind is ast.Import:
            self.visit_import(statement, scope, guarded)
        elif kind is ast.ImportFrom:
            self.visit_from_import(statement, scope, guarded)
        elif kind in DEFINITIONS:
            self._visit_definition(statement, scope, guarded)
        elif kind in (ast.With, ast.AsyncWith):
            self._visit_with(statement, scope, guarded)
        elif kind in (ast.For, ast.AsyncFor):
            self.visit_expression(statement.target, scope, guarded)
            self.visit_expression(statement.iter, scope, guarded)
            self.visit_block(statement.body + statement.orelse, scope, guarded)
        elif kind is ast.Match:
            self.visit_match(statement, scope, guarded)
        elif kind in (ast.Global, ast.Nonlocal):
            for name in statement.names:
                scope.shadow_here_and_outside(name)
        else:
            for expression in children(statement):
                self.visit_expression(expression, scope, guarded)

    def _visit_annotated_assignment(self, statement: Any, scope: Scope, guarded: bool) -> None:
        """The annotation of a function's local variable is never evaluated."""
        may_be_skipped = self.skips_annotations or (scope.outer is not None and not scope.is_class)
        self.visit_expression(statement.target, scope, guarded)
        self.visit_annotation(statement.annotation, scope, guarded, is_skipped=may_be_skipped)
        if statement.value:
            self.visit_expression(statement.value, scope, guarded)

    def _visit_definition(self, definition: Any, scope: Scope, guarded: bool) -> None:
        scope.shadow(definition.name)
        self._definitions.append(definition)
        guarded = guarded or any(guards.may_skip(decorator) for decorator in definition.decorator_list)
        inner = Scope(scope, is_class=type(definition) is ast.ClassDef)
        for part in children(definition):
            if type(part) is ast.arguments:
                self.visit_parameters(part, scope, inner, guarded)
            elif part is getattr(definition, "returns", None):
                self.visit_annotation(part, scope, guarded, is_skipped=self.skips_annotations)
            elif type(part) is ast.Name and part in definition.decorator_list:
                self._visit_chain(part, (), scope, guarded)  # it is called
            elif not isinstance(part, ast.stmt):  # a decorator, a base class or a type parameter
                self.visit_expression(part, scope, guarded)
        self.visit_block(definition.body, inner, guarded)

    def _visit_with(self, statement: Any, scope: Scope, guarded: bool) -> None:
        for item in statement.items:
            manager, target = item.context_expr, item.optional_vars
            self.visit_expression(manager, scope, guarded)
            if type(target) is ast.Name and type(manager) is ast.Call:
                scope.bind(target.id, Alias(manager.func, is_instance=True))
            elif target:
                self.visit_expression(target, scope, guarded)
        expects_failure = any(guards.expects_failure(item.context_expr) for item in statement.items)
        self.visit_block(statement.body, scope, guarded or expects_failure)

    def _excuse_fallbacks(self) -> None:
        """A function or class that only guarded code uses is as good as guarded itself."""
        only_with_guard = self.notes.read_with_guard - self.notes.read_without_guard
        for definition in self._definitions:
            if definition.name in only_with_guard:
                self._excuse(definition)

    def _excuse(self, statement: Any) -> None:
        self.notes.excused_lines.update(range(statement.lineno, statement.end_lineno + 1))
