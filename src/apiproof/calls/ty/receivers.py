"""What the value before a dot is an instance of: a package's class, or the project's own subclass of one."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from functools import cache, partial

from apiproof.calls.ty import syntax
from apiproof.calls.ty.locator import Located, Locator
from apiproof.calls.ty.server import Place, TyServer
from apiproof.source.python.references import parse
from apiproof.support import files
from apiproof.support.struct import Struct

_MOST_GENERATIONS = 10
_EMPTY_BASES = ("object", "Generic", "ABC")
_PLAIN_CLASS_DECORATORS = ("final", "dataclass")
_NOT_AN_INSTANCE = re.compile(r"<(?:class|module|super)|\btype\[|^(?:async )?def |^bound method|^class |\bUnknown &")


class OwnClass(Struct):
    """One of the project's classes."""

    path: str
    node: ast.ClassDef
    text: str  # of its definition

    @property
    def is_plain(self) -> bool:
        """Whether it has only what its body says."""
        for decorator in self.node.decorator_list:
            if not ast.unparse(decorator).partition("(")[0].endswith(_PLAIN_CLASS_DECORATORS):
                return False
        return not self.node.keywords

    def mentions(self, name: str) -> bool:
        """As a method, a class attribute or an attribute that is set."""
        return bool(re.search(rf"\bdef {name}\b|\b{name}\s*(?::|=(?!=))", self.text))


class Receiver(Struct):
    """One class that a value may have."""

    bases: list[Located]  # the class itself, if it is a package's. Otherwise the package's classes that it extends.
    own_classes: list[OwnClass]  # the project's classes on the way to them
    is_exact: Callable[[], bool]  # whether the value is of this very class, and of no subclass. It is slow to tell.


class Receivers:
    def __init__(self, server: TyServer, locator: Locator) -> None:
        self._server = server
        self._locator = locator
        self._own_classes: dict[str, dict[int, OwnClass]] = {}  # by path and line

    def of(self, expression: ast.expr, path: str, nodes: list[ast.AST]) -> list[Receiver] | None:
        """One for each member of a union but None. None unless each is, or extends, a package's class."""
        if syntax.is_super_call(expression):
            return self._of_super(path, nodes)
        cls = syntax.class_of_self(nodes, expression.id) if isinstance(expression, ast.Name) else None
        if cls and self.type_text(expression, path).startswith("Self@"):
            return _as_list(self.of_class(Place(path, cls.lineno), is_exact=lambda: False))
        place = self._place_of(expression, path)
        if _NOT_AN_INSTANCE.search(self._server.type_text(place)):
            return None
        is_exact = cache(partial(self._is_made_here, expression, path, nodes))
        receivers = []
        for class_place in self._server.classes(place):
            if _is_none_type(class_place):
                continue
            receiver = self.of_class(class_place, is_exact=is_exact)
            if receiver is None:
                return None
            receivers.append(receiver)
        return receivers or None

    def of_class_object(self, expression: ast.expr, path: str) -> list[Receiver] | None:
        """If the expression names a class, such as the `User` of `User.model_validate(…)`."""
        if not isinstance(expression, ast.Name | ast.Attribute):
            return None
        place = syntax.name_place(path, expression)
        class_places = self._server.classes(place)
        if len(class_places) != 1 or not self._server.type_text(place).startswith("<class "):
            return None
        return _as_list(self.of_class(class_places[0], is_exact=lambda: True))

    def of_class(self, place: Place, *, is_exact: Callable[[], bool]) -> Receiver | None:
        receiver = Receiver([], [], is_exact)
        if self._add_class(place, receiver) and receiver.bases:
            return receiver
        return None

    def type_text(self, expression: ast.expr, path: str) -> str:
        return self._server.type_text(self._place_of(expression, path))

    def _of_super(self, path: str, nodes: list[ast.AST]) -> list[Receiver] | None:
        """With several bases, or as one of several, the next class is not known from here."""
        cls = syntax.enclosing_class(nodes)
        if cls is None or len(cls.bases) != 1 or _may_be_mixed_in(cls, nodes[0]):
            return None
        receiver = Receiver([], [], is_exact=lambda: True)
        if self._add_bases(path, cls, receiver) and receiver.bases:
            return [receiver]
        return None

    def _add_class(self, place: Place, receiver: Receiver) -> bool:
        """Returns whether the class and all its bases could be followed."""
        if self._locator.module_name(place.path):
            located = self._locator.at(place)
            if located is None or len(located.classes) != len(located.targets):
                return False
            receiver.bases.append(located)
            return True
        if place.path.endswith(".pyi") or len(receiver.own_classes) > _MOST_GENERATIONS:
            return False
        own_class = self._own_class(place.path, place.line)
        if own_class is None:
            return False
        receiver.own_classes.append(own_class)
        return self._add_bases(own_class.path, own_class.node, receiver)

    def _own_class(self, path: str, line: int) -> OwnClass | None:
        if path not in self._own_classes:
            text = self._server.texts.get(path) or files.peek(path)
            self._server.open(path, text)
            lines, tree = text.split("\n"), parse(text)
            self._own_classes[path] = {}
            for node in syntax.classes_in(tree):
                body = "\n".join(lines[node.lineno - 1 : node.end_lineno])
                self._own_classes[path][node.lineno] = OwnClass(path, node, body)
        return self._own_classes[path].get(line)

    def _add_bases(self, path: str, cls: ast.ClassDef, receiver: Receiver) -> bool:
        for base in cls.bases:
            if isinstance(base, ast.Subscript):
                base = base.value
            if not isinstance(base, ast.Name | ast.Attribute):
                return False
            if ast.unparse(base).rpartition(".")[2] in _EMPTY_BASES:
                continue
            places = self._server.classes(syntax.name_place(path, base))
            if len(places) != 1 or not self._add_class(places[0], receiver):
                return False
        return True

    def _place_of(self, expression: ast.expr, path: str) -> Place:
        if isinstance(expression, ast.Name | ast.Attribute):
            return syntax.name_place(path, expression)
        text, column = syntax.with_a_name_for(expression, self._server.texts[path])
        return Place(self._server.open(path, text), expression.lineno, column)

    def _is_made_here(self, expression: ast.expr | None, path: str, nodes: list[ast.AST]) -> bool:
        """Whether it comes straight from calling a class, and not from a function that may give any subclass."""
        if isinstance(expression, ast.Name):
            expression = syntax.only_value_of(expression.id, nodes)
        if not isinstance(expression, ast.Call) or not isinstance(expression.func, ast.Name | ast.Attribute):
            return False
        return self.type_text(expression.func, path).startswith(("<class ", "class "))


def _may_be_mixed_in(cls: ast.ClassDef, module: ast.AST) -> bool:
    if "mixin" in f"{cls.name} {ast.unparse(cls.bases[0])}".lower():
        return True
    for other in syntax.classes_in(module):
        if len(other.bases) > 1 and cls.name in map(ast.unparse, other.bases):
            return True
    return False


def _is_none_type(place: Place) -> bool:
    return place.path.endswith(("/stdlib/types.pyi", "/_typeshed/__init__.pyi"))


def _as_list(receiver: Receiver | None) -> list[Receiver] | None:
    return [receiver] if receiver else None
