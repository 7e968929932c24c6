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
_ASKS_WHAT_IS_THERE = r"(?i)version|\btypeof\b|['\"] in\b|hasOwn|\bis_?v\d|legacy|supports"
_EXPECTS_FAILURE = r"(?i)throws?\b|rejects|toThrow|Undefined|\bundefined\b|\.not\.|skip"
_ONLY_REPORTS = r"(?:console\.|log(?:ger)?\b|throw\b|process\.exit|next\(|reject\(|(?:return\s+)?(?:res|reply)\.)"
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


def is_asked_for(name: str, text: str) -> bool:
    """Whether the file tests for the member anywhere, and so knows that it may be absent."""
    word = re.escape(name)
    member = rf"[\w$.?()]*\.{word}(?![\w$])"
    tests = (
        rf"\btypeof\s+{member}(?!\s*[.(])",
        rf"['\"]{word}['\"]\s+in\b",
        rf"\bif\s*\(!?{member}\s*\)",
        rf"\.{word}\s*(?:&&|\?(?![.?])|[!=]==?\s*(?:undefined|null))",
    )
    return any(re.search(test, text) for test in tests)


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


def is_guarded(node: Node) -> bool:
    lines = node.tree.text.split("\n")
    child = node
    is_in_statement = True
    if is_ignored(lines[node.line - 1]):
        return True
    for parent in node.ancestors():
        is_in_statement &= parent.kind != Kind.BLOCK and parent != node.tree.root
        if (is_in_statement and is_ignored(lines[parent.line - 1])) or _guards(parent, child):
            return True
        child = parent
    return False


def _guards(parent: Node, child: Node) -> bool:
    first, *others = parent.children
    if parent.kind == Kind.TRY:
        return child == first and any(clause.kind == Kind.CATCH and _falls_back(clause) for clause in others)
    if parent.kind in _BRANCHES or parent.kind == Kind.BINARY:
        return child != first and bool(re.search(_ASKS_WHAT_IS_THERE, first.text))
    if parent.kind == Kind.CALL and child != first:
        return bool(re.search(_EXPECTS_FAILURE, first.text[-40:] + parent.tree.text[parent.end :][:30].split("\n")[0]))
    return False


def _falls_back(catch: Node) -> bool:
    """A handler that only logs or rethrows is no fallback."""
    statements = catch.children[-1].children
    return not statements or not all(re.match(_ONLY_REPORTS, statement.text) for statement in statements)


def _with_wrappers(node: Node) -> Node:
    while node.parent.kind in _TRANSPARENT:
        node = node.parent
    return node
