"""Python calls that only declare something: `name = Field(regex="a")` in a class, or `@validator("name")`.

Such functions often take any keyword, and refuse an old one themselves. Calling one with the same literals does no
more than importing the file would, so the packages can be asked that way.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from apiproof.source.code import PYTHON, Code
from apiproof.source.python.references import is_guarded_at, parse


@dataclass(frozen=True)
class Declaration:
    arguments: str  # a Python literal: the positional arguments, and those keywords whose values are literals
    is_sure_to_run: bool  # though it is in an annotation, which the call check takes for a guard


def declarations_in(code: Code) -> dict[tuple[int, str, str], Declaration]:
    """By the line of a keyword, the function's name as it is written, and the keyword."""
    tree = parse(code.text) if code.language == PYTHON else None
    declarations = {}
    for call, is_in_top_annotation in _declaring_calls(tree) if tree else ():
        positional = [_literal(argument) for argument in call.args]
        if None in positional:
            continue
        literals = {keyword.arg: _literal(keyword.value) for keyword in call.keywords if keyword.arg}
        keywords = ", ".join(f"{name!r}: {value}" for name, value in literals.items() if value)
        arguments = f"[{', '.join(map(str, positional))}], {{{keywords}}}"
        function = ast.unparse(call.func).rpartition(".")[2]
        for keyword in call.keywords:
            if keyword.arg and literals[keyword.arg]:
                is_sure = is_in_top_annotation and not is_guarded_at(code.text, keyword.lineno, "")
                declarations[keyword.lineno, function, keyword.arg] = Declaration(arguments, is_sure)
    return declarations


def _declaring_calls(tree: ast.Module) -> Iterator[tuple[ast.Call, bool]]:
    """Each with whether it annotates a field of a class at the top of the file."""
    for node in ast.walk(tree):
        for decorator in getattr(node, "decorator_list", ()):
            if isinstance(decorator, ast.Call):
                yield decorator, False
        if not isinstance(node, ast.ClassDef):
            continue
        for statement in node.body:
            if isinstance(statement, ast.Assign | ast.AnnAssign) and isinstance(statement.value, ast.Call):
                yield statement.value, False
            if isinstance(statement, ast.AnnAssign):
                calls = [inner for inner in ast.walk(statement.annotation) if isinstance(inner, ast.Call)]
                yield from ((call, node in tree.body) for call in calls)


def _literal(node: ast.expr) -> str | None:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return None
    return ast.unparse(node)
