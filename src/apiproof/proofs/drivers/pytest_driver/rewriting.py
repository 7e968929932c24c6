"""Adds two kinds of call to a proof while pytest rewrites its assertions."""

from __future__ import annotations

import ast
import copy
from typing import Any

from .source import FUNCTIONS, is_test
from .values import place_of
from .watch import Watch


def report_to(watch: Watch) -> None:
    from _pytest.assertion import rewrite

    class Rewriter(rewrite.AssertionRewriter):
        def run(self, mod: ast.Module) -> None:
            is_rewritten = not self.is_rewrite_disabled(ast.get_docstring(mod) or "")
            if self.module_path == watch.source.path and is_rewritten:
                _precede_statements(mod, self.helper("_resume"))
                watch.can_resume = True
            super().run(mod)

        def visit(self, node: ast.AST) -> Any:
            """pytest keeps each part of an assertion in a variable. This notes its value."""
            rewritten = super().visit(node)
            is_in_proof = self.module_path == watch.source.path
            if is_in_proof and isinstance(node, ast.expr) and isinstance(rewritten[0], ast.Name):
                place = ast.Constant(place_of(node))  # type: ignore[arg-type]
                variable = ast.Name(rewritten[0].id, ast.Load())
                self.statements.append(ast.Expr(self.helper("_note_value", place, variable)))
            return rewritten

    vars(rewrite).update(AssertionRewriter=Rewriter, _note_value=watch.note_value, _resume=watch.resume)


def _precede_statements(node: ast.AST, call: ast.expr, is_in_test: bool = False) -> None:
    """Put the call before each statement of a test. Any other function may be compiled or pickled by the package."""
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        is_in_test = is_test(node)
    for child in ast.iter_child_nodes(node):
        _precede_statements(child, call, is_in_test)
    if not is_in_test or isinstance(node, ast.expr):
        return
    for field in ("body", "orelse", "finalbody"):
        block = []
        for statement in getattr(node, field, []):
            if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
                block.append(_placed_at(statement, ast.Expr(copy.deepcopy(call))))
            block.append(statement)
        if block:
            setattr(node, field, block)


def _placed_at(statement: ast.stmt, new: ast.stmt) -> ast.stmt:
    new.lineno = new.end_lineno = statement.lineno
    new.col_offset = new.end_col_offset = statement.col_offset
    return ast.fix_missing_locations(new)
