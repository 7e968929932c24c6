"""A class's method resolution order, and whether the code that runs as a class is made leaves a method alone."""

from __future__ import annotations

import ast
import re

from apiproof.calls import quirks
from apiproof.calls.python import definitions
from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.model import (
    DecoratorEffect,
    DefinedClass,
    DefinedFunction,
    Function,
    Imported,
    Module,
    ModuleFile,
    StandardName,
)
from apiproof.calls.python.parsing import Unreadable
from apiproof.calls.python.syntax import (
    AnyFunction,
    arguments,
    dotted,
    last_word,
    nodes_in_scope,
    parameter_names,
    stored_names,
    string_value,
    variable_name,
)
from apiproof.calls.python.trees import function_node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.model import Dotted, Target

Ancestor = DefinedClass | StandardName

_MOST_GENERATIONS = 25
_MOST_HELPERS_DEEP = 4
_LISTING_WORDS = {"vars", "dir", "getmembers", "getmembers_static", "__dict__", "update"}
_METACLASS_HOOKS = ("__prepare__", "__new__", "__init__")
_METACLASS_INTERCEPTORS = ("__getattribute__", "mro")


def resolution_order(lookup: Lookup, cls: DefinedClass, generation: int = 0) -> list[Ancestor]:
    """Without `object` and the like. Raises `Unreadable` if a base is not known for sure."""
    if generation > _MOST_GENERATIONS:
        raise Unreadable
    lookup.modules.require_time()
    bases = [_only_target(lookup, cls.file, base) for base in cls.definition.bases]
    bases = [base for base in bases if not definitions.is_empty_base(base)]
    orders: list[list[Ancestor]] = []
    for base in bases:
        orders.append(resolution_order(lookup, base, generation + 1) if isinstance(base, DefinedClass) else [base])
    return [cls, *_merged([*orders, bases])]


def _only_target(lookup: Lookup, file: ModuleFile, name: Dotted) -> Ancestor:
    targets = {target for target in lookup.resolve_name(file, name) if not isinstance(target, Module)}
    if len(targets) == 1 and isinstance(target := targets.pop(), Ancestor):
        return target
    raise Unreadable


def _merged(orders: list[list[Ancestor]]) -> list[Ancestor]:
    """The C3 merge: next comes the first class that nothing left has to precede."""
    merged = []
    while orders := [order for order in orders if order]:
        for candidate, *_ in orders:
            if not any(candidate in order[1:] for order in orders):
                break
        else:
            raise Unreadable
        merged.append(candidate)
        orders = [order[1:] if order[0] == candidate else order for order in orders]
    return merged


def own_methods(cls: DefinedClass, name: str) -> list[DefinedFunction]:
    methods = []
    for binding in cls.definition.names[name]:
        if not isinstance(binding, Function):
            raise Unreadable
        methods.append(DefinedFunction(cls.file, binding))
    return methods


def definer_of(order: list[Ancestor], name: str) -> DefinedClass | None:
    """The first of these classes that has the name in its body. None if none can have it."""
    for ancestor in order:
        if isinstance(ancestor, StandardName):
            if not definitions.surely_lacks(ancestor.dotted, name):
                raise Unreadable
        elif name in ancestor.definition.names:
            return ancestor
        elif ancestor.definition.is_open or ancestor.file.is_stub:
            raise Unreadable
    return None


def writes_constructor(lookup: Lookup, file: ModuleFile, decorator: Dotted) -> bool:
    """Whether the class decorator makes an `__init__` from the fields, and leaves the other methods alone."""
    if not decorator:
        return False
    for binding in lookup.modules.outline(file).names[decorator[0]]:
        if isinstance(binding, Imported) and binding.module in quirks.PACKAGES_OF_FIELD_DECORATORS:
            return True
    return lookup.resolve_name(file, decorator) == [StandardName(definitions.DATACLASS)]


def keywords_of_harmless_helper(file: ModuleFile, name: Dotted) -> tuple[str, ...] | None:
    """None unless the quirks list it."""
    helpers = quirks.HARMLESS_HELPERS.get(file.module.name.partition(".")[0], {})
    return helpers.get(name[-1]) if name else None


def require_left_alone(lookup: Lookup, order: list[Ancestor], name: str) -> None:
    """Raises `Unreadable` if a decorator, a metaclass or an `__init_subclass__` of these may replace the method."""
    hooks = _Hooks(lookup, order, name)
    for ancestor in order:
        if isinstance(ancestor, StandardName):
            if ancestor.dotted.startswith(("enum.", "ctypes.")) and name == "__init__":  # a metaclass takes the call
                raise Unreadable
            continue
        hooks.check_decorators(ancestor)
        hooks.check_metaclass(ancestor)
        if ancestor is not order[0]:
            for hook in own_methods(ancestor, "__init_subclass__"):
                hooks.check_function(hook, {0})


