"""Shapes of top-level code that change a module or its classes as it loads. `dynamics` draws the conclusions."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from apiproof.calls.python.syntax import (
    ParsedModule,
    Scope,
    arguments,
    dotted,
    last_word,
    nodes_in_scope,
    variable_name,
    variables_in,
)


def top_level_statements(block: ast.AST) -> Iterator[ast.AST]:
    """Those outside any function or class, also under an `if`, a `try`, a `with` or a loop."""
    for statement in ast.iter_child_nodes(block):
        if isinstance(statement, ast.stmt | ast.excepthandler) and not isinstance(statement, Scope):
            yield statement
            yield from top_level_statements(statement)


def attributes_assigned(statement: ast.AST) -> Iterator[tuple[str, str]]:
    """The owner's name and the attribute's, for `Owner.attribute = …`."""
    if isinstance(statement, ast.Assign):
        for target in statement.targets:
            if isinstance(target, ast.Attribute) and dotted(target):
                yield last_word(target.value), target.attr


def variables_handed_over(statement: ast.AST) -> set[str]:
    """The variables whose values it may change, as `add_methods(Class)` and `for cls in (One, Other):` may."""
    names: set[str] = set()
    for expression in _expressions_handed_over(statement):
        names.update(variable.id for variable in variables_in(expression))
    return names


def _expressions_handed_over(statement: ast.AST) -> list[ast.expr]:
    if isinstance(statement, ast.For):
        return [statement.iter]
    if not isinstance(statement, ast.Expr) or not isinstance(statement.value, ast.Call):
        return []
    call = statement.value
    if isinstance(call.func, ast.Attribute) and call.func.attr == "register" and call.args:
        return []  # `Mapping.register(Class)` adds no member
    receiver = call.func.value if isinstance(call.func, ast.Attribute | ast.Subscript) else call.func
    return [*arguments(call), receiver]


def only_exports_enum_members(module: ParsedModule, statement: ast.AST) -> bool:
    """Whether this is the first line of the following idiom, and the variable is used for nothing else.

    this = sys.modules[__name__]
    for member in Colour:  # a class that is defined in this module
        setattr(this, member.name, member.value)
    """
    if not isinstance(statement, ast.Assign) or statement not in module.tree.body:
        return False
    variable = dotted(statement.targets[0])
    if not variable:
        return False
    nodes = list(nodes_in_scope(module.tree))
    exports = {node for node in nodes if _sets_member_on(variable, node)}
    other_mentions = [node for node in nodes if dotted(node) == variable and node is not statement.targets[0]]
    if not exports or len(other_mentions) != len(exports):
        return False
    loops = [node for node in nodes if isinstance(node, ast.For) and not exports.isdisjoint(ast.walk(node))]
    looped_over: set[str] = set()
    for loop in loops:
        looped_over.update(node.id for node in variables_in(loop.iter))
    loop_variables = {variable_name(loop.target) for loop in loops}
    return looped_over <= module.defined_names() | loop_variables


def _sets_member_on(variable: tuple[str, ...], node: ast.AST) -> bool:
    """Whether the node is `setattr(variable, something.name, …)`."""
    if not isinstance(node, ast.Call) or variable_name(node.func) != "setattr" or len(node.args) < 2:
        return False
    target, name = node.args[:2]
    return dotted(target) == variable and isinstance(name, ast.Attribute) and name.attr == "name"
