"""Works out all the keywords that a function or a class takes, through decorators, base classes and `**kwargs`."""

from __future__ import annotations

import ast
from dataclasses import dataclass, replace

from apiproof.calls.python import definitions, hierarchy
from apiproof.calls.python.forwarding import KeywordUses, always_refuses, keyword_uses
from apiproof.calls.python.hierarchy import Ancestor
from apiproof.calls.python.lookup import Lookup
from apiproof.calls.python.model import Accepted, DefinedClass, DefinedFunction, Module, ModuleFile, StandardName
from apiproof.calls.python.parsing import Unreadable
from apiproof.calls.python.syntax import (
    AnyFunction,
    dotted,
    last_word,
    nodes_in_scope,
    parameter_names,
    stored_names,
    string_value,
    variable_name,
)
from apiproof.calls.python.trees import class_node, function_node
from apiproof.calls.python.wrappers import hints_in, keywords_of_decorator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.python.model import Target

_MOST_FUNCTIONS = 60
_NOTHING = Accepted()
_NAMED_TUPLE = StandardName("typing.NamedTuple")


def accepted_by(lookup: Lookup, callee: Target) -> Accepted | None:
    """None if it may take any keyword."""
    try:
        return _Reader(lookup).of_callee(callee)
    except Unreadable:
        return None


@dataclass(frozen=True)
class _Receiver:
    """What `self` is in a method."""

    order: list[Ancestor]
    definer: DefinedClass  # the class whose body has the method
    is_exact: bool  # it is being made, so it cannot be of a subclass

    @property
    def after_definer(self) -> list[Ancestor]:
        return self.order[self.order.index(self.definer) + 1 :]