class _Hooks:
    """Follows the new class, and its namespace, through the functions that are handed them."""

    def __init__(self, lookup: Lookup, order: list[Ancestor], name: str) -> None:
        self._lookup = lookup
        self._name = name
        self._classes = [ancestor for ancestor in order if isinstance(ancestor, DefinedClass)]
        self._seen: set[tuple[DefinedFunction, frozenset[int | str]]] = set()

    def check_decorators(self, cls: DefinedClass) -> None:
        for name in cls.definition.decorators:
            is_harmless = keywords_of_harmless_helper(cls.file, name) is not None
            if is_harmless or writes_constructor(self._lookup, cls.file, name):
                continue
            for decorator in self._lookup.resolve_name(cls.file, name):
                self._check_decorator(decorator)

    def _check_decorator(self, decorator: Target) -> None:
        effect = definitions.effect_of(decorator)
        if effect is DecoratorEffect.SAME_OBJECT:
            return
        if not isinstance(decorator, DefinedFunction) or decorator.file.is_stub:
            raise Unreadable
        node = function_node(self._lookup.modules, decorator)
        if effect is DecoratorEffect.UNKNOWN and not _returns_its_argument(node):
            raise Unreadable
        inner_functions = [inner for inner in node.body if isinstance(inner, AnyFunction)]
        carriers: set[str] = set()
        for function in [node, *inner_functions]:
            carriers.update(parameter_names(function)[:1])
        self._check_code(decorator.file, node, carriers, depth=0)

    def check_metaclass(self, cls: DefinedClass) -> None:
        for name in cls.definition.metaclasses:
            metaclass = _only_target(self._lookup, cls.file, name)
            order = resolution_order(self._lookup, metaclass) if isinstance(metaclass, DefinedClass) else [metaclass]
            self._classes += [ancestor for ancestor in order if isinstance(ancestor, DefinedClass)]
            for ancestor in order:
                self._check_one_metaclass(ancestor)

    def _check_one_metaclass(self, metaclass: Ancestor) -> None:
        if isinstance(metaclass, StandardName):
            if metaclass.dotted not in definitions.PLAIN_METACLASSES:
                raise Unreadable
            return
        if keywords_of_harmless_helper(metaclass.file, (metaclass.definition.name,)) is not None:
            return
        names = metaclass.definition.names
        takes_the_call = self._name == "__init__" and "__call__" in names
        if takes_the_call or metaclass.file.is_stub or any(name in names for name in _METACLASS_INTERCEPTORS):
            raise Unreadable
        if self._name in names and self._name != "__init__":
            raise Unreadable
        for name in _METACLASS_HOOKS:
            for hook in own_methods(metaclass, name):
                self.check_function(hook, {0, 3})  # of (cls, name, bases, namespace)

    def check_function(self, function: DefinedFunction, given: set[int | str], depth: int = 0) -> None:
        """`given` has the positions and keywords at which it gets the class or its namespace."""
        if (function, frozenset(given)) in self._seen:
            return
        self._seen.add((function, frozenset(given)))
        if depth > _MOST_HELPERS_DEEP or function.file.is_stub:
            raise Unreadable
        node = function_node(self._lookup.modules, function)
        carriers = {name for index, name in enumerate(parameter_names(node)) if index in given or name in given}
        if node.args.vararg:
            carriers.add(node.args.vararg.arg)
        self._check_code(function.file, node, carriers, depth)

    def _check_code(self, file: ModuleFile, function: AnyFunction, carriers: set[str], depth: int) -> None:
        nodes = list(ast.walk(function))
        if any(self._may_set_the_name(node) for node in nodes):
            raise Unreadable
        for node in nodes:
            if isinstance(node, ast.Assign) and _gives_the_class(node.value, carriers):
                carriers.update(variable_name(target) for target in node.targets if isinstance(target, ast.Name))
        new_objects = _variables_with_new_objects(function)
        others = [node for node in nodes if not _is_setattr_on(new_objects, node)]
        writes_any_name = any(_writes_a_computed_name(node, carriers) for node in others)
        if writes_any_name and self._may_compute_the_name(file, function, carriers):
            raise Unreadable
        if function.name == "__new__" and not _returns_the_class(function, carriers):
            raise Unreadable
        inner_functions = {node.name for node in nodes if isinstance(node, AnyFunction) and node is not function}
        for node in nodes:
            if isinstance(node, ast.Call) and variable_name(node.func) not in inner_functions:
                self._check_call(file, node, carriers, depth)

    def _may_compute_the_name(self, file: ModuleFile, function: AnyFunction, carriers: set[str]) -> bool:
        if _spells_out_what_it_writes(function, carriers, self._name):
            return False
        if self._name != "__init__":
            return True
        # No one computes this name: it comes from a table, or from going through a class's members.
        is_in_a_table = re.search(rb"""['"]__init__['"]""", self._lookup.modules.read(file.path))
        return bool(is_in_a_table) or _goes_through_members(function, carriers)

    def _may_set_the_name(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Attribute):
            return node.attr in (self._name, "__new__", "__bases__") and not isinstance(node.ctx, ast.Load)
        if isinstance(node, ast.keyword):
            return node.arg == self._name
        return string_value(node) == self._name or variable_name(node) == "exec"

    def _check_call(self, file: ModuleFile, call: ast.Call, carriers: set[str], depth: int) -> None:
        given: set[int | str] = {index for index, value in enumerate(call.args) if variable_name(value) in carriers}
        given.update(keyword.arg or "" for keyword in call.keywords if variable_name(keyword.value) in carriers)
        words = dotted(call.func)
        if keywords_of_harmless_helper(file, words) is not None:
            return
        if words and len(words) == 2 and words[0] in carriers:
            self._check_own_method(words[1], given, depth)
        elif given and last_word(call.func) not in (*_METACLASS_HOOKS, "__init_subclass__", "append", "add"):
            for helper in self._lookup.resolve_name(file, words):
                self._check_helper(helper, given, depth)

    def _check_own_method(self, name: str, given: set[int | str], depth: int) -> None:
        shifted = {place + 1 for place in given if isinstance(place, int)}
        for cls in self._classes:
            for method in own_methods(cls, name):
                self.check_function(method, {0, *given, *shifted}, depth + 1)

    def _check_helper(self, helper: Target, given: set[int | str], depth: int) -> None:
        if isinstance(helper, DefinedFunction):
            self.check_function(helper, given, depth + 1)
        elif not isinstance(helper, StandardName) or helper.dotted == definitions.DATACLASS:
            raise Unreadable


