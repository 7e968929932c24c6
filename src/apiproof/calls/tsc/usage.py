"""How code uses a member, and whether it allows for its absence."""

from __future__ import annotations

import re

from apiproof.calls.tsc.tree import Kind, Node
from apiproof.source.reference import is_ignored

_TRANSPARENT = (Kind.PARENTHESES, Kind.NON_NULL)
_TESTS = (Kind.TYPEOF, Kind.DELETE, Kind.PREFIX, Kind.POSTFIX, Kind.STATEMENT)
_BRANCHES = (Kind.IF, Kind.WHILE, Kind.CONDITIONAL)
_TOLERANT_OPERATORS = ("&&", "||", "??", "==", "===", "!=", "!==", "instanceof")
_ASSIGNMENT = r"(?:[-+*/%&|^?]*|<<|>>>?)="
_EXPECTS_NOTHING = r"\b(?:expect|assert|t\.)\b.*(?:[uU]ndefined|Falsy|\.not\.|notOk)"
_MOCKING = r"\b(?:jest|vi|mock|td)\.(?:\w*[mM]ock\w*|spyOn|method|module|replace)\(|\bsinon\b|\bproxyquire\b|\besmock\b"


def is_called(access: Node) -> bool:
    access = _with_wrappers(access)
    return access.parent.kind in (Kind.CALL, Kind.NEW) and access.parent.children[0] == access


def tolerates_absence(access: Node) -> bool:
    """Whether `a.name` is assigned, tested or given a fallback here."""
    access = _with_wrappers(access)
    parent = access.parent
    if parent.kind in _TESTS or re.match(r"\s*\?\.", access.tree.text[access.end : access.end + 80]):
        return True
    if parent.kind in _BRANCHES:
        return parent.children[0] == access
    if parent.kind != Kind.BINARY:
        return False
    left, operator, *_ = parent.children
    return operator.text in _TOLERANT_OPERATORS or (left == access and bool(re.fullmatch(_ASSIGNMENT, operator.text)))


def is_variable_tested(variable: Node) -> bool:
    word = rf"(?<![\w$.]){re.escape(variable.text)}(?![\w$])"
    return bool(re.search(rf"(?:typeof |!|if \(){word}|{word}\s*(?:\?|&&|\|\||[!=]=)", variable.tree.text))


def uses_mocks(text: str) -> bool:
    """A mock has members that the real thing lacks."""
    return bool(re.search(_MOCKING, text))


def is_reassigned(value: Node) -> bool:
    """Plain JavaScript may put anything in a variable, while the compiler goes by its first value."""
    name = re.match(r"(?:this\.)?[\w$]+", value.text)
    if not name:
        return False
    assignments = re.findall(
        rf"(\bconst\s+)?(?<![\w$.]){re.escape(name[0])}\s*=(?![=>{{\"]|\s*null\b)", value.tree.text
    )
    return assignments.count("") > 1


def is_excused(node: Node) -> bool:
    """By a comment on the statement, or by a test that expects nothing to be there."""
    lines = ["", *node.tree.text.split("\n")]
    if re.search(_EXPECTS_NOTHING, lines[node.line]):
        return True
    for part in [node, *node.ancestors()]:
        if part.kind == Kind.BLOCK or part == node.tree.root:
            break
        if is_ignored(lines[part.line]) or re.search("@ts-(?:ignore|expect-error)", lines[part.line - 1]):
            return True
    return False


def _with_wrappers(node: Node) -> Node:
    while node.parent.kind in _TRANSPARENT:
        node = node.parent
    return node
