"""Decorators that wrap a function and pass its keywords through. Which keywords may they take for themselves?"""

from __future__ import annotations

import ast
import re

from apiproof.calls.python import definitions
from apiproof.calls.python.forwarding import KeywordUses, always_refuses, keyword_uses
from apiproof.calls.python.hierarchy import keywords_of_harmless_helper, own_methods
from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.model import DecoratorEffect, DefinedClass, DefinedFunction, ModuleFile
from apiproof.calls.python.notices import as_advice
from apiproof.calls.python.parsing import Unreadable
from apiproof.calls.python.syntax import (
    AnyFunction,
    arguments,
    callee,
    dotted,
    last_word,
    nodes_in_scope,
    parameter_names,
    stored_names,
    string_value,
    variable_name,
)
from apiproof.calls.python.trees import function_node

_MOST_HELPERS_DEEP = 2


def keywords_of_decorator(lookup: Lookup, file: ModuleFile, decorator: ast.expr) -> set[str]:
    """Those that it may take for itself. Raises `Unreadable` if it may take any other keyword."""
    if (listed := keywords_of_harmless_helper(file, callee(decorator))) is not None:
        return {*listed, *_words_in(decorator)}
    words: set[str] = set()
    for target in lookup.resolve_name(file, callee(decorator)):
        if definitions.effect_of(target) is not DecoratorEffect.UNKNOWN:
            continue
        is_factory = isinstance(decorator, ast.Call)
        if isinstance(target, DefinedClass) and is_factory:
            functions, is_factory = own_methods(target, "__call__"), False
        else:
            functions = [target] if isinstance(target, DefinedFunction) else []
        if not functions:
            raise Unreadable
        for function in functions:
            words |= _Decorator(lookup, function, decorator).spelled_words(is_factory=is_factory)
    return words


def hints_in(decorator: ast.expr) -> list[tuple[str, str]]:
    """Advice on each old keyword that it lists, as in `Renamed(name="old", new_name="new")`."""
    hints = []
    for call in ast.walk(decorator):
        if not isinstance(call, ast.Call) or not (old_name := string_value([*arguments(call), None][0])):
            continue
        options = {keyword.arg: string_value(keyword.value) for keyword in call.keywords}
        if new_name := options.get("new_name"):
            hints.append((old_name, f"It is now {new_name}."))
        elif hint := options.get("hint"):
            hints.append((old_name, as_advice(hint)))
    return hints


