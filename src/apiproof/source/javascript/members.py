"""Where JavaScript uses one given member of a package, through the names that its imports bind."""

from __future__ import annotations

import re

from apiproof.source.imports import Import
from apiproof.source.javascript.tokens import code_only
from apiproof.source.reference import Reference

_LONGEST_IMPORT = 40  # lines after its first
_LONGEST_CALL = 4000  # characters
_EXPORT_AND_ALIAS = r"([\w$]+)(?:\s*(?:as\s|:)\s*([\w$]+))?"  # `a`, `a as b` or `a: b`


def find_uses(name: str, keyword: str, text: str, language: str, imports: list[Import]) -> list[Reference]:
    """`name` is a module, a member such as `js-yaml.safeLoad`, or empty for anything that the imports bind.

    With a `keyword`, only calls that have it as a key of an object among their arguments count.
    """
    file = _File(text, language)
    references = []
    for statement in imports:
        if name and not f"{name}.".startswith(f"{statement.module}."):
            continue
        if name == statement.module and not keyword:
            lines = [statement.line]
        else:
            member = name.removeprefix(statement.module).removeprefix(".")
            lines = file.lines_using(member, keyword, statement)
        references += [Reference(line, name, keyword=keyword) for line in lines]
    return references


class _File:
    def __init__(self, text: str, language: str) -> None:
        self._code = code_only(text, language)
        self._code_lines = self._code.split("\n")
        self._lines = text.split("\n")

    def lines_using(self, member: str, keyword: str, statement: Import) -> list[int]:
        before, after = self._around_specifier(statement)
        lines = []
        if member and not keyword and re.match(rf"\)+\.{re.escape(member)}\b", after):  # `require('a').member`
            lines.append(statement.line)
        spellings = _spellings(member, statement, _named_imports(before))
        if spellings:
            lines += self._lines_with(spellings, keyword)
        return lines

    def _around_specifier(self, statement: Import) -> tuple[str, str]:
        """The code before and after the quoted name of the module, from the start of the import's first line."""
        nearby = slice(statement.line - 1, statement.line + _LONGEST_IMPORT)
        code = "\n".join(self._code_lines[nearby])
        specifier = re.search(rf"""['"`]{re.escape(statement.module)}['"`]""", "\n".join(self._lines[nearby]))
        if not specifier:
            return code, ""
        return code[: specifier.start()], code[specifier.end() :]

    def _lines_with(self, spellings: list[str], keyword: str) -> list[int]:
        alternatives = "|".join(map(re.escape, spellings))
        lines = []
        line, counted_to = 1, 0
        for match in re.finditer(rf"(?<![\w$.])(?:{alternatives})(?![\w$])", self._code):
            line += self._code.count("\n", counted_to, match.start())
            counted_to = match.start()
            if not keyword or _is_called_with(keyword, self._code[match.end() : match.end() + _LONGEST_CALL]):
                lines.append(line)
        return lines


def _named_imports(clause: str) -> dict[str, str]:
    """For each local name between the braces, the export that it stands for."""
    in_braces = clause.partition("{")[2].partition("}")[0]
    return {alias or export: export for export, alias in re.findall(_EXPORT_AND_ALIAS, in_braces)}


def _spellings(member: str, statement: Import, named_imports: dict[str, str]) -> list[str]:
    """How the file would write the member: on a default or namespace import, or by its own name for a named one."""
    spellings = []
    for local_name in statement.bound:
        is_whole_module = named_imports.get(local_name, "default") == "default"
        if is_whole_module:
            spellings.append(f"{local_name}.{member}".rstrip("."))
    wanted_export, dot, rest = member.partition(".")
    for local_name, export in named_imports.items():
        if export == wanted_export or not member:
            spellings.append(local_name + dot + rest)
    return spellings


def _is_called_with(keyword: str, following_code: str) -> bool:
    return bool(re.search(rf"[{{,]\s*{re.escape(keyword)}\s*[:,}}]", _call_at_start(following_code)))


def _call_at_start(code: str) -> str:
    """The `.b(c` of `.b(c) + d`. Empty if the code does not start with a whole call."""
    if not re.match(r"[\w$.]*\(", code):
        return ""
    depth = 0
    for offset, char in enumerate(code):
        if char == "(":
            depth += 1
        elif char == ")":
            depth -= 1
            if not depth:
                return code[:offset]
    return ""
