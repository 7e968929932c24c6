"""Walks Python code, and notes what it binds and what it uses. See `references` for the whole picture.

Each `visit_` method takes the scope that the node is in, and `guarded`: whether the code around the node allows
for a missing name.
"""

from __future__ import annotations

import _ast as ast

from apiproof.source.python import guards
from apiproof.source.python.scopes import Alias, Scope, Target
from apiproof.source.python.syntax import children, is_module_name, is_string, last_name, split_attributes
from apiproof.source.reference import Reference, is_ignored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_LONGEST_CHAIN = 12  # of attributes

# Functions that deal with an attribute or a module by its name.
_GETTERS = ("hasattr", "getattr")
_SETTERS = ("setattr", "object", "patch", "stub")  # "object" is mock's `patch.object`
_KEYWORD_SETTERS = ("multiple", "update")  # `patch.multiple(kit, a=1)` and `vars(kit).update(a=1)`
_IMPORTERS = ("import_module", "importorskip")
_REFLECTION = {*_GETTERS, *_SETTERS, *_KEYWORD_SETTERS, *_IMPORTERS}


class Use:
    """`np.linalg.norm(ord=1)` as it is written, before it is known what `np` stands for. It holds `ast` nodes."""

    __slots__ = ("attributes", "is_guarded", "keywords", "scope", "variable")

    def __init__(
        self, scope: Scope, variable: Any, attributes: list[Any], keywords: Sequence[Any], is_guarded: bool
    ) -> None:
        self.scope = scope
        self.variable = variable
        self.attributes = attributes
        self.keywords = keywords
        self.is_guarded = is_guarded


class Notes:
    """What a walk has learned about a file."""

    def __init__(self, text: str) -> None:
        self.imports: list[Reference] = []
        self.uses: list[Use] = []
        self.flags: set[str] = set()  # names that hold the answer to what is installed
        self.excused_lines = _lines_with_ignore_comment(text)
        self.excused_names: set[str] = set()  # attributes and submodules that the file asks about, or sets itself
        self.set_on_self: set[str] = set()  # which gives no module or class of a package anything
        self.patched_variables: set[str] = set()  # given attributes of unknown names: `setattr(kit, name, 1)`
        self.guarded_words: set[tuple[int, str]] = set()  # each name or keyword in guarded code, with its line
        self.read_with_guard: set[str] = set()  # variables
        self.read_without_guard: set[str] = set()


