"""Outlines a function: the keywords that it takes, and what it does as a decorator."""

from __future__ import annotations

import ast

from apiproof.calls.python.model import DecoratorEffect, Function
from apiproof.calls.python.notices import deprecation_of_function
from apiproof.calls.python.syntax import (
    AnyFunction,
    callee,
    dotted_ending,
    first_line_of,
    nodes_in_scope,
    variable_name,
    variables_in,
)

# Setting an attribute that starts like one of these only labels an object.
_LABEL_PREFIXES = ("__module__", "__name__", "__qualname__", "__doc__", "_module", "_doc")
_INSPECTING_FUNCTIONS = ("isinstance", "hasattr", "getattr", "callable")


def outline_function(function: AnyFunction, *, is_method: bool) -> Function:
    parameters = function.args
    keywords = _names([*parameters.args, *parameters.kwonlyargs])
    # A function with nothing but `*args` often stands in for one that is supplied later.
    is_stand_in = parameters.vararg is not None and not parameters.posonlyargs and not keywords
    return Function(
        name=function.name,
        keywords=tuple(keywords),
        takes_any_keyword=parameters.kwarg is not None or is_stand_in,
        parameters=_describe(parameters),
        decorators=tuple(callee(decorator) for decorator in function.decorator_list),
        positional=tuple(_names([*parameters.posonlyargs, *parameters.args])),
        takes_any_positional=parameters.vararg is not None,
        required=_required(parameters),
        line=function.lineno,
        end_line=function.end_lineno or function.lineno,
        first_line=first_line_of(function),
        is_method=is_method,
        deprecation=deprecation_of_function(function),
        as_decorator=_decorator_effect(function),
    )


def _required(parameters: ast.arguments) -> tuple[str, ...]:
    positional = _names([*parameters.posonlyargs, *parameters.args])
    required = positional[: len(positional) - len(parameters.defaults)]
    for parameter, default in zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True):
        if default is None:
            required.append(parameter.arg)
    return tuple(required)


def _names(parameters: list[ast.arg]) -> list[str]:
    return [parameter.arg for parameter in parameters]


def _describe(parameters: ast.arguments) -> str:
    """As a caller sees them, such as `url, /, method, *, timeout`."""
    parts = _names(parameters.posonlyargs)
    if parts:
        parts.append("/")
    parts += _names(parameters.args)
    if parameters.vararg:
        parts.append(f"*{parameters.vararg.arg}")
    elif parameters.kwonlyargs:
        parts.append("*")
    parts += _names(parameters.kwonlyargs)
    if parts and parts[0] in ("self", "cls"):
        del parts[0]
    if parts and parts[0] == "/":
        del parts[0]
    return ", ".join(parts)


def _decorator_effect(function: AnyFunction) -> DecoratorEffect:
    """Known if it always returns its first argument, or always returns an inner function that does."""
    returned_name = variable_name(_returned_value(function.body[-1]))
    inner_function = _inner_function(function, returned_name)
    if not inner_function and returned_name != _first_parameter(function):
        return DecoratorEffect.UNKNOWN
    mentions = {node for node in variables_in(function) if node.id == returned_name}
    returned = {_returned_value(node) for node in nodes_in_scope(function) if isinstance(node, ast.Return)}
    is_reassigned = any(isinstance(mention.ctx, ast.Store) for mention in mentions)
    if is_reassigned or not returned <= mentions:
        return DecoratorEffect.UNKNOWN
    if inner_function:
        return DecoratorEffect.UNKNOWN if inner_function.decorator_list else _decorator_effect(inner_function)
    if mentions <= returned | _labelled_or_inspected(function):
        return DecoratorEffect.SAME_OBJECT
    return DecoratorEffect.CHANGED_OBJECT


def _returned_value(statement: ast.AST) -> ast.expr | None:
    """What a `return` statement gives, seen through `cast(T, value)`."""
    if not isinstance(statement, ast.Return):
        return None
    value = statement.value
    if isinstance(value, ast.Call) and dotted_ending(value.func) == "cast" and len(value.args) == 2:
        return value.args[1]
    return value


def _inner_function(function: AnyFunction, name: str) -> AnyFunction | None:
    for statement in function.body:
        if isinstance(statement, AnyFunction) and statement.name == name:
            return statement
    return None


def _first_parameter(function: AnyFunction) -> str | None:
    for parameter in function.args.args:
        if parameter.arg != "self":
            return parameter.arg
    return None


def _labelled_or_inspected(function: AnyFunction) -> set[ast.expr]:
    """The `x` in each `x.__doc__`, `isinstance(x, …)` and the like."""
    expressions = set()
    for node in nodes_in_scope(function):
        if isinstance(node, ast.Attribute) and node.attr.startswith(_LABEL_PREFIXES):
            expressions.add(node.value)
        elif isinstance(node, ast.Call) and node.args and variable_name(node.func) in _INSPECTING_FUNCTIONS:
            expressions.add(node.args[0])
    return expressions
