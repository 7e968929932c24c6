"""The imports in Python code, read from its syntax tree."""

from __future__ import annotations

import _ast as ast
import sys
import warnings
from functools import lru_cache

from apiproof.source.imports import Import
from apiproof.source.python import syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Parsing costs about a second and 200 MB per megabyte. Python 3.10 also crashes on a very long chain of operators.
_LONGEST_PARSED = 256 * 1024 if sys.version_info >= (3, 11) else 64 * 1024
_MOST_BRACES = 10_000  # before 3.12, parsing one f-string takes time that grows with the square of its fields
_BLOCK_FIELDS = ("body", "handlers", "cases", "orelse", "finalbody")


def scan(text: str) -> list[Import]:
    """Every import of a literal name, by line. Any text is accepted, however broken."""
    if "import" not in text:
        return []
    tree = parse(text)
    if tree is None:
        from apiproof.source.python import tolerant

        return tolerant.scan(text)
    imports = _import_statements(tree)
    if any(loader in text for loader in syntax.LOADERS):
        imports += _loader_calls(tree, text, _loader_names(imports))
    return sorted(imports, key=lambda statement: statement.line)


@lru_cache(maxsize=2)  # a file before and after a change
def parse(text: str) -> Any:
    """The syntax tree. None if the text does not parse, or would take too long."""
    if len(text) > _LONGEST_PARSED or text.count("{") > _MOST_BRACES:
        return None
    warnings.filterwarnings("ignore", module="<source>")
    if tree := _compile(text):
        return tree
    from apiproof.source.python.newer_syntax import as_older_syntax

    older_text = as_older_syntax(text)
    return _compile(older_text) if older_text != text else None


def _compile(text: str) -> Any:
    try:
        return compile(text, "<source>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def needs_type_checking(test: Any) -> bool:
    """Whether the condition is true only for a type checker: `TYPE_CHECKING`, or `TYPE_CHECKING and x`."""
    if type(test) is ast.BoolOp and type(test.op) is ast.And:
        return any(syntax.last_name(term) == "TYPE_CHECKING" for term in test.values)
    return syntax.last_name(test) == "TYPE_CHECKING"


def _is_not_type_checking(test: Any) -> bool:
    return type(test) is ast.UnaryOp and type(test.op) is ast.Not and needs_type_checking(test.operand)


def _import_statements(tree: Any) -> list[Import]:
    """Only blocks of statements are visited. Expressions are most of a tree, and cannot hold one."""
    imports = []
    pending = [(tree.body, False)]
    while pending:
        block, type_only = pending.pop()
        for node in block:
            kind = type(node)
            if kind is ast.Import:
                for alias in node.names:
                    imports.append(syntax.plain_import(alias.name, alias.asname, node.lineno, type_only))
            elif kind is ast.ImportFrom:
                module = "." * node.level + (node.module or "")
                names = [(alias.name, alias.asname) for alias in node.names]
                imports.append(syntax.from_import(module, names, node.lineno, type_only))
            elif kind is ast.If:
                pending.append((node.body, type_only or needs_type_checking(node.test)))
                pending.append((node.orelse, type_only or _is_not_type_checking(node.test)))
            elif hasattr(node, "body") or hasattr(node, "cases"):
                pending += [(getattr(node, field), type_only) for field in _BLOCK_FIELDS if hasattr(node, field)]
    return imports


def _loader_names(imports: list[Import]) -> set[str]:
    """`import_module` and `__import__`, and any other name that the file imports them under."""
    names = set(syntax.LOADERS)
    for statement in imports:
        for member, local_name in zip(statement.members, statement.bound, strict=False):
            if member in syntax.LOADERS:
                names.add(local_name)
    return names


def _loader_calls(tree: Any, text: str, loaders: set[str]) -> list[Import]:
    """Calls such as `import_module("a")`. Only the nodes on lines that mention a loader are visited."""
    marked = syntax.MarkedLines(syntax.lines_mentioning(text.split("\n"), loaders))
    imports = []
    nodes = [tree]
    for node in nodes:  # a queue: children are added to it on the way
        if type(node) is ast.Call and syntax.last_name(node.func) in loaders:
            name = _name_argument(node)
            if syntax.is_string(name) and syntax.is_module_name(name.value):
                imports.append(Import(name.value, node.lineno))
        nodes += [child for child in syntax.children(node) if marked.may_be_in(child)]
    return imports


def _name_argument(call: Any) -> Any:
    if call.args:
        return call.args[0]
    for keyword in call.keywords:
        if keyword.arg == "name":
            return keyword.value
    return None
