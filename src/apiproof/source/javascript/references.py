"""The subpaths of packages that JavaScript imports, such as `uuid/v4`, and whether it allows for their absence."""

from __future__ import annotations

import re

from apiproof.source.imports import Import
from apiproof.source.reference import Reference, is_ignored

_GUARD = r"(?i)\b(?:try|catch|if|else|switch)\b|version|throws|rejects|\?"
_CALL = r"\b(?:require|import)\s*\("
_LONGEST_LINE = 2000  # characters; a longer one is minified

# How many lines from an import's first to look for each of these.
_REACH_OF_SPECIFIER = 40
_REACH_OF_ENCLOSING_BLOCK = 400
_REACH_OF_CATCH = 2  # from its last


def scan(text: str, imports: list[Import]) -> list[Reference]:
    subpaths = [statement for statement in imports if _has_subpath(statement.module) and not statement.type_only]
    if not subpaths:
        return []
    lines = text.split("\n")
    return [
        Reference(statement.line, statement.module, is_guarded=_is_guarded(statement, lines)) for statement in subpaths
    ]


def _has_subpath(specifier: str) -> bool:
    if specifier.startswith("@"):
        return specifier.count("/") > 1
    return "/" in specifier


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
