"""Code that allows for a name's being absent. In doubt it does, since a false alarm is worse than a miss."""

from __future__ import annotations

import _ast as ast
import re
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CATCHES = {"ImportError", "ModuleNotFoundError", "AttributeError", "TypeError", "Exception", "BaseException"}
_PROBES = {"hasattr", "getattr", "dir", "vars", "signature", "getfullargspec", "find_spec", "__dict__", "__all__"}
_TELLING = (
    r"(?i)version|platform|legacy|compat|support|avail|major|minor|^_*(has|have)_|_v?\d|\d_|[a-z]{2}\d+$"
    r"|(^|_)(ver|old|new|modern)(_|$)"
)
_ANSWERS = (
    ast.Compare,
    ast.BoolOp,
    ast.UnaryOp,
    ast.Attribute,
    ast.Subscript,
    ast.Tuple,
    ast.ListComp,
    ast.GeneratorExp,
)
_SKIPS = r"(?i)skip|^needs|^requires|xfail|only|expectedFailure"
_EXPECTS = r"(?i)suppress|raises|ignore"
_LEAVES = r"(?i)skip|exit|fail|abort"


def words(node: Any) -> list[str]:
    """The names and attributes in an expression."""
    found, nodes = [], [node]
    for each in nodes:
        kind = type(each)
        if kind is ast.Name:
            found.append(each.id)
        elif kind is ast.Attribute:
            found.append(each.attr)
            nodes.append(each.value)
        elif kind is not ast.Constant:
            nodes += children(each)
    return found


def children(node: Any) -> list[Any]:
    found: list[Any] = []
    for field in node._fields:
        value = getattr(node, field, None)
        if type(value) is list:
            found += [item for item in value if isinstance(item, ast.AST)]
        elif getattr(value, "_fields", None):
            found.append(value)
    return found


@cache
def _is_telling(word: str) -> bool:
    return word in _PROBES or bool(re.search(_TELLING, word))


def is_probe(test: Any, flags: set[str]) -> bool:
    """Whether it asks what is installed. `flags` are the names that hold such an answer."""
    may_be_flag = type(test) is not ast.Compare or type(test.ops[0]) not in (ast.Eq, ast.NotEq, ast.In, ast.NotIn)
    found = words(test)
    is_flagged = any(word in flags or (may_be_flag and word[1:].isupper()) for word in found)
    return is_flagged or any(map(_is_telling, found)) or ("os" in found and "name" in found)


def catches(handler: Any) -> bool:
    """A name that is not in CamelCase is a variable, which may hold anything."""
    names = [getattr(it, "id", None) or getattr(it, "attr", "") for it in getattr(handler.type, "elts", [handler.type])]
    return any(name in _CATCHES or "Import" in name or not re.match(r"[A-Z]\w*[a-z]", name) for name in names)


def expects_failure(manager: Any) -> bool:
    return type(manager) is ast.Call and any(re.search(_EXPECTS, word) for word in words(manager.func))


def may_skip(decorator: Any) -> bool:
    return any(re.search(_SKIPS, word) for word in words(getattr(decorator, "func", decorator)))


def leaves(block: list[Any]) -> bool:
    """Whether what follows the block is reached only if the block was not run."""
    last = block[-1] if block else None
    if type(last) is ast.Expr and type(last.value) is ast.Call:
        return any(re.search(_LEAVES, word) for word in words(last.value.func))
    return type(last) in (ast.Return, ast.Raise, ast.Continue, ast.Break)


def is_an_answer(value: Any, flags: set[str]) -> bool:
    """Whether a variable with this value says what is installed. Most calls' results do not."""
    if type(value) is ast.Call:
        return any(word in _PROBES or "version" in word.lower() for word in words(value))
    return type(value) in _ANSWERS and is_probe(value, flags)


def flags_set_by(statement: Any, flags: set[str]) -> list[str]:
    """The names that now say what is installed: variables, attributes, or a function that returns such an answer."""
    if type(statement) is ast.FunctionDef:
        returned = (it.value for it in statement.body if type(it) is ast.Return and it.value)
        return [statement.name] * any(is_an_answer(value, flags) for value in returned)
    targets = getattr(statement, "targets", None) or [getattr(statement, "target", None)]
    if not (targets[0] and getattr(statement, "value", None) and is_an_answer(statement.value, flags)):
        return []
    return [word for target in targets for word in words(target) if word != "self"]


def has_import(block: list[Any]) -> bool:
    return any(type(statement) in (ast.Import, ast.ImportFrom) for statement in block)


def tries_an_import(statement: Any) -> bool:
    """Whether the code after a `try` runs only where its import worked, or only where it did not."""
    handlers = [handler for handler in statement.handlers if catches(handler)]
    gives_up = any(leaves(it.body) and type(it.body[-1]) is not ast.Raise for it in handlers)
    return bool(handlers) and (leaves(statement.body) or (gives_up and has_import(statement.body)))


def may_skip_the_rest(statement: Any, flags: set[str]) -> bool:
    if type(statement) is ast.Assert:
        return any("version" in word.lower() or word in flags for word in words(statement.test))
    if type(statement) is ast.Assign and getattr(statement.targets[0], "id", "") == "pytestmark":
        return any(map(may_skip, getattr(statement.value, "elts", [statement.value])))
    call = getattr(statement, "value", None)
    return type(call) is ast.Call and "importorskip" in words(call.func) and len(call.args + call.keywords) > 1
