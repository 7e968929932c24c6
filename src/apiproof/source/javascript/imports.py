"""The imports in JavaScript, TypeScript, JSX and Flow."""

from __future__ import annotations

from apiproof.source.imports import Import
from apiproof.source.javascript.lexer import COMMENT, keywords, lazy

_CLAUSE_PIECE = lazy(rf"""([\w$\s*,]*)(?:([{{}}])|(['"])((?:[^\\\n]|\\.)*?)\3|{COMMENT})""")

# Unlike COMMENT, this cannot be made to end early or late by a failure further on.
_GAP = r"(?:\s|//.*\n|/\*[^*]*\*+(?:[^*/][^*]*\*+)*/)*"
_CALL = lazy(
    rf"""(?x) (?:import(?:\.defer|\.source)?|require(?:\?\.)?) {_GAP} \( {_GAP}
    (?P<literal> '(?:[^'\\\n]|\\.)+' | "(?:[^"\\\n]|\\.)+" | `(?:[^`\\\n$]|\\.|\$(?!\{{))+` ) {_GAP} (?=[,)])
    (?: [^()]* \) \s* (?: \.\s*(?P<member>[\w$]+) | (?P<type_operator>[<[]|[|&](?![|&])) ) )?"""
)
_IMPORT_EQUALS = lazy(r"import\s+(type\s+)?([\w$]+)\s*=\s*")
_TYPE_DECLARATION = lazy(r"(?s).*\b(?:(?:const|let|var)\s+[\w$]+\s*:|type\s+[\w$]+\s*(?:<[^<>]*>\s*)?=)")
_DECLARATION = lazy(
    r"(?s).*(?:\b(?:const|let|var)\b|,)\s*([\w$]+|\{(?:[^{}]|\{[^{}]*\})*\})\s*(?::[^=,;{}]*)?=\s*(?:await)?"
)
_COMMENTS = lazy(COMMENT)

_TYPE_MODIFIERS = ("type", "typeof")
_MODIFIERS = (*_TYPE_MODIFIERS, "defer", "source")
_TYPE_KEYWORDS = ("typeof", "keyof", "as", "satisfies", "extends")
_PROMISE_METHODS = ("then", "catch", "finally")
_LOOK_BACK = 1000
_MOST_QUOTED_NAMES = 1000


def scan(text: str, *, jsx: bool, first_line: int = 1) -> list[Import]:
    """Every import with a literal specifier, in source order. Any text is accepted, however broken."""
    imports = []
    starts = keywords(text, jsx=jsx)
    line, previous = first_line, 0
    for start, following in zip(starts, [*starts[1:], len(text)], strict=False):
        line += text.count("\n", previous, start)
        is_call = text[start] == "r" or text.startswith("import(", start)
        found = None if is_call else _statement(text, start, following, line)
        if found or (found := _call(text, start, previous, line)):
            imports.append(found)
        previous = start
    return imports


def _statement(text: str, start: int, following: int, line: int) -> Import | None:
    """Read `import … 'x'` or `export … 'x'`."""
    clause, pos, in_braces = "", start + len("import"), False
    quoted_names = 0
    # Only between braces can a keyword be a name. Anywhere else it means that this statement was left unfinished.
    while match := _CLAUSE_PIECE.match(text, pos, following if pos <= following and not in_braces else len(text)):
        pos = match.end()
        words, brace, quote, module = match.groups()
        clause += words
        if brace:
            if in_braces != (brace == "}") or (brace == "{" and "{" in clause):
                return None
            in_braces = not in_braces
        elif quote and in_braces and (quoted_names := quoted_names + 1) > _MOST_QUOTED_NAMES:
            return None
        elif quote and not in_braces and clause[-20:].split()[-1:] != ["as"]:
            return _from_clause(clause, module, line, exported=text[start] == "e") if module else None
        clause += brace or (" _ " if quote else " ")
    return None


def _from_clause(clause: str, module: str, line: int, *, exported: bool) -> Import | None:
    clause = clause.strip()
    if not clause:
        return None if exported else Import(module, line)
    if not clause.endswith("from") or clause[-5:-4].isalnum():
        return None
    head, brace, named = clause[: -len("from")].partition("{")
    words = head.replace(",", " , ").replace("*", " * ").split()
    modifies_something = words[1] != "," if len(words) > 1 else bool(words and brace)
    modifier = words.pop(0) if modifies_something and words[0] in _MODIFIERS else ""
    plain = [entry.split() for entry in " ".join(words).split(",") if entry.strip()]
    braced = [entry.split() for entry in named.partition("}")[0].split(",") if entry.strip()]
    type_only = modifier in _TYPE_MODIFIERS or (bool(braced) and not plain and all(map(_is_type, braced)))
    return Import(module, line, () if exported else tuple([entry[-1] for entry in plain + braced]), type_only)


def _is_type(entry: list[str]) -> bool:
    """`type A` and `type A as B` are types; `type` and `type as B` are a value of that name."""
    return entry[0] in _TYPE_MODIFIERS and len(entry) % 2 == 0


def _call(text: str, start: int, previous: int, line: int) -> Import | None:
    """Read `require('x')` or `import('x')`. What it means may depend on the text since the previous keyword."""
    if text[start] == "e" or not (call := _CALL.match(text, start)):
        return None
    module = call["literal"][1:-1]
    before = text[max(previous, start - _LOOK_BACK) : start]
    if text[start] == "r" and before.startswith("import") and (equals := _IMPORT_EQUALS.fullmatch(before)):
        return Import(module, line - before.count("\n"), (equals[2],), bool(equals[1]))
    code = _without_final_comment(before)
    if text[start] == "r":
        return Import(module, line, _declared(code) if code.endswith("=") else ())
    if code.endswith("await"):
        return Import(module, line, _declared(code))
    if member := call["member"]:
        return Import(module, line, (), member not in _PROMISE_METHODS)
    return Import(module, line, (), bool(call["type_operator"]) or _expects_type(code))


def _expects_type(code: str) -> bool:
    if code.endswith(("<", "|", "&", "?:")):
        return not code.endswith(("||", "&&"))
    if code.endswith((":", "=")):
        return bool(_TYPE_DECLARATION.fullmatch(code[-100:]))
    return code.endswith(_TYPE_KEYWORDS)


def _without_final_comment(before: str) -> str:
    code = before.rstrip()
    if code.endswith("*/"):
        return code.rpartition("/*")[0].rstrip()
    if "\n" in before[len(code) :] and (comment := code.find("//", code.rfind("\n") + 1)) >= 0:
        return code[:comment].rstrip()
    return code


def _declared(code: str) -> tuple[str, ...]:
    """The names in the `const … =` that the code ends with."""
    match = _DECLARATION.fullmatch(code)
    if not match:
        return ()
    target = _COMMENTS.sub("", match[1]) if "/" in match[1] else match[1]
    names = [entry.partition("=")[0].rpartition(":")[2].strip("{}. \t\n") for entry in target.split(",")]
    return tuple([name for name in names if name.replace("$", "_").isidentifier()])