class _Decorator:
    def __init__(self, lookup: Lookup, function: DefinedFunction, use: ast.expr) -> None:
        if not definitions.is_plain_function(lookup, function):
            raise Unreadable
        self._lookup = lookup
        self._file = function.file
        self._node = function_node(lookup.modules, function)
        self._use = use
        self._words: set[str] = set()

    def spelled_words(self, *, is_factory: bool) -> set[str]:
        if is_factory:
            self._check_factory(self._node)
        else:
            self._check_decorator(self._node)
        return self._words

    def _check_factory(self, factory: AnyFunction) -> None:
        for value in _returned_values(factory):
            # `return decorate(function)` serves the use without brackets.
            name = variable_name(value.func if isinstance(value, ast.Call) else value)
            for decorator in _inner_functions(factory, name):
                self._check_decorator(decorator)

    def _check_decorator(self, decorator: AnyFunction) -> None:
        parameters = [name for name in parameter_names(decorator) if name != "self"]
        if not parameters or parameters[0] in stored_names(decorator):
            raise Unreadable
        wrapped = parameters[0]
        values = _returned_values(decorator)
        applied = [".".join(callee(value) or ()) for value in values if _is_applied_to(value, wrapped)]
        for name in applied:
            for inner in _inner_functions(decorator, name):
                self._check_decorator(inner)
        for value in values:
            if not _is_applied_to(value, wrapped) and variable_name(value) not in (wrapped, *applied):
                for wrapper in _inner_functions(decorator, variable_name(value)):
                    self._check_wrapper(wrapper, wrapped)

    def _check_wrapper(self, wrapper: AnyFunction, wrapped: str) -> None:
        only_copies_labels = all((callee(node) or ("",))[-1] == "wraps" for node in wrapper.decorator_list)
        if wrapper.args.kwarg is None or not only_copies_labels:
            raise Unreadable
        self._words.update(parameter_names(wrapper))
        uses = keyword_uses(wrapper, wrapper.args.kwarg.arg)
        calls = [call for call in uses.forwards if variable_name(call.func) == wrapped]
        if not calls or not always_refuses(wrapper, wrapper.args.kwarg.arg, calls):
            raise Unreadable
        self._check_removals(self._file, wrapper, uses, depth=0)

    def _check_removals(self, file: ModuleFile, function: AnyFunction, uses: KeywordUses, depth: int) -> None:
        self._words.update(uses.literal_keys)
        if uses.removes_computed_keys:
            if not self._spells_what_is_removed(function, uses):
                raise Unreadable
            self._words |= _words_in(self._use) | _short_strings_in(self._node) | _short_strings_in(function)
        for call, place in uses.handovers:
            for helper in self._lookup.resolve_name(file, dotted(call.func)):
                if not isinstance(helper, DefinedFunction) or helper.file.is_stub or depth >= _MOST_HELPERS_DEEP:
                    raise Unreadable
                node = function_node(self._lookup.modules, helper)
                parameters = dict(enumerate(helper.definition.positional))
                variable = parameters.get(place) if isinstance(place, int) else place
                if variable not in parameter_names(node) or node.decorator_list:
                    raise Unreadable
                self._check_removals(helper.file, node, keyword_uses(node, variable), depth + 1)

    def _spells_what_is_removed(self, function: AnyFunction, uses: KeywordUses) -> bool:
        """As in `@renamed("old", "new")`: the keys can only come from the literals that the decorator was given."""
        if uses.lists_keys or not isinstance(self._use, ast.Call) or not _words_in(self._use):
            return False
        known = stored_names(self._node) | stored_names(function)
        for node in [*ast.walk(self._node), function]:
            if isinstance(node, AnyFunction):
                known.update(argument.arg for argument in ast.walk(node.args) if isinstance(argument, ast.arg))
        for node in ast.walk(function):
            if isinstance(node, ast.For) and not known.issuperset(_variables_in(node.iter)):
                return False  # a table of the module's
            if _is_removal(node) and not known.issuperset(_variables_in(node) or [""]):
                return False
        return all(_is_literal_or_class(argument) for argument in arguments(self._use))


def _variables_in(expression: ast.AST) -> list[str]:
    return [node.id for node in ast.walk(expression) if isinstance(node, ast.Name)]


def _is_removal(node: ast.AST) -> bool:
    return isinstance(node, ast.Delete) or (isinstance(node, ast.Call) and last_word(node.func) == "pop")


def _is_literal_or_class(argument: ast.expr) -> bool:
    return last_word(argument).endswith("Warning") or not _variables_in(argument)


def _is_applied_to(value: ast.expr, wrapped: str) -> bool:
    return isinstance(value, ast.Call) and [variable_name(argument) for argument in value.args] == [wrapped]


def _returned_values(function: AnyFunction) -> list[ast.expr]:
    values = []
    for node in nodes_in_scope(function):
        if isinstance(node, ast.Return) and node.value:
            values += _alternatives(node.value)
    if not values:
        raise Unreadable
    return values


def _alternatives(value: ast.expr) -> list[ast.expr]:
    """Seen through `a if test else b`, `cast(T, a)`, `update_wrapper(a, f)` and `wraps(f)(a)`."""
    if isinstance(value, ast.IfExp):
        return _alternatives(value.body) + _alternatives(value.orelse)
    if not isinstance(value, ast.Call) or not value.args:
        return [value]
    if last_word(value.func) == "cast":
        return _alternatives(value.args[-1])
    is_wraps = isinstance(value.func, ast.Call) and last_word(value.func.func) == "wraps"
    if is_wraps or last_word(value.func) == "update_wrapper":
        return _alternatives(value.args[0])
    return [value]


def _inner_functions(function: AnyFunction, name: str) -> list[AnyFunction]:
    functions = [node for node in nodes_in_scope(function) if isinstance(node, AnyFunction) and node.name == name]
    if not functions or name in stored_names(function):
        raise Unreadable
    return functions


def _words_in(use: ast.expr) -> set[str]:
    words = set()
    for node in ast.walk(use):
        if isinstance(node, ast.keyword) and node.arg:
            words.add(node.arg)
        words.update(re.findall(r"\w+", string_value(node) or ""))
    return words


def _short_strings_in(function: AnyFunction) -> set[str]:
    strings = {string_value(node) or "" for node in ast.walk(function)}
    return {string for string in strings if string.isidentifier()}
