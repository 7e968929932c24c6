"""The names that a module's `__getattr__` can give, where it is simple enough to tell."""

from __future__ import annotations

import ast
from collections.abc import Callable

from apiproof.calls.python.syntax import dotted, in_scope, strings, text_of

Literal = Callable[[str], list[str] | None]


class _Open(Exception):
    pass


def by_getattr(function: ast.AST, literal: Literal) -> set[str] | None:
    """None unless every `return` is behind a test of the name against literals, and all else ends in `raise`."""
    if not isinstance(function, ast.FunctionDef) or function.decorator_list:
        return None
    name = next((it.arg for it in [*function.args.posonlyargs, *function.args.args]), "")
    if any(isinstance(it, ast.Name) and it.id == name and isinstance(it.ctx, ast.Store) for it in in_scope(function)):
        return None
    served: set[str] = set()

    def keys(test: ast.expr, kinds: tuple[type, type]) -> list[str] | None:
        if isinstance(test, ast.BoolOp) and ast.Eq in kinds:
            parts = [keys(value, kinds) for value in test.values]
            known = [part for part in parts if part is not None]
            is_bounded = len(known) == len(parts) or (known and isinstance(test.op, ast.And))
            return [key for part in known for key in part] if is_bounded else None
        if not isinstance(test, ast.Compare) or test.ops[1:] or dotted(test.left) != (name,):
            return None
        other = test.comparators[0]
        if isinstance(test.ops[0], kinds[0]):
            return [text] if (text := text_of(other)) else None
        if isinstance(test.ops[0], kinds[1]):
            return literal(other.id) if isinstance(other, ast.Name) else strings(other)
        return None

    def raises(block: list[ast.stmt]) -> bool:
        """For any name that is not served: whether the block is sure to raise. It may instead fall through."""
        for statement in block:
            if isinstance(statement, ast.Raise):
                return True
            if isinstance(statement, ast.Try) and ast.unparse(statement.body[0]) == f"return globals()[{name}]":
                if statement.handlers and False not in [raises(handler.body) for handler in statement.handlers]:
                    return True
            elif not isinstance(statement, ast.If):
                if any(isinstance(it, ast.Return) for it in [statement, *in_scope(statement)]):
                    raise _Open
            elif (found := keys(statement.test, (ast.Eq, ast.In))) is not None:
                served.update(() if _only_raises(statement.body) else found)
                if raises(statement.orelse):
                    return True
            elif (found := keys(statement.test, (ast.NotEq, ast.NotIn))) is not None:
                served.update(found)
                if raises(statement.body):
                    return True
            elif all([raises(statement.body), raises(statement.orelse)]):
                return True
        return False

    try:
        return served if raises(function.body) else None
    except _Open:
        return None


def forwarded(function: ast.AST) -> tuple[ast.FunctionDef, str] | None:
    """A shim for an old path: all that it returns is `getattr(other, name)`."""
    if not isinstance(function, ast.FunctionDef) or function.decorator_list or not function.args.args:
        return None
    nodes = list(in_scope(function))
    stores = [it.id for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)]
    values = {dotted(it.targets[0]): it.value for it in nodes if isinstance(it, ast.Assign)}
    returned = [it.value for it in nodes if isinstance(it, ast.Return)]
    if (
        len(returned) != 1
        or not returned[0]
        or not isinstance(function.body[-1], ast.Return)
        or len(set(stores)) < len(stores)
    ):
        return None
    call = values.get(dotted(returned[0]) or ()) or returned[0]
    if not isinstance(call, ast.Call) or dotted(call.func) != ("getattr",) or len(call.args) < 2:
        return None
    other, name = (getattr(it, "id", "") for it in call.args[:2])
    refuses = len(call.args) == 2 or any(isinstance(it, ast.Raise) for it in nodes)
    is_plain = other and refuses and name == function.args.args[0].arg and not {other, name} & set(stores)
    return (function, other) if is_plain else None


def _only_raises(block: list[ast.stmt]) -> bool:
    return not any(isinstance(it, ast.Return) for each in block for it in ast.walk(each)) and isinstance(
        block[-1], ast.Raise
    )