class _Reader:
    """Each method raises `Unreadable` if any keyword may be taken."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._functions_read = 0

    def of_callee(self, callee: Target) -> Accepted:
        if isinstance(callee, DefinedClass):
            return self._of_class(callee)
        if not isinstance(callee, DefinedFunction):
            raise Unreadable
        if callee.owner is None:
            return self._of_function(callee, None)
        order = hierarchy.resolution_order(self._lookup, callee.owner)
        return self._of_method(order, order, callee.member, is_exact=False)

    # Classes.

    def _of_class(self, cls: DefinedClass) -> Accepted:
        order = hierarchy.resolution_order(self._lookup, cls)
        hierarchy.require_left_alone(self._lookup, order, "__init__")
        if order == [cls, _NAMED_TUPLE]:
            return _of_fields(list(cls.definition.annotated))
        classes = [ancestor for ancestor in order if isinstance(ancestor, DefinedClass)]
        for definer in classes:
            methods = hierarchy.own_methods(definer, "__new__")
            if not all(self._only_allocates(method) for method in methods):
                # It gets every keyword, and may return anything, so `__init__` may never run.
                return _joined([self._of_function(method, None) for method in methods])
        if not any("__init__" in ancestor.definition.names or self._has_fields(ancestor) for ancestor in classes):
            raise Unreadable  # a class with no constructor often stands in for one that is supplied later
        return self._of_init(order, order)

    def _only_allocates(self, method: DefinedFunction) -> bool:
        """Whether a `__new__` takes anything, and always gives an instance of the class that was called."""
        if not method.definition.takes_any_keyword or method.file.is_stub:
            return False
        node = function_node(self._lookup.modules, method)
        cls = "".join(parameter_names(node)[:1])
        values = [ast.unparse(inner) for inner in nodes_in_scope(node) if isinstance(inner, ast.Return)]
        plain_values = (f"return super().__new__({cls})", f"return object.__new__({cls})")
        return bool(values) and cls not in stored_names(node) and all(value in plain_values for value in values)

    def _of_init(self, order: list[Ancestor], rest: list[Ancestor]) -> Accepted:
        """Of the first `__init__` among the rest of the order."""
        for index, ancestor in enumerate(rest):
            if isinstance(ancestor, StandardName):
                raise Unreadable
            parts = []
            if "__init__" in ancestor.definition.names:
                parts.append(self._of_own_method(_Receiver(order, ancestor, is_exact=True), "__init__"))
            elif ancestor.definition.is_open or ancestor.file.is_stub:
                raise Unreadable
            if self._has_fields(ancestor):
                parts.append(self._of_generated_init(ancestor))
                if self._may_keep_inherited_init(ancestor):
                    parts.append(self._of_init(order, rest[index + 1 :]))
            if parts:
                return _joined(parts)
        return _NOTHING  # `object`

    def _has_fields(self, cls: DefinedClass) -> bool:
        return any(hierarchy.writes_constructor(self._lookup, cls.file, name) for name in cls.definition.decorators)

    def _may_keep_inherited_init(self, cls: DefinedClass) -> bool:
        for decorator in class_node(self._lookup.modules, cls).decorator_list:
            options = {keyword.arg for keyword in getattr(decorator, "keywords", [])}
            if options & {"these", "field_transformer", None}:
                raise Unreadable
            if "init" in options:
                return True
        return False

    def _of_generated_init(self, cls: DefinedClass) -> Accepted:
        fields: list[str] = []
        other_words: set[str] = set()
        for ancestor in reversed(hierarchy.resolution_order(self._lookup, cls)):
            if isinstance(ancestor, DefinedClass):
                fields += ancestor.definition.annotated
                other_words.update(self._possible_attrs_fields(ancestor))
        other_words.update([word.lstrip("_") for word in [*fields, *other_words]])  # as attrs names its parameters
        return _of_fields(fields).replace(possible=tuple(other_words))

    def _possible_attrs_fields(self, cls: DefinedClass) -> list[str]:
        """The variables that are given the result of a call, as in `size = attr.ib()`, and each `alias="…"`."""
        words = []
        for node in nodes_in_scope(class_node(self._lookup.modules, cls)):
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call | ast.Name | ast.Attribute):
                words += [variable_name(target) for target in node.targets]
            elif isinstance(node, ast.keyword) and node.arg == "alias":
                words.append(string_value(node.value) or "")
        return words

    # Methods and functions.

    def _of_method(self, order: list[Ancestor], rest: list[Ancestor], name: str, *, is_exact: bool) -> Accepted:
        if name == "__init__":
            return self._of_init(order, rest)
        definer = hierarchy.definer_of(rest, name)
        if definer is None:
            raise Unreadable
        hierarchy.require_left_alone(self._lookup, order, name)
        return self._of_own_method(_Receiver(order, definer, is_exact), name)

    def _of_own_method(self, receiver: _Receiver, name: str) -> Accepted:
        methods = hierarchy.own_methods(receiver.definer, name)
        return _joined([self._of_function(method, receiver) for method in methods])

    def _of_function(self, function: DefinedFunction, receiver: _Receiver | None) -> Accepted:
        self._functions_read += 1
        if self._functions_read > _MOST_FUNCTIONS:
            raise Unreadable
        definition = function.definition
        parts = [Accepted(definition.keywords, parameters=definition.parameters)]
        if function.file.is_stub:
            if not function.file.module.binary or definition.takes_any_keyword:
                raise Unreadable
            parts.append(Accepted(binaries=(function.file.module.binary,)))
        if not definitions.is_plain_function(self._lookup, function):
            for decorator in function_node(self._lookup.modules, function).decorator_list:
                possible = keywords_of_decorator(self._lookup, function.file, decorator)
                parts.append(Accepted(possible=tuple(possible), hints=tuple(hints_in(decorator))))
        if not definition.takes_any_keyword:
            return _joined(parts)
        accepted = _joined([*parts, self._of_spare_keywords(function, receiver)])
        return accepted.replace(parameters=", ".join(name for name in accepted.keywords if name not in ("self", "cls")))

    def _of_spare_keywords(self, function: DefinedFunction, receiver: _Receiver | None) -> Accepted:
        node = function_node(self._lookup.modules, function)
        if node.args.kwarg is None:
            raise Unreadable
        uses = keyword_uses(node, node.args.kwarg.arg)
        if uses.handovers or uses.removes_computed_keys:
            raise Unreadable
        destinations = {}
        for call in uses.forwards:
            try:
                destinations[call] = self._of_destination(function.file, node, call, receiver)
            except Unreadable:
                continue  # it gets a copy, so it cannot keep another destination from refusing
        parts = [Accepted(tuple(uses.literal_keys)), *destinations.values()]
        if always_refuses(node, node.args.kwarg.arg, destinations):
            return _joined(parts)
        if uses.literal_keys and _only_reads_literal_keys(uses):
            return _joined([*parts, self._of_typed_dict(function.file, node.args.kwarg.annotation)])
        raise Unreadable

    def _of_typed_dict(self, file: ModuleFile, annotation: ast.expr | None) -> Accepted:
        """The keys that `**kwargs: Unpack[Options]` declares."""
        if not isinstance(annotation, ast.Subscript) or last_word(annotation.value) != "Unpack":
            raise Unreadable
        keys: list[str] = []
        for options in self._lookup.resolve_name(file, dotted(annotation.slice)):
            if not isinstance(options, DefinedClass):
                raise Unreadable
            for ancestor in hierarchy.resolution_order(self._lookup, options):
                if isinstance(ancestor, DefinedClass):
                    keys += ancestor.definition.annotated
        return Accepted(tuple(keys))

    # Where `**kwargs` goes.

    def _of_destination(
        self, file: ModuleFile, caller: AnyFunction, call: ast.Call, receiver: _Receiver | None
    ) -> Accepted:
        name = last_word(call.func)
        if receiver and _is_call_on_super(call, receiver):
            return self._of_method(receiver.order, receiver.after_definer, name, is_exact=receiver.is_exact)
        words = dotted(call.func)
        if not words:
            raise Unreadable
        if receiver and words[0] in ("self", "cls") and words[0] not in stored_names(caller):
            return self._of_own_member(receiver, words, caller)
        if words[0] in _local_names(caller):
            return self._of_method_of_local(file, caller, words)
        callees = [target for target in self._lookup.resolve_name(file, words) if not isinstance(target, Module)]
        return _joined([self._of_named_callee(callee, receiver) for callee in callees])

    def _of_named_callee(self, callee: Target, receiver: _Receiver | None) -> Accepted:
        """In `Base.__init__(self, **kwargs)`, a `super()` in the base goes on through the receiver's own order."""
        if not isinstance(callee, DefinedFunction) or callee.owner is None:
            return self.of_callee(callee)
        if receiver and callee.owner in receiver.order and callee.member in callee.owner.definition.names:
            return self._of_own_method(replace(receiver, definer=callee.owner), callee.member)
        if receiver:
            raise Unreadable
        return self.of_callee(callee)

    def _of_own_member(self, receiver: _Receiver, words: tuple[str, ...], caller: AnyFunction) -> Accepted:
        is_class_method = any(variable_name(decorator) == "classmethod" for decorator in caller.decorator_list)
        if words == ("cls",) and is_class_method:
            return self.of_callee(receiver.order[0])
        if len(words) != 2 or parameter_names(caller)[:1] != [words[0]]:
            raise Unreadable
        return self._of_instance_method(receiver, words[1])

    def _of_instance_method(self, receiver: _Receiver, name: str) -> Accepted:
        if name.startswith("_") and not receiver.is_exact:
            raise Unreadable  # such a method is there for subclasses to replace
        if definitions.may_be_set_on_instances(self._lookup.modules, receiver.order, name):
            raise Unreadable
        return self._of_method(receiver.order, receiver.order, name, is_exact=receiver.is_exact)

    def _of_method_of_local(self, file: ModuleFile, caller: AnyFunction, words: tuple[str, ...]) -> Accepted:
        """As in `with Session() as session: session.request(**kwargs)`."""
        maker = _maker_of(caller, words[0])
        if len(words) != 2 or not maker or maker[0] in _local_names(caller):
            raise Unreadable
        parts = []
        for cls in self._lookup.resolve_name(file, maker):
            if not isinstance(cls, DefinedClass) or "__new__" in cls.definition.names:
                raise Unreadable
            order = hierarchy.resolution_order(self._lookup, cls)
            if not self._enters_as_itself(order):
                raise Unreadable
            parts.append(self._of_instance_method(_Receiver(order, cls, is_exact=True), words[1]))
        return _joined(parts)

    def _enters_as_itself(self, order: list[Ancestor]) -> bool:
        definer = hierarchy.definer_of(order, "__enter__")
        methods = hierarchy.own_methods(definer, "__enter__") if definer else []
        last_statements = [function_node(self._lookup.modules, method).body[-1] for method in methods]
        return all(ast.unparse(statement) == "return self" for statement in last_statements)


