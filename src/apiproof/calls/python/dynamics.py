"""The ways in which a module's code can make names that no statement binds.

Where the names can be worked out, as in `globals()["x"] = 1`, they are listed. Where they cannot, the module or class
is marked as *open*: it may have any name, so none is ever called missing.
"""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field

from apiproof.calls import quirks
from apiproof.calls.python import idioms, reading
from apiproof.calls.python.syntax import (
    AnyFunction,
    ParsedModule,
    Place,
    arguments,
    dotted,
    dotted_ending,
    last_word,
    parameter_names,
    stored_names,
    string_value,
    variable_name,
    variables_in,
)

# Only the lines that hold one of these are examined. A new rule in `_Scanner` needs its word here.
_TRIGGER_WORDS = (
    *(r"globals\(", r"locals\(", r"vars\(", r"setattr\(", r"exec\(", "global ", ":="),
    *(r"modules\b", "__path__", "meta_path", "path_hooks"),
    *("__name__", "__package__", "__all__", "global_enum", "_ignore_"),
    *(rf"{suffix}\(" for suffix in quirks.SUFFIXES_OF_OWN_MODULE_GETTERS),
)
_TRIGGERS = [re.compile(word.encode()) for word in _TRIGGER_WORDS]  # many searches for a literal beat one for any
# Functions such as `getLogger` and `version`, which take a module's name and do nothing to the module.
_HARMLESS_WITH_A_NAME = re.compile(r"log|warn|print|version|format|files|join|^_?get", re.IGNORECASE)
_LOOKS_LIKE_A_CLASS = re.compile("cls|class|^type", re.IGNORECASE)
# `setattr(sys.modules[…], …)`, a write to the globals or locals of a stack frame, or a variable that holds them.
_WRITES_TO_ANOTHER_MODULE = (
    re.compile(rb"setattr\(\s*sys\.modules\["),
    re.compile(rb"f_(?:globals|locals)(?:\[.*\] *= |\.update)"),
)
_FRAME_GLOBALS = re.compile(rb"\b(\w{1,80}) = [^\n=]{1,80}\.f_(?:globals|locals)\s*\n")


@dataclass
class Dynamics:
    """What a module's code does to the module and to its classes. It is filled in as the code is read."""

    bound_names: set[str] = field(default_factory=set)
    names_for_all: set[str] = field(default_factory=set)  # the strings in the statements that build `__all__`
    is_open: bool = False
    makes_modules: bool = False  # it may have submodules that are not files
    exports_enum_members: bool = False
    fills_callers: bool = False  # its functions may write into the modules that call them
    open_classes: set[str] = field(default_factory=set)
    opens_every_class: bool = False
    patched_members: dict[str, list[str]] = field(default_factory=dict)  # by class, from `Class.member = …`

    def is_class_open(self, name: str) -> bool:
        return self.opens_every_class or name in self.open_classes


def dynamics_of(module: ParsedModule) -> Dynamics:
    dynamics = Dynamics(fills_callers=_may_fill_callers(module.source))
    scanner = _Scanner(module, dynamics)
    for place in module.places_on(module.lines_matching(_TRIGGERS)):
        scanner.visit(place)
    for statement in idioms.top_level_statements(module.tree):
        dynamics.open_classes.update(idioms.variables_handed_over(statement))
        for owner, member in idioms.attributes_assigned(statement):
            dynamics.patched_members.setdefault(owner, []).append(member)
    return dynamics


def _may_fill_callers(source: bytes) -> bool:
    if any(pattern.search(source) for pattern in _WRITES_TO_ANOTHER_MODULE):
        return True
    variables = _FRAME_GLOBALS.findall(source) if b".f_" in source else []
    return any(re.search(rb"\b%s(?:\[.*\] *= |\.update\()" % variable, source) for variable in variables)


