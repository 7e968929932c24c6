"""Assertions that are true only because they stop short: of calling a method, of waiting, or of any item."""

from __future__ import annotations

import ast
import inspect
from types import AsyncGeneratorType, CoroutineType, FunctionType, GeneratorType, MethodDescriptorType, ModuleType
from typing import Callable

from .checks import EMPTY, UNAWAITED, UNCALLED
from .source import last_name

_LAZY = (CoroutineType, GeneratorType, AsyncGeneratorType, map, filter, zip)
_MAKES_LAZY = inspect.CO_COROUTINE | inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR


def flaw_in(test: ast.expr, value_of: Callable[[ast.AST], object]) -> str | None:
    """`value_of` gives what can be had without running anything, which for a call of a class is the class."""
    if isinstance(test, ast.Call):
        callee = value_of(test.func)
        if last_name(test) == "all" and test.args and isinstance(test.args[0], (ast.GeneratorExp, ast.ListComp)):
            items = value_of(test.args[0].generators[0].iter)
            return EMPTY if type(items) in (list, tuple, set, dict) and not items else None
        return UNAWAITED if type(callee) is FunctionType and callee.__code__.co_flags & _MAKES_LAZY else None
    if not isinstance(test, (ast.Name, ast.Attribute)):
        return None
    kind = type(value_of(test))
    if kind in _LAZY:
        return UNAWAITED
    if not isinstance(test, ast.Attribute):
        return None
    if isinstance(test.value, ast.Compare) and test.attr in ("all", "any"):
        return UNCALLED
    # `assert pkg.Class.method` says that it exists.
    is_an_instance = isinstance(test.value, ast.Call) or not issubclass(type(value_of(test.value)), (type, ModuleType))
    return UNCALLED if is_an_instance and kind in (FunctionType, MethodDescriptorType) else None
