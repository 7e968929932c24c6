"""Finds in the user's code the attribute or the call that ty is talking about."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from apiproof.calls.ty.server import Place

Span = tuple[tuple[int, int], tuple[int, int]]


def path_to(tree: ast.AST, start: Place, end: Place) -> list[ast.AST]:
    """The nodes that contain the whole range, from the outermost to the innermost."""
    wanted = (start.line, start.column), (end.line, end.column)
    nodes = [tree]
    while (inner := _child_containing(nodes[-1], wanted)) is not None:
        nodes.append(inner)
    return nodes


def _child_containing(node: ast.AST, wanted: Span) -> ast.AST | None:
    for child in _placed_children(node):
        start, end = _span(child)
        if start <= wanted[0] and wanted[1] <= end:
            return child
    return None


def _placed_children(node: ast.AST) -> Iterator[ast.AST]:
    """Some nodes, such as a `with` item, have no position. Their children stand in for them."""
    for child in ast.iter_child_nodes(node):
        if hasattr(child, "lineno"):
            yield child
        else:
            yield from _placed_children(child)


def _span(node: ast.AST) -> Span:
    """A definition's own position leaves out its decorators."""
    fields = vars(node)
    start = fields["lineno"], fields["col_offset"]
    if decorators := fields.get("decorator_list"):
        start = decorators[0].lineno, 0
    return start, (fields["end_lineno"], fields["end_col_offset"])


def name_place(path: str, node: ast.Name | ast.Attribute) -> Place:
    """A place inside the variable, or inside the last word of the attribute."""
    word = last_word(node)
    return Place(path, node.end_lineno or node.lineno, (node.end_col_offset or 0) - len(word.encode()))


def with_a_name_for(expression: ast.expr, text: str) -> tuple[str, int]:
    """The text with `(_ := expression)` in its place, and the column of the `_`. ty gives the types of names only."""
    lines = [line.encode("utf-8", "replace") for line in text.split("\n")]
    last, end = (expression.end_lineno or expression.lineno) - 1, expression.end_col_offset
    lines[last] = lines[last][:end] + b")" + lines[last][end:]
    first, start = expression.lineno - 1, expression.col_offset
    lines[first] = lines[first][:start] + b"(_apiproof := " + lines[first][start:]
    return b"\n".join(lines).decode("utf-8", "replace"), start + 1


def classes_in(tree: ast.AST | None) -> list[ast.ClassDef]:
    """Only statements are visited, since expressions are most of a tree and cannot hold a class."""
    classes = []
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.ClassDef):
            classes.append(node)
        for block in ("body", "orelse", "handlers", "finalbody", "cases"):
            pending += getattr(node, block, [])
    return classes


def class_of_self(nodes: list[ast.AST], variable: str) -> ast.ClassDef | None:
    """The class of the method in which the variable is the first parameter. `nodes` lead down to its use."""
    for index in range(len(nodes) - 1, 0, -1):
        function, parent = nodes[index], nodes[index - 1]
        if not isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            continue
        parameters = [*function.args.posonlyargs, *function.args.args]
        if variable in [parameter.arg for parameter in parameters]:
            is_self = parameters[0].arg == variable and parameters[0].annotation is None
            return parent if is_self and isinstance(parent, ast.ClassDef) else None
    return None


def enclosing_class(nodes: list[ast.AST]) -> ast.ClassDef | None:
    for node in reversed(nodes):
        if isinstance(node, ast.ClassDef):
            return node
    return None


def is_super_call(node: ast.expr) -> bool:
    if not isinstance(node, ast.Call) or node.args:
        return False
    return isinstance(node.func, ast.Name) and node.func.id == "super"


def only_value_of(variable: str, nodes: list[ast.AST]) -> ast.expr | None:
    """What the variable is given, if its scope assigns it just once. `nodes` lead down to its use."""
    scopes = [node for node in nodes if isinstance(node, ast.Module | ast.FunctionDef | ast.AsyncFunctionDef)]
    for scope in reversed(scopes):
        bindings = [node for node in ast.walk(scope) if _binds(node, variable)]
        if len(bindings) == 1:
            return _value_given_to(bindings[0], scope)
        if bindings:
            return None
    return None


def _binds(node: ast.AST, variable: str) -> bool:
    if isinstance(node, ast.Name):
        return node.id == variable and not isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.arg):
        return node.arg == variable
    return isinstance(node, ast.alias) and (node.asname or node.name) == variable


def _value_given_to(target: ast.AST, scope: ast.AST) -> ast.expr | None:
    for node in ast.walk(scope):
        if isinstance(node, ast.Assign) and target in node.targets:
            return node.value
        if isinstance(node, ast.AnnAssign) and node.target is target:
            return node.value
    return None


def down_to_the_call(nodes: list[ast.AST], *, is_in_arguments: bool) -> list[ast.AST] | None:
    """The nodes as far as the call that the last of them is, or is an argument of."""
    index = len(nodes) - 1
    if is_in_arguments:
        index -= 1
    if isinstance(nodes[index], ast.keyword):
        index -= 1
    return nodes[: index + 1] if isinstance(nodes[index], ast.Call) else None


def is_called(nodes: list[ast.AST]) -> bool:
    """Whether the last of the nodes is called, also by being a decorator."""
    parent, node = nodes[-2:]
    if isinstance(parent, ast.Call):
        return parent.func is node
    return node in getattr(parent, "decorator_list", ())


def last_word(node: ast.Name | ast.Attribute) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr


def is_same_file(one: str, other: str) -> bool:
    """ty knows a second text of a file under a longer name."""
    return one.replace("_apiproof", "") == other.replace("_apiproof", "")
