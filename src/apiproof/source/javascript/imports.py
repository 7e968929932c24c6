"""The imports in JavaScript, TypeScript, JSX and Flow. The lexer finds the keywords, and this reads what follows."""

from __future__ import annotations

from apiproof.source.imports import Import
from apiproof.source.javascript.lexer import COMMENT, keywords, lazy_pattern

# Some words, and then a brace, a string or a comment.
_CLAUSE_PIECE = lazy_pattern(rf"""([\w$\s*,]*)(?:([{{}}])|(['"])((?:[^\\\n]|\\.)*?)\3|{COMMENT})""")

# Spaces and comments. Unlike COMMENT, this cannot be made to end early or late by a failure further on.
_GAP = r"(?:\s|//.*\n|/\*[^*]*\*+(?:[^*/][^*]*\*+)*/)*"
_CALL = lazy_pattern(
    rf"""(?x) (?:import(?:\.defer|\.source)?|require(?:\?\.)?) {_GAP} \( {_GAP}
    (?P<literal> '(?:[^'\\\n]|\\.)+' | "(?:[^"\\\n]|\\.)+" | `(?:[^`\\\n$]|\\.|\$(?!\{{))+` ) {_GAP} (?=[,)])
    (?: [^()]* \) \s* (?: \.\s*(?P<member>[\w$]+) | (?P<type_operator>[<[]|[|&](?![|&])) ) )?"""
)

# These three match the text before a call.
_IMPORT_EQUALS = lazy_pattern(r"import\s+(?P<type>type\s+)?(?P<name>[\w$]+)\s*=\s*")
_TYPE_DECLARATION = lazy_pattern(r"(?s).*\b(?:(?:const|let|var)\s+[\w$]+\s*:|type\s+[\w$]+\s*(?:<[^<>]*>\s*)?=)")
_DECLARATION = lazy_pattern(
    r"(?s).*(?:\b(?:const|let|var)\b|,)\s*(?P<target>[\w$]+|\{(?:[^{}]|\{[^{}]*\})*\})\s*(?::[^=,;{}]*)?=\s*(?:await)?"
)
_COMMENT = lazy_pattern(COMMENT)

_TYPE_MODIFIERS = ("type", "typeof")
_MODIFIERS = (*_TYPE_MODIFIERS, "defer", "source")
_KEYWORDS_BEFORE_A_TYPE = ("typeof", "keyof", "as", "satisfies", "extends")
_PROMISE_METHODS = ("then", "catch", "finally")
_MOST_QUOTED_NAMES = 1000

# How many characters to look back for each of these, which keeps the scan linear.
_REACH_OF_DECLARATION = 1000
_REACH_OF_TYPE_DECLARATION = 100
_REACH_OF_AS = 20


def scan(text: str, *, jsx: bool, first_line: int = 1) -> list[Import]:
    """Every import with a literal specifier, in source order. Any text is accepted, however broken."""
    imports = []
    starts = keywords(text, jsx=jsx)
    line, previous = first_line, 0
    for start, following in zip(starts, [*starts[1:], len(text)], strict=False):
        line += text.count("\n", previous, start)
        statement = None
        if not text.startswith(("require", "import("), start):
            statement = _read_statement(text, start, following, line)
        if statement is None and not text.startswith("export", start):
            statement = _read_call(text, start, previous, line)
        if statement is not None:
            imports.append(statement)
        previous = start
    return imports


def _read_statement(text: str, start: int, next_keyword: int, line: int) -> Import | None:
    """Read `import … 'x'` or `export … 'x'`. The clause is what lies between, without comments and strings."""
    clause = ""
    pos = start + len("import")
    in_braces = False
    quoted_names = 0
    while True:
        # Only between braces can a keyword be a name. Anywhere else it means that this statement was left unfinished.
        end = len(text) if in_braces or pos > next_keyword else next_keyword
        match = _CLAUSE_PIECE.match(text, pos, end)
        if not match:
            return None
        pos = match.end()
        words, brace, quote, string = match.groups()
        clause += words
        if brace:
            if not _is_brace_expected(brace, clause, in_braces):
                return None
            in_braces = not in_braces
            clause += brace
        elif not quote:  # a comment
            clause += " "
        elif in_braces or clause[-_REACH_OF_AS:].split()[-1:] == ["as"]:  # a name such as 'a-b'
            if in_braces:
                quoted_names += 1
            if quoted_names > _MOST_QUOTED_NAMES:
                return None
            clause += " _ "
        else:
            return _read_clause(clause.strip(), string, line, is_export=text.startswith("export", start))