class _Scanner:
    def __init__(self, module: ParsedModule, dynamics: Dynamics) -> None:
        self._module = module
        self._dynamics = dynamics

    def visit(self, place: Place) -> None:
        node = place.node
        if isinstance(node, ast.Global):
            self._dynamics.bound_names.update(node.names)
        elif isinstance(node, ast.NamedExpr) and not place.is_in_a_function_body:
            self._dynamics.bound_names.add(node.target.id)
        elif isinstance(node, ast.Call):
            self._visit_call(node, place)
        elif isinstance(node, ast.Name | ast.Attribute):
            self._visit_name(last_word(node), place)

    def _visit_name(self, name: str, place: Place) -> None:
        if _is_sys_modules(place.node):
            self._visit_sys_modules(place)
        elif name in ("meta_path", "path_hooks") or (name == "__path__" and not reading.is_only_read(place)):
            self._dynamics.makes_modules = True
        elif name == "global_enum":  # this decorator copies an enum's members into the module
            self._dynamics.is_open = True
        elif name == "_ignore_" and isinstance(place.scope, ast.ClassDef):  # an enum that computes its members
            self._dynamics.open_classes.add(place.scope.name)
        elif name == "__all__":
            self._dynamics.names_for_all.update(_strings_in_statement(place))

    def _visit_call(self, call: ast.Call, place: Place) -> None:
        function = last_word(call.func)
        is_at_top_level = place.scope is None
        if function in ("globals", "locals", "vars") and not call.args:
            self._visit_namespace_call(function, place)
        elif function == "exec" and is_at_top_level:
            self._dynamics.is_open = True
            self._dynamics.opens_every_class = True
        elif function.endswith(quirks.SUFFIXES_OF_OWN_MODULE_GETTERS) and is_at_top_level:
            self._dynamics.is_open = True
        elif function == "setattr":
            self._visit_setattr(call, place)
        elif function in ("import_module", "__import__"):
            if self._starts_with_own_name(call):  # it gets hold of itself
                self._dynamics.is_open = True
        elif is_at_top_level and self._hands_own_name_to_a_helper(call, place):
            self._dynamics.is_open = True
            self._dynamics.makes_modules = True

    # The module's own name, as in `install_lazy_loader(__name__)`.

    def _is_own_name(self, node: ast.AST) -> bool:
        if dotted(node) in (("__name__",), ("__package__",), ("__spec__", "name")):
            return True
        return string_value(node) == self._module.name

    def _starts_with_own_name(self, call: ast.Call) -> bool:
        return bool(call.args) and self._is_own_name(call.args[0])

    def _hands_own_name_to_a_helper(self, call: ast.Call, place: Place) -> bool:
        """Only a call that is made for its effect counts: a statement of its own, or a decorator."""
        if not isinstance(place.parent.node, ast.Expr | AnyFunction | ast.ClassDef):
            return False
        function = last_word(call.func)
        if _HARMLESS_WITH_A_NAME.search(function) or function.lower() in quirks.FUNCTIONS_THAT_ONLY_RELABEL:
            return False
        return any(self._is_own_name(argument) for argument in arguments(call))

    # `globals()`, `locals()` and `vars()`.

    def _visit_namespace_call(self, function: str, place: Place) -> None:
        scope = place.scope
        if function == "globals" or scope is None:
            for use in self._uses_of_value(place):
                self._visit_use_of_globals(use)
        elif isinstance(scope, ast.ClassDef):
            self._dynamics.open_classes.add(scope.name)

    def _uses_of_value(self, place: Place) -> list[Place]:
        """The place itself, or after `variable = value`, every other mention of the variable."""
        assignment = place.parent.node
        if not isinstance(assignment, ast.Assign) or len(assignment.targets) != 1:
            return [place]
        variable = assignment.targets[0]
        if not isinstance(variable, ast.Name):
            return [place]
        mentions = {node for node in variables_in(self._module.tree) if node.id == variable.id} - {variable}
        lines = sorted(mention.lineno for mention in mentions)
        return [use for use in self._module.places_on(lines) if use.node in mentions]

    def _visit_use_of_globals(self, place: Place) -> None:
        user = place.parent.node
        if isinstance(user, ast.Subscript) and isinstance(user.ctx, ast.Store):
            self._visit_write_to_globals(user.slice, place)
        elif not reading.is_only_read(place) and not reading.is_passed_to_a_reader(self._module, place):
            self._dynamics.is_open = True

    def _visit_write_to_globals(self, key: ast.expr, place: Place) -> None:
        names = self._possible_values(key, place)
        if names is not None:
            self._dynamics.bound_names.update(names)
        elif not _keeps_what_getattr_serves(key, place):
            self._dynamics.is_open = True

    def _possible_values(self, key: ast.expr, place: Place) -> list[str] | None:
        """Known for a string, and for the variable of a loop over strings. None for anything else."""
        if string := string_value(key):
            return [string]
        variable = dotted(key)
        loop = _outermost_loop_over(variable, place) if variable else None
        if loop is None:
            return None
        for node in ast.walk(loop):
            if isinstance(node, ast.Assign) and dotted(node.targets[0]) == variable:
                return None
        return self._module.strings_in(loop.iter)

    # `setattr(target, name, value)`.

    def _visit_setattr(self, call: ast.Call, place: Place) -> None:
        if len(call.args) < 2 or string_value(call.args[1]) in ("__module__", "__doc__"):
            return
        target = call.args[0]
        target_name = variable_name(target)
        self._dynamics.open_classes.add(target_name)
        if _LOOKS_LIKE_A_CLASS.search(ast.unparse(target)):  # `cls`, `type(self)` or `self.__class__`
            for ancestor in place.ancestors():
                if isinstance(ancestor.node, ast.ClassDef):
                    self._dynamics.open_classes.add(ancestor.node.name)
        module_words = self._module.name.split(".")
        if place.scope is not None:
            if target_name == module_words[-1]:  # a function that has imported its own module
                self._dynamics.is_open = True
        elif target_name not in self._module.defined_names():  # a variable, which may hold any class or this module
            self._dynamics.opens_every_class = True
            if dotted_ending(target) in module_words:
                self._dynamics.is_open = True

    # `sys.modules`.

    def _visit_sys_modules(self, place: Place) -> None:
        use = place.parent
        if isinstance(use.node, ast.Subscript):
            if isinstance(use.node.ctx, ast.Store) and not self._is_another_package(use.node.slice):
                self._dynamics.makes_modules = True
            if self._is_own_name(use.node.slice):
                self._visit_own_module_object(use)
        elif isinstance(use.node, ast.Attribute) and isinstance(use.parent.node, ast.Call):
            if use.node.attr in ("setdefault", "update", "__setitem__"):
                self._dynamics.makes_modules = True
            if self._starts_with_own_name(use.parent.node):  # `sys.modules.get(__name__)`
                self._dynamics.is_open = True

    def _is_another_package(self, key: ast.expr) -> bool:
        name = string_value(key)
        return name is not None and name.partition(".")[0] != self._module.name.partition(".")[0]

    def _visit_own_module_object(self, place: Place) -> None:
        if reading.is_module_only_read(place):
            return
        self._dynamics.exports_enum_members = idioms.only_exports_enum_members(self._module, place.parent.node)
        if not self._dynamics.exports_enum_members:
            self._dynamics.is_open = True


