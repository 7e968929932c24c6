"""Whether code only looks at a namespace such as `globals()`, or may write to it."""

from __future__ import annotations

import ast

from apiproof.calls import quirks
from apiproof.calls.python.syntax import AnyFunction, ParsedModule, Place, dotted_ending, last_word, variable_name

_READING_METHODS = {"get", "keys", "items", "values", "copy"}
_READING_FUNCTIONS = {
    "__import__",
    "dict",
    "dir",
    "eval",
    "get_type_hints",
    "getattr",
    "getmembers",
    "hasattr",
    "iter",
    "iter_modules",
    "len",
    "list",
    "set",
    "sorted",
    "tuple",
    "walk_packages",
}


def is_only_read(place: Place) -> bool:
    """Whether the value there is only looked at by the expression around it."""
    return _is_only_read_by(place.node, place.parent.node)


def is_module_only_read(place: Place) -> bool:
    """The same for a module object, whose attributes may be read too. Not `__dict__`, which can be written to."""
    user = place.parent.node
    if isinstance(user, ast.Attribute):
        return isinstance(user.ctx, ast.Load) and not user.attr.startswith("__")
    return is_only_read(place)


def is_passed_to_a_reader(module: ParsedModule, place: Place) -> bool:
    """Whether the value there is an argument to a function that is known to only look at it."""
    call = place.parent.node
    if not isinstance(call, ast.Call):
        return False
    if dotted_ending(call.func) in quirks.FUNCTIONS_THAT_ONLY_RELABEL:
        return True
    if not call.args or call.args[0] is not place.node:
        return False
    name = variable_name(call.func)
    functions = [node for node in module.tree.body if isinstance(node, AnyFunction) and node.name == name]
    return len(functions) == 1 and _only_reads_first_parameter(functions[0])


def _only_reads_first_parameter(function: AnyFunction) -> bool:
    if not function.args.args:
        return False
    parameter = function.args.args[0].arg
    for user in ast.walk(function):
        for node in ast.iter_child_nodes(user):
            if variable_name(node) == parameter and not _is_only_read_by(node, user):
                return False
    return True


def _is_only_read_by(node: ast.AST, user: ast.AST) -> bool:
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return False
    if isinstance(user, ast.Subscript):
        return not isinstance(user.ctx, ast.Store)
    if isinstance(user, ast.Attribute):
        return isinstance(user.ctx, ast.Load) and user.attr in _READING_METHODS
    if isinstance(user, ast.Call):
        return last_word(user.func) in _READING_FUNCTIONS
    if isinstance(user, ast.keyword):
        return user.arg is None  # `**namespace` passes a copy
    return isinstance(user, ast.Starred | ast.Compare | ast.For | ast.comprehension | ast.BinOp | ast.Dict)