def _is_brace_expected(brace: str, clause: str, in_braces: bool) -> bool:
    """A clause has one pair at most."""
    if brace == "}":
        return in_braces
    return "{" not in clause


def _read_clause(clause: str, module: str, line: int, *, is_export: bool) -> Import | None:
    """The clause is like `type A, { b as c } from`, or empty."""
    if not module or (is_export and not clause):
        return None
    if not clause:
        return Import(module, line)
    names = clause.removesuffix("from")
    if names == clause or names[-1:].isalnum():
        return None
    outside, brace, inside = names.partition("{")
    words = outside.replace(",", " , ").replace("*", " * ").split()
    modifier = words.pop(0) if _starts_with_modifier(words, has_braces=bool(brace)) else ""
    plain = _entries(" ".join(words))
    braced = _entries(inside.partition("}")[0])
    has_only_types = bool(braced) and not plain and all(map(_is_type, braced))
    type_only = modifier in _TYPE_MODIFIERS or has_only_types
    if is_export:
        return Import(module, line, (), type_only)
    return Import(module, line, tuple([entry[-1] for entry in plain + braced]), type_only)


def _starts_with_modifier(words: list[str], *, has_braces: bool) -> bool:
    """In `import type from` and `import type, { a } from`, the word is a name."""
    if not words or words[0] not in _MODIFIERS:
        return False
    if len(words) == 1:
        return has_braces
    return words[1] != ","


def _entries(listed: str) -> list[list[str]]:
    """The words of each entry of `a, b as c`."""
    return [entry.split() for entry in listed.split(",") if entry.strip()]


def _is_type(entry: list[str]) -> bool:
    """`type A` and `type A as B` are types; `type` and `type as B` are a value of that name."""
    return entry[0] in _TYPE_MODIFIERS and len(entry) % 2 == 0


def _read_call(text: str, start: int, previous_keyword: int, line: int) -> Import | None:
    """Read `require('x')` or `import('x')`. What it binds, and whether it is a type, depends on the text before it."""
    call = _CALL.match(text, start)
    if not call:
        return None
    module = call["literal"][1:-1]
    before = text[max(previous_keyword, start - _REACH_OF_DECLARATION) : start]
    if text.startswith("require", start):
        return _required(module, before, line)
    code = _without_final_comment(before)
    if code.endswith("await"):
        return Import(module, line, _declared_names(code))
    if call["member"]:  # a value would be a promise, so any other member is a type's
        return Import(module, line, (), call["member"] not in _PROMISE_METHODS)
    return Import(module, line, (), bool(call["type_operator"]) or _expects_type(code))


def _required(module: str, before: str, line: int) -> Import:
    if before.startswith("import") and (equals := _IMPORT_EQUALS.fullmatch(before)):  # TypeScript's own form
        return Import(module, line - before.count("\n"), (equals["name"],), bool(equals["type"]))
    code = _without_final_comment(before)
    if code.endswith("="):
        return Import(module, line, _declared_names(code))
    return Import(module, line)


def _expects_type(code: str) -> bool:
    if code.endswith(("<", "|", "&", "?:")):
        return not code.endswith(("||", "&&"))
    if code.endswith((":", "=")):
        return bool(_TYPE_DECLARATION.fullmatch(code[-_REACH_OF_TYPE_DECLARATION:]))
    return code.endswith(_KEYWORDS_BEFORE_A_TYPE)


def _without_final_comment(before: str) -> str:
    code = before.rstrip()
    if code.endswith("*/"):
        return code.rpartition("/*")[0].rstrip()
    if "\n" in before[len(code) :]:
        comment = code.find("//", code.rfind("\n") + 1)
        if comment >= 0:
            return code[:comment].rstrip()
    return code


def _declared_names(code: str) -> tuple[str, ...]:
    """The names in the `const … =` that the code ends with."""
    match = _DECLARATION.fullmatch(code)
    if not match:
        return ()
    target = match["target"]
    if "/" in target:
        target = _COMMENT.sub("", target)
    names = []
    for entry in target.split(","):
        without_default = entry.partition("=")[0]
        name = without_default.rpartition(":")[2].strip("{}. \t\n")
        if name.replace("$", "_").isidentifier():
            names.append(name)
    return tuple(names)
