"""What a function does with its `**kwargs`.

A keyword that the function does not name is refused only if it stays in the dictionary, and every way through the
function passes the dictionary on to something that refuses it.
"""

from __future__ import annotations

import ast
from collections.abc import Collection
from dataclasses import dataclass, field

from apiproof.calls.python.parsing import Unreadable
from apiproof.calls.python.syntax import AnyFunction, last_word, nodes_in_scope, string_value, variable_name

_READING_FUNCTIONS = ("len", "bool", "list", "set", "tuple", "sorted", "iter", "dict", "str", "repr", "frozenset")
_LISTING_METHODS = ("keys", "items", "values", "copy")
_CATCH_A_TYPE_ERROR = ("TypeError", "Exception", "BaseException", "")


@dataclass
class KeywordUses:
    literal_keys: list[str] = field(default_factory=list)
    forwards: list[ast.Call] = field(default_factory=list)  # the calls that get `**kwargs`
    handovers: list[tuple[ast.Call, int | str]] = field(default_factory=list)  # those that get the dictionary itself
    removes_computed_keys: bool = False
    reads_any_key: bool = False
    lists_keys: bool = False


def keyword_uses(function: AnyFunction, variable: str) -> KeywordUses:
    """Raises `Unreadable` if the variable is rebound, or the dictionary goes where it cannot be followed."""
    parents = {child: parent for parent in ast.walk(function) for child in ast.iter_child_nodes(parent)}
    uses = KeywordUses()
    for node, parent in parents.items():
        if variable_name(node) == "locals":
            raise Unreadable
        if isinstance(node, ast.Name) and node.id == variable:
            if not isinstance(node.ctx, ast.Load):
                raise Unreadable
            _note_use(uses, node, parent, parents.get(parent))
    return uses


def _note_use(uses: KeywordUses, node: ast.Name, user: ast.AST, outer: ast.AST | None) -> None:
    if isinstance(user, ast.keyword) and isinstance(outer, ast.Call):
        if user.arg:
            uses.handovers.append((outer, user.arg))
        else:
            uses.forwards.append(outer)
    elif isinstance(user, ast.Subscript) and user.value is node:
        if not isinstance(user.ctx, ast.Store):
            _note_key(uses, user.slice, removes=isinstance(user.ctx, ast.Del))
    elif isinstance(user, ast.Attribute) and isinstance(outer, ast.Call) and outer.func is user:
        _note_method(uses, user.attr, outer)
    elif isinstance(user, ast.Compare):
        _note_key(uses, user.left, removes=False)
    elif isinstance(user, ast.Call) and variable_name(user.func) not in _READING_FUNCTIONS and node in user.args:
        uses.handovers.append((user, user.args.index(node)))
    elif isinstance(user, ast.Call | ast.For | ast.comprehension | ast.FormattedValue | ast.Starred):
        uses.lists_keys = True
    elif not _only_tests(user, node, outer):
        raise Unreadable


def _only_tests(user: ast.AST, node: ast.AST, outer: ast.AST | None) -> bool:
    if isinstance(user, ast.BoolOp):
        return getattr(outer, "test", None) is user
    return isinstance(user, ast.UnaryOp) or getattr(user, "test", None) is node


def _note_method(uses: KeywordUses, method: str, call: ast.Call) -> None:
    if method in ("pop", "get", "setdefault") and call.args:
        _note_key(uses, call.args[0], removes=method == "pop")
    elif method in _LISTING_METHODS:
        uses.lists_keys = True
    elif method != "update":
        raise Unreadable


def _note_key(uses: KeywordUses, key: ast.expr, *, removes: bool) -> None:
    if literal := string_value(key):
        uses.literal_keys.append(literal)
    elif removes:
        uses.removes_computed_keys = True
    else:
        uses.reads_any_key = True


def always_refuses(function: AnyFunction, variable: str, calls: Collection[ast.Call]) -> bool:
    """Whether every way through it makes one of these calls, or raises, if a keyword is left in the dictionary."""
    paths = _Paths(variable, calls)
    try:
        return paths.block_refuses(function.body) and paths.has_seen_a_refusal
    except _Succeeds:
        return False


class _Succeeds(Exception):
    """The function may return without having minded the keyword."""


class _Paths:
    def __init__(self, variable: str, calls: Collection[ast.Call]) -> None:
        self._variable = variable
        self._calls = calls
        self.has_seen_a_refusal = False  # a function that only raises is abstract, and says nothing about keywords

    def block_refuses(self, block: list[ast.stmt]) -> bool:
        """If not, it may fall through."""
        return any(self._statement_refuses(statement) for statement in block)

    def _statement_refuses(self, statement: ast.stmt) -> bool:
        if isinstance(statement, ast.Raise):
            return True
        if isinstance(statement, ast.If):
            return self._if_refuses(statement)
        if isinstance(statement, ast.With | ast.AsyncWith) and "suppress" not in ast.unparse(statement.items[0]):
            return any(self._makes_a_call(item) for item in statement.items) or self.block_refuses(statement.body)
        if isinstance(statement, ast.Try) and all(_lets_a_type_error_out(handler) for handler in statement.handlers):
            return self.block_refuses(statement.body + statement.orelse)
        if isinstance(statement, AnyFunction | ast.ClassDef):
            return False
        if isinstance(statement, ast.Return | ast.Expr | ast.Assign | ast.AnnAssign) and self._makes_a_call(statement):
            return True
        if any(isinstance(node, ast.Return) for node in [statement, *nodes_in_scope(statement)]):
            raise _Succeeds
        return False

    def _if_refuses(self, statement: ast.If) -> bool:
        name = self._variable
        if ast.unparse(statement.test) in (name, f"len({name})", f"len({name}) > 0", f"len({name}) != 0"):
            refuses = self.block_refuses(statement.body)
            self.has_seen_a_refusal = self.has_seen_a_refusal or refuses
            return refuses
        body_refuses = self.block_refuses(statement.body)
        else_refuses = self.block_refuses(statement.orelse)
        return body_refuses and else_refuses

    def _makes_a_call(self, node: ast.AST) -> bool:
        if node in self._calls:
            self.has_seen_a_refusal = True
            return True
        if isinstance(node, ast.IfExp):
            return self._makes_a_call(node.body) and self._makes_a_call(node.orelse)
        if isinstance(node, ast.BoolOp):
            return self._makes_a_call(node.values[0])
        if isinstance(node, ast.Lambda | ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp):
            return False
        return any(self._makes_a_call(child) for child in ast.iter_child_nodes(node))


def _lets_a_type_error_out(handler: ast.ExceptHandler) -> bool:
    if any(isinstance(node, ast.Return) for node in nodes_in_scope(handler)):
        return False
    if isinstance(handler.body[-1], ast.Raise):
        return True
    errors = getattr(handler.type, "elts", [handler.type])
    return not any(last_word(error) in _CATCH_A_TYPE_ERROR for error in errors)