def _is_sys_modules(node: ast.AST) -> bool:
    """Also after `from sys import modules` or `import sys as _sys`."""
    words = dotted(node)
    if not words or words[-1] != "modules":
        return False
    return len(words) == 1 or "sys" in words[0]


def _keeps_what_getattr_serves(key: ast.expr, place: Place) -> bool:
    """Whether the key is the name that `__getattr__` was asked for, or another from the table that it looks in."""
    scope = place.scope
    if not isinstance(scope, AnyFunction) or scope.name != "__getattr__":
        return False
    if variable_name(key) in parameter_names(scope):
        return True
    for ancestor in place.ancestors():
        loop = ancestor.node
        if isinstance(loop, ast.For) and variable_name(key) in stored_names(loop.target):
            tables = {variable.id for variable in variables_in(loop.iter)}
            mentions = [variable for variable in variables_in(scope) if variable.id in tables]
            return len(tables) == 1 and len(mentions) > 1 and tables.isdisjoint(stored_names(scope))
    return False


def _outermost_loop_over(variable: tuple[str, ...], place: Place) -> ast.For | None:
    loop = None
    for ancestor in place.ancestors():
        if isinstance(ancestor.node, ast.For) and dotted(ancestor.node.target) == variable:
            loop = ancestor.node
    return loop


def _strings_in_statement(place: Place) -> list[str]:
    """The strings in the assignment or expression statement around the place. A compound statement gives none."""
    while not isinstance(place.node, ast.stmt):
        place = place.parent
    strings = []
    if isinstance(place.node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr):
        for node in ast.walk(place.node):
            if string := string_value(node):
                strings.append(string)
    return strings
