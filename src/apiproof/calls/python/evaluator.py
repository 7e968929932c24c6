"""Traces what a small function does with known strings and literal tables. No code is run: only its tree is walked.

Whatever is not understood is `Anything`. Where that decides a branch, `Choices` picks one, and the caller traces the
function again until every branch has been taken. `Unreadable` is raised for code that cannot be traced safely.
"""

from __future__ import annotations

import ast
import builtins
from typing import TYPE_CHECKING, Any, Protocol

from apiproof.calls import quirks
from apiproof.calls.python import notices, values
from apiproof.calls.python.branches import Choices, Raised
from apiproof.calls.python.model import Imported, ModuleFile, is_certain
from apiproof.calls.python.modules import Modules
from apiproof.calls.python.parsing import Unreadable
from apiproof.calls.python.syntax import (
    ParsedModule,
    absolute_module,
    last_word,
    nodes_in_scope,
    stored_names,
    variable_name,
)
from apiproof.calls.python.trees import parsed_module
from apiproof.calls.python.values import Anything, Closure, Globals, Method, Named, Scope, StubLoader
from apiproof.packages.python import stdlib
from apiproof.source.python.imports import needs_type_checking

if TYPE_CHECKING:
    from apiproof.calls.python.model import Target

_MOST_STEPS = 200_000
_MOST_CALLS_DEEP = 8
_MOST_ITERATIONS = 30  # of a `for` statement; a longer one is passed over
_LARGEST_VALUE = 20_000  # characters or items
_UNBOUND = object()
_COLLECTIONS = {"set": set, "frozenset": set, "list": list, "tuple": tuple, "sorted": list}


class Importer(Protocol):
    """What the evaluator needs of `lookup.Lookup`, which in turn calls it."""

    modules: Modules

    def import_module(self, name: str) -> list[Target]: ...

    def follow(self, targets: list[Target], names: tuple[str, ...]) -> list[Target]: ...

    def surely_lacks_module(self, name: str) -> bool: ...


class _Returned(Exception):
    def __init__(self, value: Any) -> None:
        self.value = value


class _Jumped(Exception):
    def __init__(self, statement: ast.stmt) -> None:
        self.is_break = isinstance(statement, ast.Break)


