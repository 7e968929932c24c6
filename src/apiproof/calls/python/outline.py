"""Outlines a module: the names that its source binds, on any path through it."""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

from apiproof.calls.python import notices
from apiproof.calls.python.dynamics import dynamics_of
from apiproof.calls.python.functions import outline_function
from apiproof.calls.python.model import Alias, Class, Function, Imported, Namespace, Outline, Value
from apiproof.calls.python.parsing import Unreadable, parse
from apiproof.calls.python.syntax import (
    AnyFunction,
    ParsedModule,
    absolute_module,
    callee,
    dotted,
    first_line_of,
    last_word,
    literal_strings,
    nodes_in_scope,
    variable_name,
)
from apiproof.source.python.imports import needs_type_checking

if TYPE_CHECKING:
    from apiproof.calls.python.model import Binding

    Bindings = dict[str, list[Binding]]

_UNREADABLE = Outline(
    names=Namespace.of({}),
    star_imports=[],
    exported=None,
    has_all=False,
    possible_names=set(),
    is_open=True,
    makes_modules=True,
    helpers=(),
    fills_callers=False,
    typed_imports=Namespace.of({}),
)


def outline(source: bytes, module: str, is_package: bool) -> Outline:
    try:
        return _Outliner(ParsedModule(module, source, parse(source)), is_package).outline()
    except (Unreadable, ValueError, RecursionError, MemoryError):
        return _UNREADABLE


class _Outliner:
    def __init__(self, module: ParsedModule, is_package: bool) -> None:
        self._module = module
        self._package = module.name if is_package else module.name.rpartition(".")[0]
        self._dynamics = dynamics_of(module)
        self._star_imports: list[str] = []
        self._class_depth = 0

    def outline(self) -> Outline:
        names: Bindings = {}
        type_checking_names: Bindings = {}
        self._bind_block(self._module.tree.body, names, type_checking_names, apply_deletes=True)
        for name in self._dynamics.bound_names:
            _bind(names, name, Value())

        possible_names = {*type_checking_names, *self._dynamics.names_for_all}
        if self._dynamics.exports_enum_members:
            possible_names.update(_class_variables(self._module.tree))

        is_lazy = "__getattr__" in names or self._dynamics.is_open
        return Outline(
            names=Namespace.of(names),
            star_imports=self._star_imports,
            exported=self._module.constant_strings("__all__"),
            has_all="__all__" in names,
            possible_names=possible_names,
            is_open=self._dynamics.is_open,
            makes_modules=self._dynamics.makes_modules,
            helpers=_helpers(self._module.tree),
            fills_callers=self._dynamics.fills_callers,
            typed_imports=Namespace.of(_only_imports(type_checking_names) if is_lazy else {}),
            deprecation=notices.deprecation_of_module(self._module.tree),
            refusal=notices.refusal_of_module(self._module.tree),
        )

    def _bind_block(
        self, block: list[ast.stmt], names: Bindings, type_checking_names: Bindings, *, apply_deletes: bool = False
    ) -> None:
        """Adds the bindings of every branch. A `del` counts only in a block that is sure to run."""
        for statement in block:
            if isinstance(statement, ast.If) and needs_type_checking(statement.test):
                self._bind_block(statement.body, type_checking_names, type_checking_names)
                self._bind_block(statement.orelse, names, type_checking_names)
            elif isinstance(statement, ast.Delete):
                if apply_deletes:
                    for target in statement.targets:
                        names.pop(variable_name(target), None)
            elif isinstance(statement, AnyFunction):
                _bind(names, statement.name, outline_function(statement, is_method=self._class_depth > 0))
            elif isinstance(statement, ast.ClassDef):
                _bind(names, statement.name, self._outline_class(statement))
            elif isinstance(statement, ast.Import):
                _bind_import(statement, names)
            elif isinstance(statement, ast.ImportFrom):
                self._bind_from_import(statement, names)
            else:
                _bind_variables(statement, names)
                self._bind_block(list(_nested_statements(statement)), names, type_checking_names)

    def _bind_from_import(self, statement: ast.ImportFrom, names: Bindings) -> None:
        module = absolute_module(statement, self._package)
        for alias in statement.names:
            if alias.name == "*":
                self._star_imports.append(module)
            _bind(names, alias.asname or alias.name, Imported(module, (alias.name,)))

    def _outline_class(self, cls: ast.ClassDef) -> Class:
        slots = _slots(cls)
        members = self._class_members(cls)
        for slot_names in slots:
            for name in slot_names or []:
                _bind(members, name, Value())
        has_unknown_slots = None in slots or len(slots) != len(members.get("__slots__", []))
        metaclasses = [keyword.value for keyword in cls.keywords if keyword.arg in ("metaclass", None)]
        return Class(
            names=Namespace.of(members),
            bases=tuple(dotted(_without_type_arguments(base)) for base in cls.bases),
            decorators=tuple(callee(decorator) for decorator in cls.decorator_list),
            metaclasses=tuple(dotted(metaclass) for metaclass in metaclasses),
            annotated=_possible_fields(cls),
            is_open=self._dynamics.is_class_open(cls.name) or has_unknown_slots,
            name=cls.name,
            line=cls.lineno,
            first_line=first_line_of(cls),
            deprecation=notices.deprecation_of_class(cls),
            end_line=cls.end_lineno or cls.lineno,
        )

    def _class_members(self, cls: ast.ClassDef) -> Bindings:
        members: Bindings = {}
        type_checking_names: Bindings = {}
        self._class_depth += 1
        self._bind_block(cls.body, members, type_checking_names)
        self._class_depth -= 1
        # Lookup resolves an alias in the module, but here it may mean another member.
        for name, bindings in members.items():
            members[name] = [_as_member(binding, members) for binding in bindings]
        patched = self._dynamics.patched_members.get(cls.name, [])
        for name in [*type_checking_names, *patched, *_conditional_methods(cls)]:
            _bind(members, name, Value())
        return members


