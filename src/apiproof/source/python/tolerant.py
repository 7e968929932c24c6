"""The imports in Python code that `ast` cannot parse: newer syntax, Python 2, IPython or half-written code.

Comments and strings are emptied first, and patterns then find the imports in what is left.
"""

from __future__ import annotations

import re

from apiproof.source.imports import Import
from apiproof.source.python.syntax import LOADERS, from_import, is_module_name, plain_import

# A comment, a string of any of the four kinds (closed or not), or a backslash that continues a line.
_NOT_CODE = re.compile(
    r"""\#[^\n]*
    | \"\"\"[^"\\]*(?:(?:\\[\s\S]?|"(?!""))[^"\\]*)*(?:\"\"\")?
    | '''[^'\\]*(?:(?:\\[\s\S]?|'(?!''))[^'\\]*)*(?:''')?
    | "[^"\\\n]*(?:\\[\s\S]?[^"\\\n]*)*"?
    | '[^'\\\n]*(?:\\[\s\S]?[^'\\\n]*)*'?
    | \\\n""",
    re.VERBOSE,
)
_SOFT_BREAK = "\r"  # stands for a line break that does not end the statement; the text itself has no "\r"
_NO_BREAK_SPACE = "\xa0"  # comes with code that is pasted from a web page
_STATEMENT = re.compile(
    r"(?:^|[;:])[ \t\f\r]*(?:lazy[ \t]+)?"
    r"(?:(?P<import>import)[ \t\r](?P<modules>[^\n;]*)"
    r"|(?P<from>from)\b(?P<module>[\w. \t\r]*?)\bimport\b[ \t\r]*(?:\((?P<listed>[\w\s,]*)\)|(?P<names>[^\n;]*)))",
    re.MULTILINE,
)
_LOADER_CALL = re.compile(rf"""\b(?:{"|".join(LOADERS)})\(\s*(?:name\s*=\s*)?["'](?P<module>[\w.]+)["']\s*[,)]""")
_IF_TYPE_CHECKING = re.compile(r"[ \t]*(?:el)?if[ (]+(?:\w+\.)?TYPE_CHECKING\b(?! or\b)")
_NAME_AND_ALIAS = re.compile(r"\s*([\w.]+)(?:\s+as\s+(\w+))?\s*")


def scan(text: str) -> list[Import]:
    code = _NOT_CODE.sub(_emptied, text).replace(_NO_BREAK_SPACE, " ")
    type_only_lines = _type_only_lines(code)
    matches = [*_STATEMENT.finditer(code), *_LOADER_CALL.finditer(code)]
    imports = []
    line, counted_to = 1, 0
    for match in sorted(matches, key=_keyword_offset):
        offset = _keyword_offset(match)
        line += code.count("\n", counted_to, offset) + code.count(_SOFT_BREAK, counted_to, offset)
        counted_to = offset
        if match.re is _STATEMENT:
            imports += _read_statement(match, line, type_only=line in type_only_lines)
        elif is_module_name(match["module"]):
            imports.append(Import(match["module"], line))
    return imports


def _emptied(match: re.Match[str]) -> str:
    """Drop a comment, and empty a string unless it could be the name of a module. Line breaks stay countable."""
    token = match[0]
    breaks = _SOFT_BREAK * token.count("\n")
    if token[0] in "#\\":
        return breaks
    if is_module_name(token[1:-1]):
        return token
    return f'"{breaks}"'


def _keyword_offset(match: re.Match[str]) -> int:
    if match.re is _LOADER_CALL:
        return match.start()
    if match["import"]:
        return match.start("import")
    return match.start("from")


def _read_statement(match: re.Match[str], line: int, *, type_only: bool) -> list[Import]:
    if match["import"]:
        return [plain_import(name, alias, line, type_only) for name, alias in _names_and_aliases(match["modules"])]
    module = "".join(match["module"].split())
    is_only_dots = set(module) == {"."}
    if not is_only_dots and not is_module_name(module):
        return []
    return [from_import(module, _names_and_aliases(match["listed"] or match["names"] or ""), line, type_only)]


def _names_and_aliases(listed: str) -> list[tuple[str, str | None]]:
    """The entries of `a, b as c`, without any that is malformed."""
    entries: list[tuple[str, str | None]] = []
    for entry in listed.split(","):
        if match := _NAME_AND_ALIAS.fullmatch(entry):
            name, alias = match.groups()
            if is_module_name(name) and not name.startswith("."):
                entries.append((name, alias))
    return entries


def _type_only_lines(code: str) -> set[int]:
    """The lines under `if TYPE_CHECKING:`, as their indentation tells."""
    numbers: set[int] = set()
    if "TYPE_CHECKING" not in code:
        return numbers
    number = 1
    indent_of_if = None
    for line in code.split("\n"):
        indent = len(line) - len(line.lstrip())
        if indent_of_if is not None and line.strip() and indent <= indent_of_if:
            indent_of_if = None
        if indent_of_if is None and _IF_TYPE_CHECKING.match(line):
            indent_of_if = indent
        next_number = number + 1 + line.count(_SOFT_BREAK)
        if indent_of_if is not None:
            numbers.update(range(number, next_number))
        number = next_number
    return numbers