class Evaluator:
    def __init__(self, lookup: Importer) -> None:
        self.choices = Choices()
        self.deprecation: str | None = None  # the first such warning of this trace
        self._lookup = lookup
        self._parsed: dict[str, ParsedModule] = {}
        self._globals: dict[tuple[str, str], Any] = {}
        self._asked = ("", "")  # the module, and the name
        self._steps = 0
        self._calls_deep = 0
        self._tries_deep = 0
        self._is_loading = False  # a module's top level is being traced, which happens once for all traces
        self._has_filled_globals = False

    def call_getattr(self, file: ModuleFile, name: str) -> Any:
        self._asked = (file.module.name, name)
        self.deprecation = None
        self._has_filled_globals = False
        function = self._forced(self._global(file, "__getattr__"))
        if not isinstance(function, Closure | StubLoader):
            raise Unreadable
        return self._call(function, [name], {}, Scope(file))

    # Statements.

    def _run(self, block: list[ast.stmt], scope: Scope) -> None:
        for statement in block:
            self._run_statement(statement, scope)

    def _run_statement(self, node: ast.stmt, scope: Scope) -> None:
        if isinstance(node, ast.Expr):
            self._value(node.value, scope)
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            value = self._value(node.value, scope)
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self._assign(target, value, scope)
        elif isinstance(node, ast.Return):
            raise _Returned(self._value(node.value, scope) if node.value else None)
        elif isinstance(node, ast.Raise):
            raise self._error(node, scope)
        elif isinstance(node, ast.Break | ast.Continue):
            raise _Jumped(node)
        elif isinstance(node, ast.If):
            self._run_if(node, scope)
        elif isinstance(node, ast.Try) and not node.finalbody:
            self._run_try(node, scope)
        elif isinstance(node, ast.For):
            self._run_for(node, scope)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            self._run_import(node, scope)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            scope.variables[node.name] = _defined(node, scope)
        else:
            self._pass_over(node, scope)

    def _run_if(self, node: ast.If, scope: Scope) -> None:
        test = self._value(node.test, scope)
        if self._is_loading and values.truth_of(test) is None:
            self._pass_over(node, scope)
        else:
            self._run(node.body if self._is_true(test) else node.orelse, scope)

    def _run_try(self, node: ast.Try, scope: Scope) -> None:
        try:
            self._tries_deep += 1
            try:
                self._run(node.body, scope)
            finally:
                self._tries_deep -= 1
        except Raised as raised:
            for handler in node.handlers:
                if self._catches(handler, raised):
                    scope.variables[handler.name or ""] = Anything()
                    self._run(handler.body, scope)
                    return
            raise
        self._run(node.orelse, scope)

    def _catches(self, handler: ast.ExceptHandler, raised: Raised) -> bool:
        if handler.type is None:
            return True
        error = getattr(builtins, raised.kind, None)
        for caught in getattr(handler.type, "elts", [handler.type]):
            caught_class = getattr(builtins, last_word(caught), None)
            if not isinstance(error, type) or not isinstance(caught_class, type):
                return self._choose()
            if issubclass(error, caught_class):
                return True
        return False

    def _run_for(self, node: ast.For, scope: Scope) -> None:
        items = values.items_of(self._forced(self._value(node.iter, scope)))
        if items is None or len(items) > _MOST_ITERATIONS:
            self._pass_over(node, scope)
            return
        for item in items:
            self._assign(node.target, item, scope)
            try:
                self._run(node.body, scope)
            except _Jumped as jump:
                if jump.is_break:
                    return
        self._run(node.orelse, scope)

    def _run_import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        self._may_fail()
        for alias in node.names:
            top = alias.name.partition(".")[0]
            if isinstance(node, ast.ImportFrom):
                imported = Named(absolute_module(node, _package_of(scope.file)), (alias.name,))
            else:
                imported = Named(alias.name if alias.asname else top)
            scope.variables[alias.asname or top] = imported

    def _pass_over(self, statement: ast.stmt, scope: Scope) -> None:
        """Forget all that it may change."""
        self._may_fail()
        for node in [statement, *nodes_in_scope(statement)]:
            is_stray_jump = isinstance(node, ast.Break | ast.Continue) and not isinstance(
                statement, ast.For | ast.While
            )
            if is_stray_jump or isinstance(node, ast.Return | ast.Nonlocal):
                raise Unreadable
            if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias):
                scope.variables[getattr(node, "asname", None) or node.name] = Anything()
            if _may_change_a_collection(node):
                self._has_filled_globals = True
                if any(values.is_mutable(self._local(name, scope)) for name in _changed_variables(node)):
                    raise Unreadable
        for name in stored_names(statement):
            scope.variables[name] = Anything()

    def _assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            scope.variables[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            items = list(value) if isinstance(value, tuple | list) else []
            for index, element in enumerate(target.elts):
                if isinstance(element, ast.Starred):
                    items = []
                is_known = index < len(items)
                self._assign(element, items[index] if is_known else Anything(), scope)
        elif isinstance(target, ast.Starred):
            self._assign(target.value, Anything(), scope)
        elif isinstance(target, ast.Subscript | ast.Attribute):
            self._has_filled_globals = True
            if values.is_mutable(self._value(target.value, scope)):
                raise Unreadable

    def _error(self, node: ast.Raise, scope: Scope) -> Raised:
        if not isinstance(node.exc, ast.Call):
            return Raised(last_word(node.exc) if node.exc else "")
        texts = [values.text_of(self._value(argument, scope)) for argument in node.exc.args[:1]]
        return Raised(last_word(node.exc.func), "".join(texts))

    # What cannot be decided.

    def _choose(self) -> bool:
        if self._is_loading:
            raise Unreadable
        return self.choices.choose()

    def _is_true(self, value: Any) -> bool:
        truth = values.truth_of(self._forced(value))
        return self._choose() if truth is None else truth

    def _may_fail(self) -> Anything:
        """Something that is not traced may raise, which matters only if that can be caught."""
        if self._tries_deep and self._choose():
            raise Raised("")
        return Anything()

    # Expressions.

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise Unreadable
        try:
            value = self._evaluate(node, scope)
        except (TypeError, ValueError) as error:  # such as a list that is used as a key
            raise Unreadable from error
        if isinstance(value, str | list | tuple) and len(value) > _LARGEST_VALUE:
            raise Unreadable
        return Anything() if len(values.text_of(value)) > _LARGEST_VALUE else value

    def _evaluate(self, node: ast.expr, scope: Scope) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            return self._variable(node.id, scope)
        if isinstance(node, ast.Attribute):
            return self._attribute(self._value(node.value, scope), node.attr)
        if isinstance(node, ast.Call):
            return self._evaluate_call(node, scope)
        if isinstance(node, ast.Subscript):
            return self._item(self._data(node.value, scope), self._data(node.slice, scope))
        if isinstance(node, ast.JoinedStr):
            return values.joined_text([self._data(part, scope) for part in values.parts_of(node)])
        if isinstance(node, ast.List | ast.Tuple | ast.Set | ast.Dict):
            return self._collection(node, scope)
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp):
            return self._comprehension(node, scope)
        if isinstance(node, ast.NamedExpr):
            scope.variables[node.target.id] = self._value(node.value, scope)
            return scope.variables[node.target.id]
        return self._operation(node, scope)

    def _operation(self, node: ast.expr, scope: Scope) -> Any:
        if isinstance(node, ast.IfExp):
            return self._value(node.body if self._is_true(self._value(node.test, scope)) else node.orelse, scope)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return not self._is_true(self._value(node.operand, scope))
        if isinstance(node, ast.UnaryOp) and ast.unparse(node) == "-1":
            return -1
        if isinstance(node, ast.BoolOp):
            for operand in node.values[:-1]:
                value = self._value(operand, scope)
                if self._is_true(value) == isinstance(node.op, ast.Or):
                    return value
            return self._value(node.values[-1], scope)
        if isinstance(node, ast.BinOp):
            return values.combine(node.op, self._data(node.left, scope), self._data(node.right, scope))
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            left, right = self._data(node.left, scope), self._data(node.comparators[0], scope)
            if isinstance(right, Globals) and isinstance(node.ops[0], ast.In | ast.NotIn) and self._lacks(right, left):
                return isinstance(node.ops[0], ast.NotIn)
            return values.compare(node.ops[0], left, right)
        self._pass_over(ast.Expr(node), scope)
        return Anything()

    def _data(self, node: ast.expr, scope: Scope) -> Any:
        return self._forced(self._value(node, scope))

    def _collection(self, node: ast.List | ast.Tuple | ast.Set | ast.Dict, scope: Scope) -> Any:
        if isinstance(node, ast.Dict):
            return self._dictionary(node, scope)
        items = []
        for element in node.elts:
            if not isinstance(element, ast.Starred):
                items.append(self._value(element, scope))
            elif (more := values.items_of(self._data(element.value, scope))) is not None:
                items += more
            else:
                return Anything()
        return _COLLECTIONS[type(node).__name__.lower()](items)

    def _dictionary(self, node: ast.Dict, scope: Scope) -> Any:
        table = {}
        for key, value in zip(node.keys, node.values, strict=True):
            if key:
                table[self._value(key, scope)] = self._value(value, scope)
            elif isinstance(other := self._data(value, scope), dict):
                table.update(other)
            else:
                return Anything()
        return table

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.DictComp, scope: Scope) -> Any:
        scopes = [scope]
        for generator in node.generators:
            outer_scopes, scopes = scopes, []
            for outer in outer_scopes:
                items = values.items_of(self._data(generator.iter, outer))
                if items is None or generator.ifs or len(scopes) > _LARGEST_VALUE:
                    return Anything()
                for item in items:
                    scopes.append(Scope(scope.file, outer))
                    self._assign(generator.target, item, scopes[-1])
        if isinstance(node, ast.DictComp):
            return {self._value(node.key, inner): self._value(node.value, inner) for inner in scopes}
        elements = [self._value(node.elt, inner) for inner in scopes]
        return set(elements) if isinstance(node, ast.SetComp) else elements

    def _attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Named):
            if name == "__dict__" and not owner.names:
                return Globals(owner.module)
            return Named(owner.module, (*owner.names, name))
        if isinstance(owner, Anything | Closure):
            return self._may_fail()
        if isinstance(owner, values.Spec):
            return {"parent": _package_of(owner.file), "name": owner.file.module.name}.get(name, Anything())
        return Method(owner, name)

    def _item(self, owner: Any, key: Any) -> Any:
        if isinstance(owner, Globals) and self._lacks(owner, key):
            raise Raised("KeyError")
        if owner == Named("sys", ("modules",)) and isinstance(key, str):
            self._may_fail()
            return Named(key)
        if isinstance(owner, dict) and values.is_known(key) and values.is_known(list(owner)):
            if key not in owner:
                raise Raised("KeyError")
            return owner[key]
        if isinstance(owner, list | tuple) and isinstance(key, int) and -len(owner) <= key < len(owner):
            return owner[key]
        return self._may_fail()

    def _lacks(self, namespace: Globals, name: Any) -> bool:
        """Only the name that `__getattr__` is asked for is known to be absent."""
        return (namespace.module, name) == self._asked and not self._has_filled_globals

    # Variables.

    def _local(self, name: str, scope: Scope | None) -> Any:
        while scope and name not in scope.variables:
            scope = scope.outer
        return scope.variables[name] if scope else _UNBOUND

    def _variable(self, name: str, scope: Scope) -> Any:
        value = self._local(name, scope)
        return self._global(scope.file, name) if value is _UNBOUND else value

    def _global(self, file: ModuleFile, name: str) -> Any:
        if (file.path, name) not in self._globals:
            self._globals[file.path, name] = Anything()  # ends a circle
            state = self._is_loading, self._tries_deep, self._has_filled_globals
            self._is_loading, self._tries_deep = True, 0
            try:
                self._globals[file.path, name] = self._load_global(file, name)
            except (Unreadable, Raised):
                pass
            finally:
                self._is_loading, self._tries_deep, self._has_filled_globals = state
        return self._globals[file.path, name]

    def _load_global(self, file: ModuleFile, name: str) -> Any:
        """Known only for a name that is bound once, and never changed."""
        outline = self._lookup.modules.outline(file)
        bindings = outline.names[name]
        if not bindings:
            special = {"__name__": file.module.name, "__package__": _package_of(file), "__spec__": values.Spec(file)}
            return special.get(name) or (Named("builtins", (name,)) if hasattr(builtins, name) else Anything())
        if all(binding == bindings[0] for binding in bindings) and isinstance(bindings[0], Imported):
            return Named(bindings[0].module, bindings[0].names)
        if file.path not in self._parsed:
            self._parsed[file.path] = parsed_module(self._lookup.modules, file)
        module = self._parsed[file.path]
        statement = _statement_that_binds(module.tree.body, name)
        if len(bindings) > 1 or statement is None:
            return Anything()
        if isinstance(statement, ast.ClassDef):
            return Named(file.module.name, (name,))
        scope = Scope(file)
        self._run_statement(statement, scope)
        value = scope.variables.pop(name, Anything())
        scope.variables.clear()
        # An empty table is there to be filled, perhaps by another module.
        if values.is_mutable(value) and (not value or module.may_be_changed(name)):
            return Anything()
        return value

    def _forced(self, value: Any) -> Any:
        """What a name in another module holds, as far as that is known."""
        for _ in range(_MOST_CALLS_DEEP):
            if not isinstance(value, Named) or not value.names or stdlib.is_always_standard(value.module):
                break
            first, *rest = value.names
            module = self._lookup.modules.find(value.module)
            outline = self._lookup.modules.source_outline(module) if module else None
            is_submodule = self._lookup.modules.find(f"{value.module}.{first}") is not None
            if is_submodule and (not outline or outline.names[first] in ([], [Imported(value.module, (first,))])):
                value = Named(f"{value.module}.{first}")
            elif module and module.source and outline and first in outline.names:
                value = self._global(ModuleFile(module, module.source), first)
            else:
                return Anything()
            for name in rest:
                value = self._attribute(value, name)
        return value

    # Calls.

    def _evaluate_call(self, node: ast.Call, scope: Scope) -> Any:
        function = self._value(node.func, scope)
        if any(isinstance(value, ast.Starred) for value in node.args) or not all(item.arg for item in node.keywords):
            self._pass_over(ast.Expr(node), scope)
            return Anything()
        arguments = [self._value(argument, scope) for argument in node.args]
        keywords = {keyword.arg or "": self._value(keyword.value, scope) for keyword in node.keywords}
        if "warn" in last_word(node.func):
            message = max(map(values.text_of, [*arguments, *keywords.values(), ""]), key=len)
            if self.deprecation is None and notices.is_deprecation_warning(node, message):
                self.deprecation = message
            return None
        if isinstance(function, Named) and function.dotted in quirks.LOADERS_OF_A_STUB:
            return StubLoader(scope.file), Anything(), Anything()
        return self._call(self._forced(function), arguments, keywords, scope)

    def _call(self, function: Any, arguments: list[Any], keywords: dict[str, Any], scope: Scope) -> Any:
        if isinstance(function, Closure):
            return self._call_closure(function, arguments, keywords)
        if isinstance(function, StubLoader):
            return self._load_from_stub(function.file, arguments[0])
        if isinstance(function, Method):
            return self._call_method(function, arguments, keywords)
        if isinstance(function, Named) and stdlib.is_always_standard(function.module):
            return self._call_standard(
                function.dotted.removeprefix("builtins."), [*arguments, *keywords.values()], scope
            )
        self._has_filled_globals = True
        if any(values.is_mutable(argument) for argument in [*arguments, *keywords.values()]):
            raise Unreadable
        return self._may_fail()

    def _call_closure(self, closure: Closure, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if self._calls_deep >= _MOST_CALLS_DEEP:
            raise Unreadable
        scope = Scope(closure.scope.file, closure.scope)
        parameters = closure.function.args
        positional = [parameter.arg for parameter in [*parameters.posonlyargs, *parameters.args]]
        defaults = dict(zip(reversed(positional), reversed(parameters.defaults), strict=False))
        for parameter, default in zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True):
            if default:
                defaults[parameter.arg] = default
        for node in ast.walk(parameters):
            if isinstance(node, ast.arg):
                default = defaults.get(node.arg)
                scope.variables[node.arg] = default.value if isinstance(default, ast.Constant) else Anything()
        scope.variables.update(zip(positional, arguments, strict=False))
        scope.variables.update(keywords)
        self._calls_deep += 1
        try:
            self._run(closure.function.body, scope)
        except _Returned as returned:
            return returned.value
        finally:
            self._calls_deep -= 1
        return None

    def _load_from_stub(self, file: ModuleFile, name: Any) -> Any:
        if not file.module.stub or not isinstance(name, str):
            raise Unreadable
        outline = self._lookup.modules.outline(ModuleFile(file.module, file.module.stub))
        for binding in outline.names[name]:
            return Named(binding.module, binding.names) if isinstance(binding, Imported) else Anything()
        if outline.is_open:
            raise Unreadable
        raise Raised("AttributeError")

    def _call_method(self, method: Method, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        owner, name = method.owner, method.name
        if isinstance(owner, Globals):
            if name == "get" and arguments and self._lacks(owner, arguments[0]):
                return [*arguments, None][1]
            self._has_filled_globals = True
        elif isinstance(owner, str) and name == "format":
            return values.formatted(owner, arguments, keywords)
        elif values.only_reads(owner, name):
            if keywords or not values.is_known(arguments[:1]) or (name == "get" and not values.is_known(list(owner))):
                return Anything()
            result = getattr(owner, name)(*arguments)
            return list(result) if name in ("keys", "items", "values") else result
        elif values.is_mutable(owner):
            raise Unreadable
        return self._may_fail()

    def _call_standard(self, name: str, arguments: list[Any], scope: Scope) -> Any:
        if name == "globals":
            return Globals(scope.file.module.name)
        if name == "typing.cast" and arguments:
            return arguments[-1]
        if name in ("getattr", "hasattr") and len(arguments) > 1:
            return self._getattr(name, *arguments[:3])
        if name == "importlib.import_module" and arguments and values.is_known(arguments):
            return self._import_module(*arguments[:2])
        if name in _COLLECTIONS and len(arguments) < 2:
            items = values.items_of(self._forced(arguments[0])) if arguments else []
            return Anything() if items is None else _COLLECTIONS[name](items)
        if name in ("setattr", "exec"):
            self._has_filled_globals = True
        return self._may_fail()

    def _getattr(self, function: str, owner: Any, name: Any, *default: Any) -> Any:
        if not isinstance(owner, Named) or not isinstance(name, str):
            return self._may_fail()
        targets = self._lookup.follow(self._lookup.import_module(owner.module), (*owner.names, name))
        exists = any(is_certain(target) for target in targets)
        if function == "hasattr":
            return Anything() if targets else False
        if targets:
            if not exists:
                self._may_fail()
            return Named(owner.module, (*owner.names, name)) if exists else Anything()
        if default:
            return default[0]
        raise Raised("AttributeError")

    def _import_module(self, name: str, package: str | None = None) -> Named:
        relative_name = name.lstrip(".")
        statement = ast.ImportFrom(relative_name, [], len(name) - len(relative_name))
        name = absolute_module(statement, package or "")
        if self._lookup.surely_lacks_module(name):
            raise Raised("ModuleNotFoundError")
        self._may_fail()
        return Named(name)


def _package_of(file: ModuleFile) -> str:
    return file.module.name if file.module.folder else file.module.name.rpartition(".")[0]


def _defined(node: ast.FunctionDef | ast.ClassDef, scope: Scope) -> Closure | Anything:
    if isinstance(node, ast.ClassDef):
        return Anything()
    decorators = [last_word(getattr(decorator, "func", decorator)) for decorator in node.decorator_list]
    is_generator = any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in nodes_in_scope(node))
    if is_generator or not set(decorators) <= {"cache", "lru_cache", "no_type_check"}:
        return Anything()
    return Closure(node, scope)


def _statement_that_binds(block: list[ast.stmt], name: str) -> ast.stmt | None:
    for statement in block:
        if isinstance(statement, ast.If):
            body = [] if needs_type_checking(statement.test) else statement.body
            if inner := _statement_that_binds(body + statement.orelse, name):
                return inner
        elif _binds(statement, name):
            return statement
    return None


def _binds(statement: ast.stmt, name: str) -> bool:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return statement.name == name
    if isinstance(statement, ast.Assign):
        return any(name in stored_names(target) for target in statement.targets)
    return isinstance(statement, ast.AnnAssign) and variable_name(statement.target) == name


def _may_change_a_collection(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return last_word(node.func) not in (*_COLLECTIONS, "keys", "items", "values", "get", "len")
    return isinstance(node, ast.AugAssign) or (isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load))


def _changed_variables(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Call):
        return [variable_name(value) for value in [getattr(node.func, "value", None), *node.args]]
    return [variable_name(getattr(node, "target", None) or getattr(node, "value", None))]
