"""Tells code that has a fallback from code that only looks as if it had one.

The hook gives both the benefit of the doubt. But a call that worked, and now lands in `except Exception: pass`, has
broken a feature. So such code is rewritten, in memory and line for line, into some that the checks see no guard in.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from apiproof.source.code import JSX, PYTHON, TYPESCRIPT, Code
from apiproof.source.javascript.guards import guards_of
from apiproof.source.python import guards
from apiproof.source.python.references import parse

_CATCH_ALL = re.compile(r"\bexcept(?: +(?:Base)?Exception\b| *(?=:))")
_ANY_HANDLER = re.compile(r"\bexcept\b[\w ,.()]*?(?= as \w+ *:| *:)")
_MAY_GUARD = re.compile(r"\bexcept\b *(?::|.*(?:Exception|Import|ModuleNot|Attribute|Type))|\n[ \t]+(?:from|import) ")
_NO_GUARD = "except SystemExit"
_CATCH = re.compile(r"(\})\s*catch\s*(?:\([^()]*\)\s*)?\{")
_LOAD = re.compile(r"\b(?:require|import)\s*\(")
_CALL_THAT_IS_NO_REPORT = re.compile(r"(?<![\w$.])(?!console\b|log|if\b)[\w$.]+\s*\(")
_GOES_ON_IF_IT_FAILS = re.compile(r"\breturn\b")


def without_false_guards(code: Code) -> Code:
    if code.language == PYTHON:
        text = _python(code.text)
    elif code.language in (JSX, TYPESCRIPT):
        text = _javascript(code.text, code.language)
    else:
        return code
    return code if text == code.text else Code(code.language, (text,))


def other_ways(code: Code, line: int, *, is_reached: bool) -> list[range] | None:
    """If the line is in a top-level `try` that only imports one thing or another, the lines of the other branches.

    `is_reached` says that the tests around the line are known to lead to it.
    """
    tree = parse(code.text) if code.language == PYTHON else None
    for attempt in _top_level(tree.body, line, is_reached) if tree else ():
        if not isinstance(attempt, ast.Try) or not all(map(_only_imports, attempt.handlers)):
            continue
        blocks = [attempt.body, *(handler.body for handler in attempt.handlers)]
        branches = [range(block[0].lineno, (block[-1].end_lineno or 0) + 1) for block in blocks]
        if any(line in branch for branch in branches):
            return [branch for branch in branches if line not in branch]
    return None


def _top_level(block: list[ast.stmt], line: int, enters_tests: bool) -> list[ast.stmt]:
    for statement in block:
        if enters_tests and isinstance(statement, ast.If) and statement.lineno < line <= (statement.end_lineno or 0):
            return _top_level(statement.body + statement.orelse, line, enters_tests)
    return block


def _only_imports(handler: ast.ExceptHandler) -> bool:
    return all(isinstance(statement, ast.Import | ast.ImportFrom) for statement in handler.body)


def statements_in(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """At any depth. Expressions are most of a tree, so this is much quicker than `ast.walk`."""
    for statement in block:
        yield statement
        for inner in blocks_in(statement):
            yield from statements_in(inner)


def blocks_in(statement: ast.stmt) -> list[list[ast.stmt]]:
    owners = [statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    blocks = [getattr(owner, field, None) for owner in owners for field in ("body", "orelse", "finalbody")]
    return [block for block in blocks if block]


def _python(text: str) -> str:
    tree = parse(text) if _MAY_GUARD.search(text) else None
    if tree is None:
        return text
    lines = text.split("\n")
    for node in statements_in(tree.body):
        if isinstance(node, ast.Try):
            _rewrite_handlers(node, lines)
        elif isinstance(node, ast.If) and _imports_on_demand(node):
            # Under a test of `__name__` an import is not taken for optional, unless the rest asks for a version.
            lines[node.lineno - 1] = re.sub(r"if\b", "if __name__ and ", lines[node.lineno - 1], count=1)
    return "\n".join(lines)


def _rewrite_handlers(attempt: ast.Try, lines: list[str]) -> None:
    for handler in attempt.handlers:
        index = handler.lineno - 1
        if _only_raises(handler):
            lines[index] = _ANY_HANDLER.sub(_NO_GUARD, lines[index], count=1)
        elif not _is_a_probe(attempt) and not _falls_back(handler, attempt):
            lines[index] = _CATCH_ALL.sub(_NO_GUARD, lines[index], count=1)


def _imports_on_demand(branch: ast.If) -> bool:
    """As `if options.plot: import matplotlib` does. With an import in each branch, it chooses between set-ups."""
    is_plain_test = not isinstance(branch.test, ast.Constant | ast.NamedExpr)
    return is_plain_test and guards.has_import(branch.body) and not guards.has_import(branch.orelse)


def _only_raises(handler: ast.ExceptHandler) -> bool:
    """As `except ImportError: raise SystemExit("install kit")` does. Skipping a test is no failure."""
    last = handler.body[-1]
    is_plain = all(isinstance(step, ast.Expr | ast.Assign) for step in handler.body[:-1])
    return is_plain and bool(re.match(r"(?!.*(?i:skip))(?:raise|(?:sys\.)?exit\([^0)])", ast.unparse(last)))


def _is_a_probe(attempt: ast.Try) -> bool:
    """It is there to find out what is installed: it imports something optional, or calls nothing and sets a value."""
    if guards.has_import(attempt.body):
        return True
    calls_nothing = not any(isinstance(node, ast.Call) for node in _nodes_in(attempt.body))
    return calls_nothing and not guards.exits(attempt.body)


def _falls_back(handler: ast.ExceptHandler, attempt: ast.Try) -> bool:
    if guards.has_import(handler.body):
        return True
    if guards.exits(attempt.body) and not guards.exits(handler.body):
        return True  # what follows the `try` is the other way
    return not _owners_in(attempt.body).isdisjoint(_owners_in(handler.body))


def _owners_in(block: list[ast.stmt]) -> set[str]:
    """What the block calls or takes attributes from, but for loggers: the `kit` of `kit.new()`."""
    owners = set()
    for node in _nodes_in(block):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            owners.add(node.value.id)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            owners.add(node.func.id)
    return {owner for owner in owners if not re.search(r"(?i)log|^(print|str|self)$", owner)} | _on_self(block)


def _on_self(block: list[ast.stmt]) -> set[str]:
    """The `self.client` of `self.client.new()`."""
    owners = set()
    for node in _nodes_in(block):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Attribute) and "log" not in node.value.attr:
            owners.add(ast.unparse(node.value))
    return owners


def _nodes_in(block: list[ast.stmt]) -> list[ast.AST]:
    return list(ast.walk(ast.Module(block, [])))


def _javascript(text: str, language: str) -> str:
    if "catch" not in text:
        return text
    lexed = guards_of(text, language)
    for catch in reversed(list(_CATCH.finditer(lexed.code))):
        opener = lexed.brackets.innermost(catch.start() - 1)
        start, end = catch.end(), lexed.brackets.closer(catch.end() - 1)
        attempt, handler = lexed.code[opener : catch.start()], lexed.code[start:end]
        if _LOAD.search(attempt) or _CALL_THAT_IS_NO_REPORT.search(handler):
            continue
        if _GOES_ON_IF_IT_FAILS.search(attempt) and not _GOES_ON_IF_IT_FAILS.search(handler):
            continue
        text = text[:start] + "throw 0" + "\n" * handler.count("\n") + text[end:]
    return text