class Walker:
    """Visits expressions, imports and assignments. A subclass decides how to go through a block of statements."""

    def __init__(self, text: str) -> None:
        self.notes = Notes(text)
        self.module_scope = Scope(None)
        self.skips_annotations = "import annotations" in text  # from __future__, so they are never evaluated

    def walk(self, tree: Any) -> Notes:
        self.visit_block(tree.body, self.module_scope, guarded=False)
        return self.notes

    def visit_block(self, statements: list[Any], scope: Scope, guarded: bool) -> None:
        raise NotImplementedError

    def visit_import(self, statement: Any, scope: Scope, guarded: bool) -> None:
        for alias in statement.names:
            top_level, *submodules = alias.name.split(".")
            if alias.asname:
                scope.bind(alias.asname, Target(alias.name))
            else:
                scope.bind(top_level, Target(top_level))
            self.notes.imports.append(Reference(alias.lineno, alias.name, is_guarded=guarded))
            if guarded:
                self.notes.excused_names.update(submodules)

    def visit_from_import(self, statement: Any, scope: Scope, guarded: bool) -> None:
        is_relative = statement.level > 0
        module = statement.module
        if statement.names[0].name == "*":
            scope.shadow_all_but_modules()
            if not is_relative:
                self.notes.imports.append(Reference(statement.lineno, module, is_guarded=guarded))
            return
        for alias in statement.names:
            if is_relative or guarded:
                scope.shadow(alias.asname or alias.name)
            else:
                scope.bind(alias.asname or alias.name, Target(module, (alias.name,)))
            if not is_relative:
                self.notes.imports.append(Reference(alias.lineno, module, (alias.name,), is_guarded=guarded))

    def visit_assignment(self, statement: Any, scope: Scope, guarded: bool) -> None:
        """Only `name = value` makes an alias. Any other target shadows the names in it."""
        targets, value = statement.targets, statement.value
        if len(targets) == 1 and type(targets[0]) is ast.Name and not guarded:
            scope.bind(targets[0].id, _alias_of(value))
        else:
            for target in targets:
                self.visit_expression(target, scope, guarded)
        self.visit_expression(value, scope, guarded)

    def visit_match(self, statement: Any, scope: Scope, guarded: bool) -> None:
        self.visit_expression(statement.subject, scope, guarded)
        for case in statement.cases:
            self.visit_expression(case.pattern, scope, guarded)
            self.visit_block(case.body, scope, guarded or guards.is_probe(statement.subject, self.notes.flags))

    def visit_parameters(self, parameters: Any, outer: Scope, inner: Scope, guarded: bool) -> None:
        """Parameters are bound inside the function, but their annotations and defaults are evaluated outside it."""
        for node in children(parameters):
            if type(node) is not ast.arg:
                self.visit_expression(node, outer, guarded)
            elif node.annotation:
                inner.bind(node.arg, Alias(node.annotation, is_instance=True))
                self.visit_annotation(node.annotation, outer, guarded, is_skipped=self.skips_annotations)
            else:
                inner.shadow(node.arg)

    def visit_annotation(self, node: Any, scope: Scope, guarded: bool, *, is_skipped: bool) -> None:
        """One that is never evaluated is guarded, but a class that it names is no fallback for that."""
        read_with_guard = self.notes.read_with_guard
        if is_skipped and not guarded:
            self.notes.read_with_guard = set()
        self.visit_expression(node, scope, guarded or is_skipped)
        self.notes.read_with_guard = read_with_guard

    def visit_expression(self, node: Any, scope: Scope, guarded: bool) -> None:
        kind = type(node)
        if kind is ast.Constant:
            return
        if kind is ast.Name:
            self._visit_variable(node, scope, guarded)
        elif kind is ast.Attribute:
            if type(node.ctx) is not ast.Load:
                is_on_self = type(node.value) is ast.Name and node.value.id == "self"
                (self.notes.set_on_self if is_on_self else self.notes.excused_names).add(node.attr)
            self._visit_chain(node, (), scope, guarded)
        elif kind is ast.Call:
            self._visit_call(node, scope, guarded)
        elif kind is ast.Lambda:
            inner = Scope(scope)
            self.visit_parameters(node.args, scope, inner, guarded)
            self.visit_expression(node.body, inner, guarded)
        else:
            if kind in _COMPREHENSIONS:
                scope = _comprehension_scope(scope)
            self._note_side_effect(node, scope)
            guarded = guarded or self._depends_on_probe(node)
            for child in children(node):
                self.visit_expression(child, scope, guarded)

    def _visit_variable(self, node: Any, scope: Scope, guarded: bool) -> None:
        if type(node.ctx) is not ast.Load:
            scope.shadow(node.id)
        elif guarded:
            self.notes.read_with_guard.add(node.id)
        else:
            self.notes.read_without_guard.add(node.id)

    def _visit_chain(self, node: Any, keywords: Sequence[Any], scope: Scope, guarded: bool) -> None:
        """Visit `a.b.c`, which is being called with these keywords if there are any."""
        base, attributes = split_attributes(node)
        self.visit_expression(base, scope, guarded)
        if guarded:
            self._note_guarded_words(base, attributes, keywords)
        if _is_followed(base, attributes):
            self.notes.uses.append(Use(scope, base, attributes, keywords, guarded))

    def _note_guarded_words(self, base: Any, attributes: list[Any], keywords: Sequence[Any]) -> None:
        words = self.notes.guarded_words
        words.add((base.lineno, last_name(base)))
        for attribute in attributes:
            words.update([(attribute.lineno, attribute.attr), (attribute.end_lineno, attribute.attr)])
        words.update((keyword.lineno, keyword.arg) for keyword in keywords)

    def _visit_call(self, call: Any, scope: Scope, guarded: bool) -> None:
        function = last_name(call.func)
        if function in _REFLECTION:
            self._note_reflection(function, call, scope, guarded)
        self._visit_chain(call.func, call.keywords, scope, guarded)
        if "aises" in function:  # `raises` or `assertRaises`, whose arguments are meant to fail
            guarded = True
        for argument in call.args:
            self.visit_expression(argument, scope, guarded)
        for keyword in call.keywords:
            self.visit_expression(keyword.value, scope, guarded)

    def _note_reflection(self, function: str, call: Any, scope: Scope, guarded: bool) -> None:
        if function in _KEYWORD_SETTERS:
            self.notes.excused_names.update(keyword.arg for keyword in call.keywords if keyword.arg)
            return
        literals = [argument.value for argument in call.args[:2] if is_string(argument)]
        if not literals:
            if function == "setattr" and call.args:
                base, _ = split_attributes(call.args[0])
                self.notes.patched_variables.add(last_name(base))
            return
        name = literals[0]
        if function in _IMPORTERS:
            if is_module_name(name) and not name.startswith("."):
                is_guarded = guarded or function == "importorskip"
                self.notes.imports.append(Reference(call.lineno, name, is_guarded=is_guarded))
            return
        self.notes.excused_names.update(literal.rpartition(".")[2] for literal in literals)
        if function in _GETTERS and name.isidentifier():
            self._note_getattr(call, name, scope)

    def _note_getattr(self, call: Any, name: str, scope: Scope) -> None:
        """`hasattr(kit, "new")` counts as a guarded use of `kit.new`."""
        base, attributes = split_attributes(call.args[0])
        if _is_followed(base, attributes):
            attribute = ast.Attribute(call.args[0], name, ast.Load(), end_lineno=call.lineno)
            self.notes.uses.append(Use(scope, base, [*attributes, attribute], (), is_guarded=True))

    def _note_side_effect(self, node: Any, scope: Scope) -> None:
        """The few expressions that bind or set a name."""
        kind = type(node)
        if kind is ast.NamedExpr:
            (scope.outer or scope).shadow(node.target.id)  # in a comprehension, it binds outside
            self.notes.flags.update(guards.flags_set_by(node, self.notes.flags))
        elif kind is ast.Subscript:
            if type(node.ctx) is ast.Store and type(node.slice) is ast.Constant:  # perhaps sys.modules, or a __dict__
                self.notes.excused_names.add(str(node.slice.value).rpartition(".")[2])
        elif name := getattr(node, "name", None) or getattr(node, "rest", None):  # in a `case`, or a type parameter
            scope.shadow(name)

    def _depends_on_probe(self, node: Any) -> bool:
        """Whether a probe decides which parts of the expression are evaluated."""
        kind = type(node)
        if kind is ast.IfExp:
            tests = [node.test]
        elif kind is ast.BoolOp:
            tests = node.values[:-1]
        elif kind in _COMPREHENSIONS:
            tests = []
            for generator in node.generators:
                tests += generator.ifs
        else:
            return False
        return any(guards.is_probe(test, self.notes.flags) for test in tests)


def _lines_with_ignore_comment(text: str) -> set[int]:
    if "apiproof" not in text.lower():
        return set()
    return {number for number, line in enumerate(text.split("\n"), 1) if is_ignored(line)}


def _alias_of(value: Any) -> Alias | None:
    if type(value) is ast.Call:
        return Alias(value.func, is_instance=True)
    if type(value) in (ast.Name, ast.Attribute):
        return Alias(value, is_instance=False)
    return None


def _comprehension_scope(outer: Scope) -> Scope:
    """In a class, only some parts of a comprehension see the class's names, so nothing is resolved there."""
    if outer.is_class:
        return Scope(None)
    return Scope(outer)


def _is_followed(base: Any, attributes: list[Any]) -> bool:
    return type(base) is ast.Name and len(attributes) < _LONGEST_CHAIN
