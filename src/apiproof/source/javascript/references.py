"""The modules that JavaScript imports, the exports and members that it uses, and whether it allows for absence."""

from __future__ import annotations

import re

from apiproof.source.imports import Import
from apiproof.source.javascript.bindings import Load, Text, loads
from apiproof.source.javascript.usages import Usages
from apiproof.source.reference import Reference, is_ignored

_GUARD = r"(?i)\b(?:try|catch|if|else|switch)\b|version|throws|rejects|\?"
_CALL = r"\b(?:require|import)\s*\("
_SIGNS_OF_A_TOOL = ("Bun.", "Deno.", "import.meta.env", "import.meta.glob", "document.", "window.", "/>", "@flow")
_MODULES_OF_A_TOOL = ("bun", "vitest", "@jest/", "k6", "npm:", "jsr:", "@/", "~", "$", "virtual:", "cloudflare:")
_LONGEST_LINE = 2000  # characters; a longer one is minified

# How many lines from an import's first to look for each of these.
_REACH_OF_SPECIFIER = 40
_REACH_OF_ENCLOSING_BLOCK = 400
_REACH_OF_CATCH = 2  # from its last


def scan(text: str, language: str, imports: list[Import]) -> list[Reference]:
    source = Text(text)
    module_loads = loads(source, imports)
    if not module_loads:
        return []
    from apiproof.source.javascript.scopes import ScopedUsages

    lines = text.split("\n")
    guarded = {load.statement for load in module_loads if _is_guarded(load.statement, lines)}
    return _references(text, module_loads, ScopedUsages(source, language), guarded)


def skim(text: str, language: str, imports: list[Import]) -> list[Reference]:
    """What `scan` gives and more, without lexing the text: comments count as code, and nothing is guarded."""
    source = Text(text)
    return _references(text, loads(source, imports), Usages(source, language), set())


def _references(text: str, module_loads: list[Load], usages: Usages, guarded: set[Import]) -> list[Reference]:
    needs_tool = _needs_tool(text)
    references = []
    for load in module_loads:
        statement = load.statement
        module = Reference(statement.line, statement.module, loader=load.loader, needs_tool=needs_tool)
        references.append(module.replace(is_guarded=statement in guarded))
        references += usages.references(load, module)
    return references


def _needs_tool(text: str) -> bool:
    if text.startswith("#!") and not text.partition("\n")[0].rstrip().endswith("node"):
        return True
    if any(sign in text for sign in _SIGNS_OF_A_TOOL):
        return True
    return any(f"from '{module}" in text or f'from "{module}' in text for module in _MODULES_OF_A_TOOL)


def _is_guarded(statement: Import, lines: list[str]) -> bool:
    """A `require` or `import()` is guarded by its own lines, a `.catch`, or the lines that it is indented under."""
    index = statement.line - 1
    nearby = lines[index : statement.line + _REACH_OF_SPECIFIER]
    if nearby and len(nearby[0]) > _LONGEST_LINE:
        return True  # the layout tells nothing
    length = _length_in_lines(statement, nearby)
    statement_lines = nearby[:length]
    if any(map(is_ignored, statement_lines)):
        return True
    if not re.search(_CALL, "\n".join(statement_lines)):
        return False  # a static import cannot be guarded
    catches = [line for line in nearby[length : length + _REACH_OF_CATCH] if ".catch(" in line]
    for line in statement_lines + catches + _enclosing_lines(lines, index):
        if re.search(_GUARD, line[:_LONGEST_LINE].replace(statement.module, "")):
            return True
    return False


def _length_in_lines(statement: Import, nearby: list[str]) -> int:
    for length, line in enumerate(nearby, 1):
        if statement.module in line:
            return length
    return 1


def _enclosing_lines(lines: list[str], index: int) -> list[str]:
    """The lines that open the blocks around this one, as their indentation tells."""
    enclosing = []
    indent = _indent(lines[index])
    for line in reversed(lines[max(index - _REACH_OF_ENCLOSING_BLOCK, 0) : index]):
        if not indent:
            break
        if line.strip() and _indent(line) < indent:
            enclosing.append(line)
            indent = _indent(line)
    return enclosing


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
