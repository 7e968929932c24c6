"""Assertions that are true only because the test stopped short: of calling a method, or of waiting for a result."""

from __future__ import annotations

import ast
import inspect
from types import AsyncGeneratorType, CoroutineType, FunctionType, GeneratorType, MethodDescriptorType, ModuleType
from typing import Callable

from .checks import UNAWAITED, UNCALLED

_LAZY = (CoroutineType, GeneratorType, AsyncGeneratorType, map, filter, zip)
_MAKES_LAZY = inspect.CO_COROUTINE | inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR


def flaw_in(test: ast.expr, value_of: Callable[[ast.AST], object]) -> str | None:
    """`value_of` gives what can be had without running anything, which for a call of a class is the class."""
    if isinstance(test, ast.Call):
        callee = value_of(test.func)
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
