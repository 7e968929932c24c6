"""The names that a module's source binds, on any path through it."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from apiproof.calls.python import dynamics
from apiproof.calls.python.model import ALIAS, CHANGED, CLASS, FUNCTION, IMPORTED, SAME, VALUE, Class, Function, Outline
from apiproof.calls.python.syntax import FUNCTIONS, dotted, in_scope, strings
from apiproof.source.python.imports import needs_type_checking

if TYPE_CHECKING:
    from apiproof.calls.python.model import Names

UNREADABLE = Outline({}, [], None, False, set(), True, True)
_LABELS = ("__module__", "__name__", "__qualname__", "__doc__", "_module", "_doc")
_LOOKS = (("isinstance",), ("hasattr",), ("getattr",), ("callable",))


def outline(source: bytes, module: str, is_package: bool) -> Outline:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source)
        return _Module(tree, source, module, is_package).outline()
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return UNREADABLE


class _Module:
    def __init__(self, tree: ast.Module, source: bytes, module: str, is_package: bool) -> None:
        self._tree = tree
        self._package = module if is_package else module.rpartition(".")[0]
        self._stars: list[str] = []
        self._tricks = dynamics.tricks(tree, source, module)

    def outline(self) -> Outline:
        names: Names = {}
        typed: Names = {}
        self._block(self._tree.body, names, typed, is_sure=True)
        for name in self._tricks.names:
            names.setdefault(name, []).append((VALUE,))
        listed = self._tricks.literal("__all__")
        classes = (it for it in self._tree.body if isinstance(it, ast.ClassDef) and self._tricks.exports_enums)
        typed.update((name, []) for each in classes for statement in each.body for name in _stored(statement))
        perhaps = {*typed, *self._tricks.served, *self._tricks.all_mentions}
        is_open = self._tricks.is_open or ("__getattr__" in names and not self._tricks.has_closed_getattr)
        found = Outline(names, self._stars, listed, "__all__" in names, perhaps, is_open, self._tricks.makes_modules)
        called = [it.value for it in self._tree.body if isinstance(it, ast.Expr) and isinstance(it.value, ast.Call)]
        called += [each for it in self._tree.body for each in getattr(it, "decorator_list", ())]
        helpers = {words[0] for words in map(_decorator, called) if words}
        found = found.replace(helpers=tuple(sorted(helpers)), fills_others=self._tricks.fills_others)
        if self._tricks.forwarder:
            function, other = self._tricks.forwarder
            local: Names = {}
            self._block(function.body, local, local, is_sure=False)
            return found.replace(forwards=tuple(local.get(other) or names.get(other) or [(VALUE,)]))
        return found

    def _block(self, block: list[ast.stmt], names: Names, typed: Names, *, is_sure: bool) -> None:
        for statement in block:
            if isinstance(statement, ast.If) and needs_type_checking(statement.test):
                self._block(statement.body, typed, typed, is_sure=False)
                self._block(statement.orelse, names, typed, is_sure=False)
            elif isinstance(statement, ast.Delete):
                for target in statement.targets if is_sure else ():
                    names.pop(getattr(target, "id", ""), None)
            else:
                for name, binding in self._bindings(statement):
                    bound = names.setdefault(name, [])
                    while bound and _is_overload(bound[-1]) and binding[0] == FUNCTION and not _is_overload(binding):
                        bound.pop()  # this is the one that runs
                    bound.append(binding)
                if not isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
                    self._block(list(_inner(statement)), names, typed, is_sure=False)

    def _bindings(self, statement: ast.stmt) -> Iterator[tuple[str, tuple[Any, ...]]]:
        if isinstance(statement, ast.Import):
            for alias in statement.names:
                top = alias.name.partition(".")[0]
                yield alias.asname or top, (IMPORTED, alias.name if alias.asname else top, ())
        elif isinstance(statement, ast.ImportFrom):
            above = self._package.rsplit(".", statement.level - 1)[:1] if statement.level else []
            module = ".".join([*above, *filter(None, [statement.module])])
            self._stars += [module for alias in statement.names if alias.name == "*"]
            yield from ((it.asname or it.name, (IMPORTED, module, (it.name,))) for it in statement.names)
        elif isinstance(statement, FUNCTIONS):
            yield statement.name, (FUNCTION, *_function(statement).values())
        elif isinstance(statement, ast.ClassDef):
            yield statement.name, (CLASS, *self._class(statement).values())
        elif isinstance(statement, ast.Assign) and all(isinstance(it, ast.Name) for it in statement.targets):
            other = dotted(statement.value)
            yield from ((name, (ALIAS, other) if other else (VALUE,)) for name in _stored(statement))
        else:
            yield from ((name, (VALUE,)) for name in _stored(statement))

    def _class(self, node: ast.ClassDef) -> Class:
        names: Names = {}
        typed: Names = {}
        self._block(node.body, names, typed, is_sure=False)
        slots = [strings(it.value) for it in node.body if isinstance(it, ast.Assign) and "__slots__" in _stored(it)]
        added = [
            *typed,
            *self._tricks.patched.get(node.name, ()),
            *(name for it in slots for name in it or ()),
        ]
        # A method that is defined only under a condition may be the inherited one.
        added += [
            it.name
            for each in node.body
            if isinstance(each, ast.If | ast.Try)
            for it in in_scope(each)
            if isinstance(it, FUNCTIONS)
        ]
        # An alias in a class's body is resolved in that body, which is not followed.
        names = {name: [(VALUE,) if it[0] == ALIAS else it for it in found] for name, found in names.items()}
        for name in added:
            names.setdefault(name, []).append((VALUE,))
        annotated = (
            (it.target for it in in_scope(node) if isinstance(it, ast.AnnAssign))
            if node.decorator_list or node.bases
            else ()
        )
        return Class(
            names,
            tuple(dotted(base.value if isinstance(base, ast.Subscript) else base) for base in node.bases),
            tuple(map(_decorator, node.decorator_list)),
            tuple(dotted(word.value) for word in node.keywords if word.arg in ("metaclass", None)),
            tuple(target.id for target in annotated if isinstance(target, ast.Name)),
            self._tricks.opens(node.name) or None in slots or len(slots) != len(names.get("__slots__", ())),
        )


def _is_overload(binding: tuple[Any, ...]) -> bool:
    return binding[0] == FUNCTION and any(it and it[-1] == "overload" for it in Function(*binding[1:]).decorators)


def _inner(statement: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(statement):
        if isinstance(child, ast.stmt):
            yield child
        elif isinstance(child, ast.excepthandler | ast.match_case):
            yield from _inner(child)


def _stored(statement: ast.stmt) -> list[str]:
    """The names that the statement itself binds. A large literal on the right is not walked."""
    nodes = [it for it in ast.iter_child_nodes(statement) if not isinstance(it, ast.stmt | ast.excepthandler)]
    found = []
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.append(node.id)
        elif isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
            found.append(node.name)
        if not isinstance(node, ast.Dict | ast.Set | ast.comprehension | ast.stmt | ast.Lambda):
            nodes += ast.iter_child_nodes(node) if not isinstance(getattr(node, "ctx", None), ast.Load) else ()
    return found


def _decorator(node: ast.expr) -> tuple[str, ...] | None:
    return dotted(node.func if isinstance(node, ast.Call) else node)


def _function(node: ast.FunctionDef | ast.AsyncFunctionDef) -> Function:
    arguments = node.args
    first, named, last = (
        [it.arg for it in each] for each in (arguments.posonlyargs, arguments.args, arguments.kwonlyargs)
    )
    star = [f"*{arguments.vararg.arg}"] if arguments.vararg else ["*"] * bool(last)
    shown = [*first, *["/"] * bool(first), *named, *star, *last]
    shown = shown[1:] if shown[:1] in (["self"], ["cls"]) else shown
    decorators = tuple(map(_decorator, node.decorator_list))
    shown_text = ", ".join(shown[1:] if shown[:1] == ["/"] else shown)
    takes_any = bool(arguments.kwarg or (arguments.vararg and not (first or named or last)))  # or is a stand-in
    return Function((*named, *last), takes_any, shown_text, decorators, _returns(node))


def _returned(statement: ast.AST) -> ast.expr | None:
    value = statement.value if isinstance(statement, ast.Return) else None
    is_cast = isinstance(value, ast.Call) and (dotted(value.func) or ("",))[-1] == "cast" and len(value.args) == 2
    return value.args[1] if is_cast and isinstance(value, ast.Call) else value


def _returns(node: ast.FunctionDef | ast.AsyncFunctionDef) -> str:
    """Whether it returns its argument, or a function that does."""
    name = getattr(_returned(node.body[-1]), "id", None)
    inner = next((it for it in node.body if isinstance(it, FUNCTIONS) and it.name == name), None)
    if not inner and name not in [it.arg for it in node.args.args if it.arg != "self"][:1]:
        return ""
    nodes = list(in_scope(node))
    uses = [it for it in ast.walk(node) if isinstance(it, ast.Name) and it.id == name]
    returned = [_returned(it) for it in nodes if isinstance(it, ast.Return)]
    if any(it not in uses for it in returned) or any(isinstance(it.ctx, ast.Store) for it in uses):
        return ""
    if inner:
        return "" if inner.decorator_list else _returns(inner)
    labelled = [it.value for it in nodes if isinstance(it, ast.Attribute) and it.attr.startswith(_LABELS)]
    looked_at = [it.args[0] for it in nodes if isinstance(it, ast.Call) and it.args and dotted(it.func) in _LOOKS]
    return SAME if all(it in [*returned, *labelled, *looked_at] for it in uses) else CHANGED
