"""Python calls that only declare something: `name = Field(regex="a")` in a class, or `@validator("name")`.

Such functions often take any keyword, and refuse an old one themselves. Calling one with the same literals does no
more than importing the file would, so the packages can be asked that way.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from apiproof.impact.handlers import statements_in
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
        if not all(map(_literal, call.args)):
            continue
        function = ast.unparse(call.func).rpartition(".")[2]
        for keyword in call.keywords:
            if keyword.arg and _literal(keyword.value):
                is_sure = is_in_top_annotation and not is_guarded_at(code.text, keyword.lineno, "")
                declarations[keyword.lineno, function, keyword.arg] = Declaration(_arguments_of(call), is_sure)
    return declarations


def decorations_in(code: Code) -> dict[tuple[int, str], tuple[str, str]]:
    """The decorators that are given a plain function, by their line and name: their arguments, and its parameters."""
    tree = parse(code.text) if code.language == PYTHON and "@" in code.text else None
    decorations = {}
    for function in _functions_in(tree.body) if tree else ():
        decorators = [node for node in function.decorator_list if ast.unparse(node) != "classmethod"]
        if not decorators:
            continue
        callee, arguments = decorators[-1], ""
        if isinstance(callee, ast.Call):
            values = [*callee.args, *(keyword.value for keyword in callee.keywords)]
            if not all(map(_literal, values)):
                continue
            arguments = _arguments_of(callee)
            callee = callee.func
        names = [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)]
        if names and not (function.args.vararg or function.args.kwarg or function.args.kwonlyargs):
            decorations[callee.lineno, ast.unparse(callee).rpartition(".")[2]] = arguments, ", ".join(names)
    return decorations


def _functions_in(block: list[ast.stmt]) -> Iterator[ast.FunctionDef]:
    for statement in block:
        if isinstance(statement, ast.FunctionDef):
            yield statement
        elif isinstance(statement, ast.ClassDef):
            yield from _functions_in(statement.body)


def _arguments_of(call: ast.Call) -> str:
    literals = {keyword.arg: _literal(keyword.value) for keyword in call.keywords if keyword.arg}
    keywords = ", ".join(f"{name!r}: {value}" for name, value in literals.items() if value)
    return f"[{', '.join(map(ast.unparse, call.args))}], {{{keywords}}}"


def _declaring_calls(tree: ast.Module) -> Iterator[tuple[ast.Call, bool]]:
    """Each with whether it annotates a field of a class at the top of the file."""
    for node in statements_in(tree.body):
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