def _is_call_on_super(call: ast.Call, receiver: _Receiver) -> bool:
    owner = call.func.value if isinstance(call.func, ast.Attribute) else None
    if not isinstance(owner, ast.Call) or variable_name(owner.func) != "super":
        return False
    return not owner.args or variable_name(owner.args[0]) == receiver.definer.definition.name


def _only_reads_literal_keys(uses: KeywordUses) -> bool:
    return not (uses.forwards or uses.lists_keys or uses.reads_any_key)


def _local_names(function: AnyFunction) -> set[str]:
    names = stored_names(function)
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, AnyFunction | ast.ClassDef) and node is not function:
            names.add(node.name)
    return names


def _maker_of(function: AnyFunction, variable: str) -> tuple[str, ...] | None:
    """What is called to give the variable its only value."""
    stores = [node for node in ast.walk(function) if variable_name(node) == variable and _is_stored(node)]
    if len(stores) != 1 or variable in parameter_names(function):
        return None
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and node.targets == stores and isinstance(node.value, ast.Call):
            return dotted(node.value.func)
        if isinstance(node, ast.With):
            for item in node.items:
                if item.optional_vars is stores[0] and isinstance(item.context_expr, ast.Call):
                    return dotted(item.context_expr.func)
    return None


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _of_fields(fields: list[str]) -> Accepted:
    names = tuple(dict.fromkeys(fields))
    return Accepted(names, parameters=", ".join(names))


def _joined(parts: list[Accepted]) -> Accepted:
    if not parts:
        raise Unreadable
    return Accepted.by_any_of(parts)