def _returns_its_argument(decorator: AnyFunction) -> bool:
    """Also through an inner function, as a decorator does that may be used with or without brackets."""
    inner_functions = {node.name: node for node in nodes_in_scope(decorator) if isinstance(node, AnyFunction)}
    argument = "".join(parameter_names(decorator)[:1])
    values = [node.value for node in nodes_in_scope(decorator) if isinstance(node, ast.Return)]
    for value in values:
        if isinstance(value, ast.Call):
            value = value.args[0] if last_word(value.func) == "partial" and value.args else value.func
            if variable_name(value) not in inner_functions:
                return False
        if inner := inner_functions.get(variable_name(value)):
            if inner.decorator_list or not _returns_its_argument(inner):
                return False
        elif not argument or variable_name(value) != argument or argument in stored_names(decorator):
            return False
    return bool(values)


def _goes_through_members(function: AnyFunction, carriers: set[str]) -> bool:
    for node in ast.walk(function):
        if isinstance(node, ast.Call) and last_word(node.func) in _LISTING_WORDS:
            return True
        if isinstance(node, ast.For | ast.comprehension):
            words = {last_word(part) for part in ast.walk(node.iter)}
            if not words.isdisjoint(carriers | _LISTING_WORDS):
                return True
    return False


def _gives_the_class(value: ast.expr | None, carriers: set[str]) -> bool:
    if isinstance(value, ast.Call):
        if last_word(value.func) in ("cast", "dict"):
            return any(_gives_the_class(argument, carriers) for argument in value.args)
        return last_word(value.func) in ("__new__", "super_new")
    return variable_name(value) in carriers


def _returns_the_class(function: AnyFunction, carriers: set[str]) -> bool:
    returns = [node for node in nodes_in_scope(function) if isinstance(node, ast.Return)]
    return all(_gives_the_class(node.value, carriers) for node in returns)


def _variables_with_new_objects(function: AnyFunction) -> set[str]:
    """Those that only ever hold what a constructor gave, and so are not the class that is being made."""
    names = set()
    for name in stored_names(function) - set(parameter_names(function)):
        values = _values_of(function, ast.Name(name))
        if all(isinstance(value, ast.Call) and last_word(value.func)[:1].isupper() for value in values):
            names.add(name)
    return names


def _is_setattr_on(variables: set[str], node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or variable_name(node.func) != "setattr" or not node.args:
        return False
    return variable_name(node.args[0]) in variables


def _writes_a_computed_name(node: ast.AST, carriers: set[str]) -> bool:
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
        return string_value(node.slice) is None and variable_name(node.value) in carriers
    if not isinstance(node, ast.Call):
        return False
    if last_word(node.func) in ("setattr", "__setattr__"):
        return not any(string_value(argument) for argument in arguments(node)[:2])
    return (
        isinstance(node.func, ast.Attribute) and node.func.attr == "update" and last_word(node.func.value) in carriers
    )


def _spells_out_what_it_writes(function: AnyFunction, carriers: set[str], name: str) -> bool:
    """Whether each computed name is an f-string that cannot give this one, as `f"set_{method}_request"` cannot."""
    for node in ast.walk(function):
        if not _writes_a_computed_name(node, carriers):
            continue
        if not isinstance(node, ast.Call) or len(node.args) != 3:
            return False
        for key in _values_of(function, node.args[1]):
            pieces = [string_value(part) or "" for part in key.values] if isinstance(key, ast.JoinedStr) else []
            if all(piece in name for piece in pieces):
                return False
    return True


def _values_of(function: AnyFunction, expression: ast.expr) -> list[ast.expr]:
    """What is assigned to it if it is a variable, or else the expression itself."""
    values = []
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and variable_name(node.targets[0]) == variable_name(expression) != "":
            values.append(node.value)
    return values or [expression]
