"""Which export each local name of an import stands for. `imports` has found the statements; this reads them closely."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

from apiproof.source.imports import Import
from apiproof.source.javascript.lexer import COMMENT, lazy_pattern
from apiproof.source.reference import DYNAMIC_IMPORT, IMPORT, REQUIRE
from apiproof.support.struct import Struct

_MOST_IMPORTS = 500
_LONGEST_STATEMENT = 10_000  # characters
_REACH_OF_DECLARATION = 1000

_COMMENT = lazy_pattern(COMMENT)
_KEYWORD = lazy_pattern(r"(?s).*\b(import|export)\b")
_DECLARATION = lazy_pattern(r"(?:const|let|var|import)\b\s*([\w$]+|\{[^{}]*\})\s*=\s*\Z")
# The members after a load, if the expression ends with them.
_TO_THE_END = lazy_pattern(r"((?:\.[\w$]+)*)[ \t]*(?:[;,}]|\Z|(?://.*)?\n(?!\s*[.?|&(\[`]))")


class Text:
    def __init__(self, text: str) -> None:
        self.text = text
        self._line_starts = [0, *accumulate([len(line) + 1 for line in text.split("\n")])]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def start_of(self, line: int) -> int:
        return self._line_starts[line - 1]


class Binding(Struct):
    local: str  # empty for a re-export
    names: tuple[str, ...]  # the way to it from the module: none for the whole, and "default" for a default import
    offset: int  # of its entry in the statement


class Load(Struct):
    """An import statement, a `require` or an `import()`."""

    statement: Import
    loader: str
    span: range  # from its first binding to the end of its specifier
    bindings: tuple[Binding, ...] = ()
    value_end: int | None = None  # where `require('a')` or `(await import('a'))` ends, if that is used in place


def loads(source: Text, imports: list[Import]) -> list[Load]:
    """Those of the imports that may load a package when the code runs."""
    module_loads = []
    searched_to: dict[str, int] = {}
    for statement in imports[:_MOST_IMPORTS]:
        if statement.type_only or statement.module.startswith((".", "node:")):
            continue
        start = max(source.start_of(statement.line), searched_to.get(statement.module, 0))
        if load := _load_from(source.text, start, statement):
            searched_to[statement.module] = load.span.stop
            module_loads.append(load)
    return module_loads


def _load_from(text: str, start: int, statement: Import) -> Load | None:
    places = [text.find(f"{quote}{statement.module}{quote}", start, start + _LONGEST_STATEMENT) for quote in "'\"`"]
    if max(places) < 0:
        return None
    quote = min(place for place in places if place >= 0)
    end = quote + len(statement.module) + 2
    before = _without_comments(text[start:quote]).rstrip()
    if before.endswith("("):
        return _call(text, statement, start + len(before[:-1].rstrip()), end)
    keyword = _KEYWORD.match(before)
    if not keyword or not before.endswith(("from", "import")):
        return None
    span = range(start + keyword.start(1), end)
    if text[end : end + 8].lstrip(" ").startswith(("with", "assert")):  # it is loaded as something other than code
        return Load(statement, IMPORT, span)
    clause = before[keyword.end() :].removesuffix("from")
    bindings = _clause_bindings(clause, start + keyword.end())
    if keyword[1] == "export":
        bindings = [binding.replace(local="") for binding in bindings]
    return Load(statement, IMPORT, span, tuple(bindings))


def _clause_bindings(clause: str, start: int) -> list[Binding]:
    outside, brace, inside = clause.partition("{")
    bindings = []
    for entry, offset in _entries(outside, start):
        words = entry.replace("*", "* ").split()
        if len(words) == 1 and words != ["*"]:
            bindings.append(Binding(entry, ("default",), offset))
        elif words[:2] == ["*", "as"]:
            bindings.append(Binding(words[-1], (), offset))
    for entry, offset in _entries(inside.partition("}")[0], start + len(outside + brace)):
        words = entry.split()
        if _is_name(words[0]) and (len(words) == 1 or words[1:-1] == ["as"]):  # not `type A`, nor `type A as B`
            bindings.append(Binding(words[-1], (words[0],), offset))
    return bindings


def _call(text: str, statement: Import, callee_end: int, end: int) -> Load:
    reach = max(callee_end - _REACH_OF_DECLARATION, 0)
    before = text[reach:callee_end]
    loader = DYNAMIC_IMPORT if before.endswith("import") else REQUIRE
    load = Load(statement, loader, range(callee_end, end))
    callee = "require" if loader == REQUIRE else "await import"
    if not before.endswith(callee) or not text.startswith(")", end):
        return load
    before, end = before.removesuffix(callee), end + 1
    if loader == DYNAMIC_IMPORT and text.startswith(")", end) and before.endswith(("= (", "=(", "\n(", "await (")):
        before, end = before[:-1], end + 1
    elif loader == DYNAMIC_IMPORT and text.startswith((".", "("), end):  # that applies to the promise
        return load
    declaration = _DECLARATION.search(before)
    members = _TO_THE_END.match(text, end)
    if not declaration or not members:
        is_new = before.rstrip().endswith("new")  # `new require('a').B()` constructs `require`
        return load if is_new else load.replace(value_end=end)
    start = reach + declaration.start(1)
    bindings = _declared_bindings(declaration[1], start, tuple(members[1].split(".")[1:]))
    return Load(statement, loader, range(start, end), tuple(bindings))


def _declared_bindings(target: str, start: int, names: tuple[str, ...]) -> list[Binding]:
    if not target.startswith("{"):
        return [Binding(target, names, start)]
    bindings = []
    for entry, offset in _entries(_without_comments(target[1:-1]), start + 1):
        words = [word.strip() for word in entry.split(":")]
        if all(map(_is_name, words)):  # one with a default value allows for absence
            bindings.append(Binding(words[-1], (*names, words[0]), offset))
    return bindings


def _entries(listed: str, offset: int) -> list[tuple[str, int]]:
    entries = []
    for entry in listed.split(","):
        if entry.strip():
            entries.append((entry.strip(), offset + len(entry) - len(entry.lstrip())))
        offset += len(entry) + 1
    return entries


def _is_name(word: str) -> bool:
    return word.replace("$", "_").isidentifier()


def _without_comments(text: str) -> str:
    if "//" not in text and "/*" not in text:
        return text
    return _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
