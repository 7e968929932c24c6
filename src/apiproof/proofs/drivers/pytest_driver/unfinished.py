"""Assertions that are true only because they stop short: of calling a method, of waiting, or of any item."""

from __future__ import annotations

import ast
import inspect
from types import AsyncGeneratorType, CoroutineType, FunctionType, GeneratorType, MethodDescriptorType, ModuleType
from typing import Callable

from .report import Flaw
from .source import last_name

_LAZY_TYPES = (CoroutineType, GeneratorType, AsyncGeneratorType, map, filter, zip)
_LAZY_FUNCTION_FLAGS = inspect.CO_COROUTINE | inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR

# It gives what can be had without running anything, which for a call of a class is the class.
ValueOf = Callable[[ast.AST], object]


def flaw_in(test: ast.expr, value_of: ValueOf) -> Flaw | None:
    if isinstance(test, ast.Call):
        return _flaw_in_call(test, value_of)
    if not isinstance(test, (ast.Name, ast.Attribute)):
        return None
    kind = type(value_of(test))
    if kind in _LAZY_TYPES:
        return Flaw.UNAWAITED
    if isinstance(test, ast.Attribute) and _is_uncalled_method(test, kind, value_of):
        return Flaw.UNCALLED
    return None


def _flaw_in_call(call: ast.Call, value_of: ValueOf) -> Flaw | None:
    callee = value_of(call.func)
    if last_name(call) == "all" and call.args and isinstance(call.args[0], (ast.GeneratorExp, ast.ListComp)):
        items = value_of(call.args[0].generators[0].iter)
        if type(items) in (list, tuple, set, dict) and not items:
            return Flaw.EMPTY
    elif type(callee) is FunctionType and callee.__code__.co_flags & _LAZY_FUNCTION_FLAGS:
        return Flaw.UNAWAITED
    return None


def _is_uncalled_method(test: ast.Attribute, kind: type, value_of: ValueOf) -> bool:
    if isinstance(test.value, ast.Compare) and test.attr in ("all", "any"):  # `(array == other).all`
        return True
    # On a class or module, as in `assert pkg.Class.method`, it is a fair way to say that the method exists.
    is_on_instance = isinstance(test.value, ast.Call) or not issubclass(type(value_of(test.value)), (type, ModuleType))
    return is_on_instance and kind in (FunctionType, MethodDescriptorType)
