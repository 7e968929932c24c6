"""The compiler's syntax tree of a file, read from its binary form as far as it is needed."""

from __future__ import annotations

import binascii
import re
import struct
from collections.abc import Iterator
from enum import IntEnum

from apiproof.calls.tsc.compiler import Program

_NODE = struct.Struct("<IiiII8x")  # kind, start, end, next sibling, parent
_LAYOUT = struct.Struct("<40xIQ")  # where the nodes start, and the file's number
_LIST = 0xFFFFFFFF
_ROOT = 1
_TRIVIA = re.compile(r"(?:\s+|//.*|/\*(?s:.*?)\*/)*")


class Kind(IntEnum):
    """As the pinned release numbers them."""

    STRING = 10
    NAME = 79
    THIS = 109
    QUALIFIED_NAME = 167
    PARAMETER = 170
    OBJECT_PATTERN = 207
    BINDING = 209
    ARRAY = 210
    OBJECT = 211
    MEMBER = 212
    CALL = 214
    NEW = 215
    PARENTHESES = 218
    FUNCTION = 219
    ARROW = 220
    DELETE = 221
    TYPEOF = 222
    AWAIT = 224
    PREFIX = 225
    POSTFIX = 226
    BINARY = 227
    CONDITIONAL = 228
    SPREAD = 231
    BASE_TYPE = 234
    NON_NULL = 236
    BLOCK = 242
    STATEMENT = 245
    IF = 246
    WHILE = 248
    TRY = 259
    VARIABLE = 261
    IMPORT = 273
    IMPORT_SPECIFIER = 277
    EXPORT = 279
    EXPORT_SPECIFIER = 282
    JSX_EXPRESSION = 295
    HERITAGE = 299
    CATCH = 300
    PROPERTY = 303
    SHORTHAND = 304
    METHOD = 175
    JSDOC = 315


class Tree:
    def __init__(self, program: Program, path: str, text: str = "") -> None:
        """The compiler counts in UTF-16, so a character that takes two units there is given two here."""
        self.text = re.sub("[\U00010000-\U0010ffff]", "__", text)
        self.data = binascii.a2b_base64(program.ask("getSourceFile", file=path)["data"])
        self.nodes_offset, self.number = _LAYOUT.unpack_from(self.data)
        self.size = (len(self.data) - self.nodes_offset) // _NODE.size

    @property
    def root(self) -> Node:
        return Node(self, _ROOT)

    def node_at(self, start: int, end: int) -> Node:
        """The smallest that holds the range."""
        node = self.root
        while inner := [child for child in node.children if child.full_start <= start and end <= child.end]:
            node = inner[0]
        return node


class Node:
    def __init__(self, tree: Tree, index: int) -> None:
        self.tree = tree
        self.index = index
        fields: tuple[int, ...] = _NODE.unpack_from(tree.data, tree.nodes_offset + index * _NODE.size)
        self.kind, self.full_start, self.end, self._next, self._parent = fields

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and other.index == self.index

    def __hash__(self) -> int:
        return self.index

    @property
    def location(self) -> str:
        """How a request names it."""
        return f"{self.index}.#{self.tree.number}"

    @property
    def start(self) -> int:
        trivia = _TRIVIA.match(self.tree.text, self.full_start, self.end)
        return trivia.end() if trivia else self.full_start

    @property
    def text(self) -> str:
        return self.tree.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.tree.text.count("\n", 0, self.start) + 1

    @property
    def parent(self) -> Node:
        """The root is its own."""
        parent = Node(self.tree, max(self._parent, _ROOT))
        return parent.parent if parent.kind == _LIST else parent

    @property
    def children(self) -> list[Node]:
        children = []
        for child in self._direct_children():
            if child.kind == _LIST:
                children += child.children
            elif child.kind != Kind.JSDOC:
                children.append(child)
        return children

    @property
    def arguments(self) -> list[Node]:
        """Of a call. Its type arguments are a list too, but come first."""
        lists = [child for child in self._direct_children() if child.kind == _LIST]
        if not lists or self.tree.text[lists[-1].full_start - 1] != "(":
            return []
        return lists[-1].children

    def ancestors(self) -> Iterator[Node]:
        node = self
        while node.index != _ROOT:
            node = node.parent
            yield node

    def _direct_children(self) -> Iterator[Node]:
        index = self.index + 1
        while 0 < index < self.tree.size:
            child = Node(self.tree, index)
            if child._parent != self.index:
                return
            yield child
            index = child._next