def _bind(names: Bindings, name: str, binding: Binding) -> None:
    bindings = names.setdefault(name, [])
    if isinstance(binding, Function) and not _is_overload(binding):
        while bindings and _is_overload(bindings[-1]):
            bindings.pop()  # the implementation replaces its overloads
    bindings.append(binding)


def _only_imports(names: Bindings) -> Bindings:
    return {name: bindings for name, bindings in names.items() if isinstance(bindings[-1], Imported)}


def _as_member(binding: Binding, members: Bindings) -> Binding:
    """`start = run` gives the method `run` a second name."""
    if not isinstance(binding, Alias):
        return binding
    others = members.get(binding.dotted[0], []) if binding.dotted and len(binding.dotted) == 1 else []
    if len(others) == 1 and isinstance(others[0], Function) and others[0].line < binding.line:
        return others[0]
    return Value()


def _is_overload(binding: Binding) -> bool:
    if not isinstance(binding, Function):
        return False
    return any(decorator and decorator[-1] == "overload" for decorator in binding.decorators)


def _bind_import(statement: ast.Import, names: Bindings) -> None:
    for alias in statement.names:
        if alias.asname:
            _bind(names, alias.asname, Imported(alias.name, ()))
        else:
            top_package = alias.name.partition(".")[0]
            _bind(names, top_package, Imported(top_package, ()))


def _bind_variables(statement: ast.stmt, names: Bindings) -> None:
    binding = _alias_in(statement) or Value()
    for name in _stored_variables(statement):
        _bind(names, name, binding)


def _alias_in(statement: ast.stmt) -> Alias | None:
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        return None
    other_name = dotted(statement.value)
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    if isinstance(statement, ast.AnnAssign) and last_word(statement.annotation) not in ("TypeAlias", "Final"):
        return None  # a setting, which may be given another value later
    if other_name and all(isinstance(target, ast.Name) for target in targets):
        return Alias(other_name, statement.lineno)
    return None


def _stored_variables(statement: ast.stmt) -> list[str]:
    """The variables that the statement itself assigns, without those of the statements nested in it."""
    names = []
    nodes = deque(node for node in ast.iter_child_nodes(statement) if not isinstance(node, ast.excepthandler))
    while nodes:
        node = nodes.popleft()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        elif isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
            names.append(node.name)
        if _may_hold_a_target(node):
            nodes.extend(ast.iter_child_nodes(node))
    return names


def _may_hold_a_target(node: ast.AST) -> bool:
    """Literals are left out, since they can be very large. So is what has variables of its own."""
    if isinstance(node, ast.Dict | ast.Set | ast.comprehension | ast.Lambda | ast.stmt):
        return False
    return not isinstance(getattr(node, "ctx", None), ast.Load)


def _nested_statements(statement: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(statement):
        if isinstance(child, ast.stmt):
            yield child
        elif isinstance(child, ast.excepthandler | ast.match_case):
            yield from _nested_statements(child)


def _helpers(tree: ast.Module) -> tuple[str, ...]:
    """The first word of each function that the module calls for its effect, or decorates with."""
    expressions: list[ast.expr] = []
    for statement in tree.body:
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
            expressions.append(statement.value)
        elif isinstance(statement, AnyFunction | ast.ClassDef):
            expressions += statement.decorator_list
    functions = [callee(expression) for expression in expressions]
    return tuple(sorted({words[0] for words in functions if words}))


def _class_variables(tree: ast.Module) -> list[str]:
    """Those of all top-level classes, which include the members of the module's enums."""
    names = []
    for cls in tree.body:
        if isinstance(cls, ast.ClassDef):
            for statement in cls.body:
                names += _stored_variables(statement)
    return names


def _slots(cls: ast.ClassDef) -> list[list[str] | None]:
    """The names in each plain assignment to `__slots__`, or None where they are computed."""
    slots = []
    for statement in cls.body:
        if isinstance(statement, ast.Assign) and "__slots__" in _stored_variables(statement):
            slots.append(literal_strings(statement.value))
    return slots


def _conditional_methods(cls: ast.ClassDef) -> list[str]:
    """Methods under an `if` or a `try`. At run time the class may have an inherited one in their place."""
    names = []
    for statement in cls.body:
        if isinstance(statement, ast.If | ast.Try):
            names += [node.name for node in nodes_in_scope(statement) if isinstance(node, AnyFunction)]
    return names


def _possible_fields(cls: ast.ClassDef) -> tuple[str, ...]:
    """Its annotated names. Without a decorator or a base, it is neither a dataclass nor a named tuple."""
    if not cls.decorator_list and not cls.bases:
        return ()
    targets = [node.target for node in nodes_in_scope(cls) if isinstance(node, ast.AnnAssign)]
    return tuple(target.id for target in targets if isinstance(target, ast.Name))


def _without_type_arguments(base: ast.expr) -> ast.expr:
    return base.value if isinstance(base, ast.Subscript) else base
