"""The imported names that Python code uses, through its aliases and with its scopes respected."""

from __future__ import annotations

import _ast as ast
import re
import sys
from bisect import bisect_left, bisect_right

from apiproof.source.python import guards
from apiproof.source.python.imports import is_module_name, parse
from apiproof.source.python.scopes import Scope, chain_of
from apiproof.source.reference import Reference, is_ignored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ASKS = ("hasattr", "getattr")
_MAKES = ("setattr", "object", "patch", "stub")
_SPECIAL = {*_ASKS, *_MAKES, "multiple", "update", "import_module", "importorskip"}
_LONGEST_CHAIN = 12
_MAGIC = r"(?m)^([ \t]*)(\w+ *= *)?(?:[%!?].*|[\w.]+\?+)$"  # a notebook's


def scan(text: str, near: Sequence[int] | None = None) -> list[Reference]:
    """None are found in code that does not parse, or in a script that declares an environment of its own.

    With `near`, statements that hold none of those lines are passed over. That is quicker, and may miss a guard.
    """
    tree = parse(text) or parse(re.sub(_MAGIC, r"\1\2None", text))
    if tree is None or "# /// script" in text:
        return []
    walk = _Walk(text, near)
    try:
        walk.block(tree.body, walk.module, False)
    except RecursionError:
        return []
    return walk.references()


def lines_using(text: str, names: set[str]) -> list[int]:
    """Those that mention one of the names, or a plain alias of one."""
    lines = text.split("\n")
    for _ in range(3):
        found = [number for number, line in enumerate(lines, 1) if any(map(line.__contains__, names))]
        pairs = (lines[number - 1].partition("#")[0].partition("=") for number in found)
        aliases = {left.strip() for left, _, right in pairs if right.strip().replace(".", "_").isidentifier()}
        if not (aliases := {alias for alias in aliases - names if alias.isidentifier()}):
            break
        names = names | aliases
    return found


