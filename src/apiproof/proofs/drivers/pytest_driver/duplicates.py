"""Finds the tests that never run, because a later test or class has the same name."""

from __future__ import annotations

import ast
from typing import Iterator

from .report import Outcome, Result
from .source import FUNCTIONS
from .wording import claim_of


def replaced_tests(scope: ast.Module | ast.ClassDef, is_replaced: bool = False) -> Iterator[Result]:
    definitions = [statement for statement in scope.body if isinstance(statement, (*FUNCTIONS, ast.ClassDef))]
    last_by_name = {definition.name: definition for definition in definitions}
    for definition in definitions:
        is_lost = is_replaced or last_by_name[definition.name] is not definition
        if isinstance(definition, ast.ClassDef):
            yield from replaced_tests(definition, is_lost)
        elif is_lost and definition.name.startswith("test"):
            claim = claim_of(definition.name, ast.get_docstring(definition))
            yield Result(Outcome.DUPLICATE, definition.name, claim=claim, group=getattr(scope, "name", ""))
