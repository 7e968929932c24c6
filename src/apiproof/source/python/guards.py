"""Recognises code that allows for a name's being absent. In doubt it does, since a false alarm is worse than a miss.

A *probe* is an expression that asks what is installed: `hasattr(kit, "new")`, or `kit.__version__ < "2"`.
A *flag* is a name that holds the answer of a probe: `has_new = hasattr(kit, "new")`.
"""

from __future__ import annotations

import _ast as ast
import re
from functools import cache

from apiproof.source.python.syntax import children, is_string, last_name, names_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ERRORS_OF_ABSENCE = {"ImportError", "ModuleNotFoundError", "AttributeError", "TypeError"}
_CATCH_ALLS = {"Exception", "BaseException"}
_INSPECTORS = {"hasattr", "getattr", "dir", "vars", "signature", "getfullargspec", "find_spec", "__dict__", "__all__"}
_NAME_OF_A_PROBE = (
    r"(?i)version|platform|legacy|compat|support|avail|major|minor"
    r"|^_*(has|have)_"
    r"|_v?\d|\d_|[a-z]{2}\d+$"  # a version number, as in pydantic_v2 or py311
    r"|(^|_)(ver|old|new|modern)(_|$)"
)
_NAME_OF_A_SKIP = r"(?i)skip|^needs|^requires|xfail|only|expectedFailure"
_NAME_OF_A_SUPPRESSOR = r"(?i)suppress|raises|ignore"
_NAME_OF_AN_EXIT = r"(?i)skip|exit|fail|abort"
_NAME_OF_A_FATAL_EXIT = r"_?exit|quit|abort|fail"
# Not `debug`, which is for a failure that is expected.
_NAME_OF_A_REPORT = r"p?print(_\w+)?|s?echo|write|log(_\w+)?|info|warn(ing)?|error|exception|critical|fatal|rollback"
_WORD_FOR_AN_ERROR = r"(?i)error|fail"
_CAMEL_CASE = r"[A-Z]\w*[a-z]"

_EQUALITY_AND_MEMBERSHIP = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)
_JUMPS = (ast.Return, ast.Raise, ast.Continue, ast.Break)
_VALUES_OF_FLAGS = (
    ast.Compare,
    ast.BoolOp,
    ast.UnaryOp,
    ast.Attribute,
    ast.Subscript,
    ast.Tuple,
    ast.ListComp,
    ast.GeneratorExp,
)


def is_probe(test: Any, flags: set[str]) -> bool:
    # A name in capitals is taken for a flag from another file, but not in `kind == ADMIN`, where it is a constant.
    compares_values = type(test) is ast.Compare and type(test.ops[0]) in _EQUALITY_AND_MEMBERSHIP
    names = names_in(test)
    for name in names:
        if name in flags or _suggests_a_probe(name):
            return True
        if not compares_values and _is_in_capitals(name):
            return True
    return "os" in names and "name" in names


@cache
def _suggests_a_probe(name: str) -> bool:
    return name in _INSPECTORS or bool(re.search(_NAME_OF_A_PROBE, name))


def _is_in_capitals(name: str) -> bool:
    """The first letter does not count, so that a matrix called `X` is no flag."""
    return name[1:].isupper()


def flags_set_by(node: Any, flags: set[str]) -> list[str]:
    """The new flags: the targets of an assignment of a probe, or a function that returns one."""
    if type(node) is ast.FunctionDef:
        for statement in node.body:
            if type(statement) is ast.Return and _makes_a_flag(statement.value, flags):
                return [node.name]
        return []
    targets = _assignment_targets(node)
    if not targets or not _makes_a_flag(node.value, flags):
        return []
    names = []
    for target in targets:
        names += names_in(target)
    return [name for name in names if name != "self"]


def _assignment_targets(node: Any) -> list[Any]:
    if type(node) is ast.Assign:
        return node.targets
    if type(node) in (ast.AnnAssign, ast.AugAssign, ast.NamedExpr):
        return [node.target]
    return []


def _makes_a_flag(value: Any, flags: set[str]) -> bool:
    """Stricter than `is_probe` about calls, since most of them make an ordinary value."""
    if type(value) is ast.Call:
        return any(name in _INSPECTORS or "version" in name.lower() for name in names_in(value))
    return type(value) in _VALUES_OF_FLAGS and is_probe(value, flags)


def constants_set_by(block: list[Any]) -> list[str]:
    """The names that are given a literal. In a `try` these are flags: `has_kit = True` after `import kit`."""
    names = []
    for statement in block:
        if type(statement) is ast.Assign and type(statement.value) is ast.Constant:
            names += names_in(statement.targets[0])
    return names