class _Walk:
    def __init__(self, text: str, near: Sequence[int] | None) -> None:
        self._near = near
        self.module = Scope(None)
        lines = enumerate(text.split("\n"), 1) if "apiproof" in text.lower() else ()
        self._ignored = {number for number, line in lines if is_ignored(line)}
        self._found: list[Reference] = []
        self._uses: list[tuple[Scope, str, int, list[tuple[str, int]], list[Any], bool]] = []
        self._flags: set[str] = set()
        self._is_lazy = "import annotations" in text  # so that annotations are never run
        self._loads: dict[str, set[bool]] = {}  # for each plain name, whether its uses are guarded
        self._functions: list[Any] = []
        self._doubted: set[str] = set()  # names that the file asks about, or sets itself

    def references(self) -> list[Reference]:
        for function in (it for it in self._functions if self._loads.get(it.name) == {True}):  # a fallback
            self._ignored.update(range(function.lineno, function.end_lineno + 1))
        for scope, name, start, steps, keywords, is_guarded in self._uses:
            if (target := scope.target(name)) and target[0].partition(".")[0] not in sys.stdlib_module_names:
                is_guarded |= f"{name}.*" in self._doubted
                module, names = target
                for word, line in steps:
                    settled = module.count(".") + 1 + len(names)
                    names = (*names, word)
                    self._found.append(Reference(line, module, names, "", settled, is_guarded))
                settled = module.count(".") + 1 + len(names)
                if not steps:
                    self._found.append(Reference(start, module, names, "", settled, is_guarded))
                self._found += [Reference(it.lineno, module, names, it.arg, settled, is_guarded) for it in keywords]
        if not (self._ignored or self._doubted):
            return self._found
        return [it.replace(is_guarded=True) if self._is_excused(it) else it for it in self._found]

    def _is_excused(self, reference: Reference) -> bool:
        return reference.line in self._ignored or not self._doubted.isdisjoint(
            reference.names or reference.module.split(".")[1:]
        )

    def block(self, statements: list[Any], scope: Scope, guarded: bool) -> None:
        if self._near is not None:
            self._skim(statements, scope)
            return
        for statement in statements:
            kind = type(statement)
            if self._ignored and not hasattr(statement, "body") and statement.lineno in self._ignored:
                self._ignored.update(range(statement.lineno, statement.end_lineno + 1))
            if kind in (ast.If, ast.While):
                self._expression(statement.test, scope, guarded)
                asks = guards.is_probe(statement.test, self._flags)
                self._branches(statement, scope, guarded or asks)
                guarded |= asks and (guards.leaves(statement.body) or guards.leaves(statement.orelse))
            elif hasattr(statement, "handlers"):
                self._try(statement, scope, guarded)
                guarded |= guards.tries_an_import(statement)
            elif kind in (ast.Import, ast.ImportFrom):
                self._import(statement, scope, guarded)
            else:
                self._statement(statement, scope, guarded)
                guarded |= guards.may_skip_the_rest(statement, self._flags)
                self._flags.update(guards.flags_set_by(statement, self._flags))

    def _skim(self, statements: list[Any], scope: Scope) -> None:
        """Only what is near, with no thought for guards."""
        for node in (node for node in statements if not self._is_far(node)):
            kind = type(node)
            if kind in (ast.Import, ast.ImportFrom):
                self._import(node, scope, False)
            elif kind in (ast.Assign, ast.Match):
                self._statement(node, scope, False)
            elif isinstance(node, ast.expr):
                self._expression(node, scope, False)
            else:
                inner = Scope(scope) if kind in _FUNCTIONS or kind is ast.ClassDef else scope
                self._skim(guards.children(node), inner)

    def _branches(self, statement: Any, scope: Scope, guarded: bool) -> None:
        """An import that is made under a condition is made for one set-up of several."""
        for branch in (statement.body, statement.orelse):
            is_optional = guards.has_import(branch) and "__name__" not in guards.words(statement.test)
            self.block(branch, scope, guarded or is_optional)

    def _try(self, statement: Any, scope: Scope, guarded: bool) -> None:
        catches = guarded or any(map(guards.catches, statement.handlers))
        for handler in statement.handlers:
            if handler.type:
                self._expression(handler.type, scope, guarded)
            scope.bind(handler.name or "")
        for block in (statement.body, *(handler.body for handler in statement.handlers), statement.orelse):
            self.block(block, scope, catches)
        self.block(statement.finalbody, scope, guarded)
        if catches:  # `HAS_X = True` after an import that may fail
            blocks = (*statement.body, *statement.orelse, *(it for each in statement.handlers for it in each.body))
            plain = (it for it in blocks if type(it) is ast.Assign and type(it.value) is ast.Constant)
            self._flags.update(word for it in plain for word in guards.words(it.targets[0]))

    def _import(self, statement: Any, scope: Scope, guarded: bool) -> None:
        module = getattr(statement, "module", None) or ""
        for alias in statement.names:
            if type(statement) is ast.Import:
                top = alias.name.partition(".")[0]
                scope.bind(alias.asname or top, (alias.name if alias.asname else top, ()))
                self._found.append(Reference(alias.lineno, alias.name, is_guarded=guarded))
                if guarded:
                    self._doubted.update(alias.name.split(".")[1:])
            elif alias.name == "*":  # it may bind anew what was bound before, though hardly a module's name
                for name, found in scope.bound.items():
                    if not all(type(it) is tuple and not it[1] for it in found):
                        scope.bind(name)
            elif statement.level:
                scope.bind(alias.asname or alias.name)
            else:
                scope.bind(alias.asname or alias.name, None if guarded else (module, (alias.name,)))
                self._found.append(Reference(alias.lineno, module, (alias.name,), is_guarded=guarded))
        if module and not statement.level and statement.names[0].name == "*":
            self._found.append(Reference(statement.lineno, module, is_guarded=guarded))

    def _statement(self, statement: Any, scope: Scope, guarded: bool) -> None:
        kind = type(statement)
        if kind in _FUNCTIONS or kind is ast.ClassDef:
            scope.bind(statement.name)
            self._functions.append(statement)
            self._definition(statement, scope, guarded or any(map(guards.may_skip, statement.decorator_list)))
        elif kind is ast.Assign and type(statement.targets[0]) is ast.Name and len(statement.targets) == 1:
            name, value = statement.targets[0].id, statement.value
            scope.bind(name, value if type(value) in (ast.Attribute, ast.Name, ast.Call) and not guarded else None)
            self._expression(value, scope, guarded)
        elif kind in (ast.Global, ast.Nonlocal):
            for name in statement.names:
                outer: Scope | None = scope
                while outer:
                    outer.bind(name)
                    outer = outer.outer
        elif kind is ast.Match:
            self._expression(statement.subject, scope, guarded)
            for case in statement.cases:
                self._expression(case.pattern, scope, guarded)
                self.block(case.body, scope, guarded or guards.is_probe(statement.subject, self._flags))
        else:
            inner = [it for it in guards.children(statement) if not isinstance(it, ast.stmt)]
            for node in inner:
                if type(node) is ast.withitem and type(node.optional_vars) is ast.Name:
                    made = node.context_expr
                    scope.bind(node.optional_vars.id, made if type(made) is ast.Call else None)
                    node = made
                is_hint = node is getattr(statement, "annotation", None)
                self._expression(node, scope, guarded or (is_hint and (self._is_lazy or scope is not self.module)))
            guarded |= any(guards.expects_failure(item.context_expr) for item in getattr(statement, "items", ()))
            self.block([*getattr(statement, "body", ()), *getattr(statement, "orelse", ())], scope, guarded)

    def _is_far(self, statement: Any) -> bool:
        if not hasattr(statement, "lineno"):
            return False
        first = statement.decorator_list[0].lineno if getattr(statement, "decorator_list", None) else statement.lineno
        return bisect_left(self._near or (), first) == bisect_right(self._near or (), statement.end_lineno)

    def _definition(self, node: Any, scope: Scope, guarded: bool) -> None:
        inner = Scope(scope, is_class=type(node) is ast.ClassDef)
        body = node.body if type(node.body) is list else [node.body]
        for part in guards.children(node):
            if type(part) is ast.arguments:
                for each in guards.children(part):
                    if type(each) is ast.arg:
                        inner.bind(each.arg, each.annotation and ast.Call(each.annotation, [], []))
                    self._expression(each, scope, guarded or (self._is_lazy and type(each) is ast.arg))
            elif not isinstance(part, ast.stmt) and part is not node.body:
                self._expression(part, scope, guarded or (self._is_lazy and part is getattr(node, "returns", None)))
        if type(node) is ast.Lambda:
            self._expression(node.body, inner, guarded)
        else:
            self.block(body, inner, guarded)

    def _expression(self, node: Any, scope: Scope, guarded: bool) -> None:
        kind = type(node)
        if kind is ast.Constant:
            return
        if kind is ast.Name:
            if type(node.ctx) is not ast.Load:
                scope.bind(node.id)
            else:
                self._loads.setdefault(node.id, set()).add(guarded)
        elif kind is ast.Attribute:
            if type(node.ctx) is not ast.Load:
                self._doubted.add(node.attr)
            self._use(node, [], scope, guarded)
        elif kind is ast.Call:
            self._call(node, scope, guarded)
        elif kind is ast.Lambda:
            self._definition(node, scope, guarded)
        elif kind is ast.NamedExpr:
            (scope.outer or scope).bind(node.target.id)
            self._flags.update(guards.flags_set_by(node, self._flags))
            self._expression(node.target, scope, guarded)
            self._expression(node.value, scope, guarded)
        else:
            if kind in _COMPREHENSIONS:
                scope = Scope(scope if not scope.is_class else None)
                guarded |= any(guards.is_probe(test, self._flags) for each in node.generators for test in each.ifs)
            elif kind is ast.IfExp or kind is ast.BoolOp:
                tests = [node.test] if kind is ast.IfExp else node.values[:-1]
                guarded |= any(guards.is_probe(test, self._flags) for test in tests)
            elif kind is ast.Subscript and type(node.ctx) is ast.Store and type(node.slice) is ast.Constant:
                self._doubted.add(str(node.slice.value).rpartition(".")[2])  # in sys.modules, or a __dict__
            elif isinstance(name := getattr(node, "name", None) or getattr(node, "rest", None), str):
                scope.bind(name)  # in a `case`, or a type parameter
            for child in guards.children(node):
                self._expression(child, scope, guarded)

    def _call(self, node: Any, scope: Scope, guarded: bool) -> None:
        called = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        if called in _SPECIAL:
            self._special_call(called, node, scope, guarded)
        self._use(node.func, [word for word in node.keywords if word.arg], scope, guarded)
        guarded |= "aises" in called
        for argument in node.args:
            self._expression(argument, scope, guarded)
        for word in node.keywords:
            self._expression(word.value, scope, guarded)

    def _special_call(self, called: str, node: Any, scope: Scope, guarded: bool) -> None:
        texts = [it.value for it in node.args[:2] if type(it) is ast.Constant and isinstance(it.value, str)]
        if called in _ASKS + _MAKES:
            self._doubted.update(text.rpartition(".")[2] for text in texts)
        if called in ("multiple", "update"):
            self._doubted.update(word.arg for word in node.keywords)
        if called == "setattr" and node.args and not texts:
            self._doubted.add(f"{getattr(chain_of(node.args[0])[0], 'id', '')}.*")
        if called in _ASKS and texts and texts[0].isidentifier():
            self._use(node.args[0], [], scope, True, (texts[0], node.lineno))
        if called in ("import_module", "importorskip") and texts and texts[0][:1] != "." and is_module_name(texts[0]):
            self._found.append(Reference(node.lineno, texts[0], is_guarded=guarded or called == "importorskip"))

    def _use(self, node: Any, keywords: list[Any], scope: Scope, guarded: bool, *more: tuple[str, int]) -> None:
        base, chain = chain_of(node)
        if not more:
            self._expression(base, scope, guarded)
        if type(base) is ast.Name and len(chain) < _LONGEST_CHAIN:
            steps = [*((it.attr, it.end_lineno) for it in chain), *more]
            self._uses.append((scope, base.id, base.lineno, steps, keywords, guarded))
