"""Small questions about syntax trees."""

from __future__ import annotations

import ast
import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator

from apiproof.support.struct import Struct

AnyFunction = ast.FunctionDef | ast.AsyncFunctionDef
Scope = AnyFunction | ast.ClassDef | ast.Lambda


def dotted(node: ast.AST) -> tuple[str, ...] | None:
    """The words of `a.b.c`. None for any other expression."""
    if isinstance(node, ast.Name):
        return (node.id,)
    if isinstance(node, ast.Attribute) and (owner := dotted(node.value)):
        return (*owner, node.attr)
    return None


def variable_name(node: ast.AST | None) -> str:
    """Empty for anything but a bare name."""
    return node.id if isinstance(node, ast.Name) else ""


def last_word(node: ast.AST) -> str:
    """`c` for `c`, `a.b.c` and `a().c`. Empty for any other expression."""
    return node.attr if isinstance(node, ast.Attribute) else variable_name(node)


def dotted_ending(node: ast.AST) -> str:
    """`c` for `c` and `a.b.c`. Empty for anything but a dotted name."""
    return last_word(node) if dotted(node) else ""


def callee(node: ast.expr) -> tuple[str, ...] | None:
    """The dotted name in `f(…)`, `@f(…)` or `@f`."""
    return dotted(node.func if isinstance(node, ast.Call) else node)


def arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def string_value(node: ast.AST | None) -> str | None:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return None


def literal_strings(node: ast.AST) -> list[str] | None:
    """The items or keys of a literal collection of strings. None for anything else."""
    if isinstance(node, ast.Call) and variable_name(node.func) in ("set", "frozenset", "sorted") and node.args:
        return literal_strings(node.args[0])
    if not isinstance(node, ast.Dict | ast.List | ast.Tuple | ast.Set):
        return None
    items = node.keys if isinstance(node, ast.Dict) else node.elts
    strings = []
    for item in items:
        string = string_value(item)
        if string is None:
            return None
        strings.append(string)
    return strings


def absolute_module(statement: ast.ImportFrom, package: str) -> str:
    parts = []
    if statement.level:  # one dot is this package, and each further dot goes up one
        parts.append(package.rsplit(".", statement.level - 1)[0])
    if statement.module:
        parts.append(statement.module)
    return ".".join(parts)


def first_line_of(definition: AnyFunction | ast.ClassDef) -> int:
    return definition.decorator_list[0].lineno if definition.decorator_list else definition.lineno


def parameter_names(function: AnyFunction) -> list[str]:
    """Without `*args` and `**kwargs`."""
    parameters = function.args
    return [parameter.arg for parameter in [*parameters.posonlyargs, *parameters.args, *parameters.kwonlyargs]]


def stored_names(tree: ast.AST) -> set[str]:
    """The variables that are assigned anywhere in it."""
    return {node.id for node in variables_in(tree) if isinstance(node.ctx, ast.Store)}


def variables_in(tree: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name)]


def nodes_in_scope(root: ast.AST) -> Iterator[ast.AST]:
    """The nodes below it, without the insides of the functions and classes that it defines."""
    nodes = deque(ast.iter_child_nodes(root))
    while nodes:
        node = nodes.popleft()
        yield node
        if not isinstance(node, Scope):
            nodes.extend(ast.iter_child_nodes(node))


class Place:
    """A node, and the way to it from the top of its module."""

    def __init__(self, node: ast.AST, parent: Place | None) -> None:
        self.node = node
        self._parent = parent

    @property
    def parent(self) -> Place:
        """The module is its own parent."""
        return self._parent or self

    def ancestors(self) -> Iterator[Place]:
        """The nearest first."""
        place = self._parent
        while place:
            yield place
            place = place._parent

    @property
    def scope(self) -> Scope | None:
        """The nearest function or class around it. None at the module's top level."""
        for ancestor in self.ancestors():
            if isinstance(ancestor.node, Scope):
                return ancestor.node
        return None

    @property
    def is_in_a_function_body(self) -> bool:
        """A function's defaults and decorators do not count, since they run when it is defined."""
        for place in [self, *self.ancestors()]:
            if isinstance(place.node, ast.stmt) and isinstance(place.parent.node, AnyFunction):
                return True
        return False


class ParsedModule(Struct):
    name: str
    source: bytes
    tree: ast.Module

    def places_on(self, lines: list[int]) -> Iterator[Place]:
        """Each node that spans one of these lines, which must be sorted. That is far faster than a full walk."""
        return _places_below(Place(self.tree, None), lines)

    def lines_matching(self, patterns: list[re.Pattern[bytes]]) -> list[int]:
        offsets = []
        for pattern in patterns:
            offsets += [match.start() for match in pattern.finditer(self.source)]
        lines = []
        line, position = 1, 0
        for offset in sorted(offsets):
            line += self.source.count(b"\n", position, offset)
            position = offset
            lines.append(line)
        return lines

    def defined_names(self) -> set[str]:
        """Of the functions and classes at its top level."""
        return {statement.name for statement in self.tree.body if isinstance(statement, AnyFunction | ast.ClassDef)}

    def strings_in(self, node: ast.AST) -> list[str] | None:
        """The strings in a literal collection, whether it is written in place or is one of the module's constants."""
        if isinstance(node, ast.Name):
            return self.constant_strings(node.id)
        return literal_strings(node)

    def constant_strings(self, name: str) -> list[str] | None:
        """The strings in a collection that is assigned once, at the top level, and never changed."""
        value = self._first_value_of(name)
        if value is None or self.may_be_changed(name):
            return None
        return literal_strings(value)

    def _first_value_of(self, name: str) -> ast.expr | None:
        for statement in self.tree.body:
            if not isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign) or statement.value is None:
                continue
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            if any(variable_name(target) == name for target in targets):
                return statement.value
        return None

    def may_be_changed(self, name: str) -> bool:
        assignment = rb"\s*(?::[^=\n]+)?[|+]?=(?!=)"
        item_assignment = rb"\[[^\n]*\]\s*=(?!=)"
        growing_method = rb"\.(?:upd|add|app|ext|setd|ins)"  # update, add, append, extend, setdefault, insert
        word = re.escape(name).encode()
        # The name comes before the look-behind, since a pattern that starts with a literal is far faster.
        write = rb"%s(?<![\w.]%s)(?:%s|%s|%s)" % (word, word, assignment, item_assignment, growing_method)
        if len(re.findall(write, self.source)) != 1:
            return True
        # `__all__` is often handed to a helper that adds to it.
        return name == "__all__" and bool(re.search(rb"[(,=]\s*__all__\s*[,)\n]", self.source))


def _places_below(parent: Place, lines: list[int]) -> Iterator[Place]:
    for node in ast.iter_child_nodes(parent.node):
        if node._fields and _may_span(node, lines):  # a node without fields is an operator, or `pass`
            place = Place(node, parent)
            yield place
            yield from _places_below(place, lines)


def _may_span(node: ast.AST, lines: list[int]) -> bool:
    first_line = getattr(node, "lineno", None)
    if first_line is None:  # some nodes, such as a list of parameters, have no position
        return bool(lines)
    if decorators := getattr(node, "decorator_list", None):
        first_line = decorators[0].lineno
    index = bisect_left(lines, first_line)
    return index < len(lines) and lines[index] <= getattr(node, "end_lineno", 0)