def catches_absence(handler: Any) -> bool:
    """Whether the `except` clause may catch what a missing module, name or keyword raises, and carry on without it."""
    names = [last_name(error) for error in _elements(handler.type)] if handler.type else ["BaseException"]
    for name in names:
        is_variable = not re.match(_CAMEL_CASE, name)
        if name in _ERRORS_OF_ABSENCE or "Import" in name or is_variable:
            return True
    return not _CATCH_ALLS.isdisjoint(names) and not _only_reports_failure(handler)


def _only_reports_failure(handler: Any) -> bool:
    """Whether it only logs, prints, raises, exits or returns an error. That is no fallback."""
    *steps, last = handler.body
    if type(last) is ast.Raise or _calls(last, _NAME_OF_A_FATAL_EXIT):
        return all(type(step) in (ast.Expr, ast.Assign, ast.Import) for step in steps)  # it may clean up first
    if not all(_calls(step, _NAME_OF_A_REPORT) or type(step) is ast.Import for step in steps):
        return False
    if type(last) is ast.Return and _is_an_error(last.value, handler.name):
        return True
    # Giving up without a word is how code tests for a feature.
    has_reported = any(_calls(step, _NAME_OF_A_REPORT) for step in steps)
    return _calls(last, _NAME_OF_A_REPORT) or (has_reported and _gives_up(last))


def _calls(statement: Any, pattern: str) -> bool:
    call = statement.value if type(statement) is ast.Expr else None
    return type(call) is ast.Call and bool(re.fullmatch(pattern, last_name(call.func)))


def _gives_up(statement: Any) -> bool:
    if type(statement) is ast.Return:
        return statement.value is None or (type(statement.value) is ast.Constant and not statement.value.value)
    return type(statement) in (ast.Continue, ast.Break, ast.Pass)


def _is_an_error(value: Any, caught_name: str | None) -> bool:
    """An exit status, or a value that holds the exception or speaks of an error."""
    if type(value) is ast.Constant and type(value.value) is int:
        return value.value != 0
    nodes = [value] if value else []
    for node in nodes:  # a queue: children are added to it on the way
        word = node.value if is_string(node) else last_name(node)
        if word == caught_name or re.search(_WORD_FOR_AN_ERROR, word):
            return True
        nodes += children(node)
    return False


def expects_failure(context_manager: Any) -> bool:
    """As `contextlib.suppress(...)` and `pytest.raises(...)` do."""
    return type(context_manager) is ast.Call and _mentions(context_manager.func, _NAME_OF_A_SUPPRESSOR)


def may_skip(decorator: Any) -> bool:
    """Whether a test with this decorator may be skipped, or may fail."""
    if type(decorator) is ast.Call:
        return _mentions(decorator.func, _NAME_OF_A_SKIP)
    return _mentions(decorator, _NAME_OF_A_SKIP)


def exits(block: list[Any]) -> bool:
    """Whether the block ends in a way that never reaches the code after it."""
    if not block:
        return False
    last = block[-1]
    if type(last) is ast.Expr and type(last.value) is ast.Call:
        return _mentions(last.value.func, _NAME_OF_AN_EXIT)
    return type(last) in _JUMPS


def has_import(block: list[Any]) -> bool:
    return any(type(statement) in (ast.Import, ast.ImportFrom) for statement in block)


def try_guards_the_rest(statement: Any) -> bool:
    """Whether the code after a `try` runs only if the attempt failed, or only if an import in it worked."""
    for handler in statement.handlers:
        if not catches_absence(handler):
            continue
        if exits(statement.body):
            return True
        gives_up_quietly = exits(handler.body) and type(handler.body[-1]) is not ast.Raise
        if gives_up_quietly and has_import(statement.body):
            return True
    return False


def may_skip_the_rest(statement: Any, flags: set[str]) -> bool:
    """An `assert` about a version, a `pytestmark` that skips, or an `importorskip` with a lowest version."""
    if type(statement) is ast.Assert:
        return any("version" in name.lower() or name in flags for name in names_in(statement.test))
    if type(statement) is ast.Assign and getattr(statement.targets[0], "id", None) == "pytestmark":
        return any(may_skip(mark) for mark in _elements(statement.value))
    call = getattr(statement, "value", None)
    if type(call) is not ast.Call:
        return False
    return len(call.args) + len(call.keywords) > 1 and "importorskip" in names_in(call.func)


def _mentions(expression: Any, pattern: str) -> bool:
    return any(re.search(pattern, name) for name in names_in(expression))


def _elements(node: Any) -> list[Any]:
    """Those of a tuple or a list, or else the node alone. `A | B` is how `newer_syntax` writes `except A, B`."""
    if type(node) is ast.BinOp:
        return [*_elements(node.left), node.right]
    return getattr(node, "elts", [node])
