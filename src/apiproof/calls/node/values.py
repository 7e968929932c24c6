"""The shape of an expression or a top-level variable in a package's script. What is not plain to see is opaque."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import islice

from apiproof.calls.node.script import NAME, QUOTED, Script
from apiproof.calls.node.shape import CLASS, LINK, NAMESPACE, OBJECT, OPAQUE, OPAQUE_ROW, OPAQUE_SHAPE, STUB, Shape
from apiproof.source.reference import REQUIRE

_DEEPEST = 6
_MOST_OCCURRENCES = 3000
_SEARCH_ALLOWANCE = 60_000_000  # characters searched for the uses of variables, in one file

_DECLARATION = re.compile(rf"(?<![\w$.])(?:(class|function)[\s*]+({NAME})|({NAME})\s*=(?![=>])\s*)")
_EXPRESSION = re.compile(
    rf"""(?x)\s*(?: (?P<object>\{{) | (?P<class>class\b[^{{(]{{0,200}}\{{)
    | (?P<interop>(?:{NAME}\.)?(?:__importStar|_interopRequireWildcard|__toESM|__toModule)\()?
      require\("(?P<source>[^"]*)"\)
      (?(interop)(?:,\s*1)?\))(?P<path>(?:\.{NAME})*)
    | (?P<name>{NAME})(?P<members>(?:\.{NAME})*)(?P<call>\()? )"""
)
_KEY = re.compile(
    rf"(?:(?P<modifier>get|set|async)\s+(?=[\w$\"*]))?"
    rf"\*?\s*(?:(?P<name>{NAME})|{QUOTED})\s*(?P<next>[:(]?)"
)
_GETTER = re.compile(rf"\s*(?:\(\)\s*=>|(?:function\s*(?:{NAME})?\s*)?\(\)\s*\{{\s*return\b)")
_STUB_MAKER = re.compile(r"\([^()]*\)\s*\{\s*return\s+(?:function\s*\w*\s*\(\)|\(\)\s*=>)\s*\{\s*throw\b")
_ASSIGNS = re.compile(rf"(?P<members>(?:\.{NAME})*)\s*(?:(?P<index>\[)|(?:\|\||\?\?)?=(?![=>]))")
_EXPORTS_IT = re.compile(rf"""(?:exports(?:\.{NAME}|\["\w+"\])?\s*=|\bdefault|\breturn|=>|\btypeof)\Z""")
_WHOLE_WORD = re.compile(r"""(?<![\w$"/#])(?<![^.]\.)""")
_IN_NAME = re.compile(r"[\w$]")


class Values:
    def __init__(self, script: Script, imported: dict[str, Shape]) -> None:
        self._script = script
        self._imported = imported
        self._variables: dict[str, Shape] = {}
        self._allowance = _SEARCH_ALLOWANCE
        self._depth = 0

    def at(self, offset: int) -> Shape:
        """The expression that starts here."""
        match = _EXPRESSION.match(self._script.code, offset)
        if not match or self._depth > _DEEPEST:
            return OPAQUE_SHAPE
        has_bracket = match["object"] or match["class"] or match["call"]
        if not self._script.ends_expression(self._script.after(match.end() - 1) if has_bracket else match.end()):
            return OPAQUE_SHAPE
        self._depth += 1
        shape = self._expression(match)
        self._depth -= 1
        return shape

    def _expression(self, match: re.Match[str]) -> Shape:
        if match["object"]:
            shape = self.literal(match.end() - 1)
            return shape if shape.members or shape.stars else shape.replace(is_open=True)  # it is there to be filled
        if match["class"]:
            return Shape(CLASS)
        if match["source"] is not None:
            path = tuple(match["path"].split(".")[1:])
            link = Shape(LINK, source=match["source"], loader=REQUIRE, path=path)
            if match["interop"]:
                return OPAQUE_SHAPE if path else link.replace(members={"default": OPAQUE_ROW})
            return link
        if match["call"]:
            return self._call(match["name"] + match["members"], match.end() - 1)
        if match["members"]:
            return _member_of(self.declared(match["name"]), tuple(match["members"].split(".")[1:]))
        return self.variable(match["name"])

    def _call(self, callee: str, opener: int) -> Shape:
        arguments = list(islice(self._script.entries(opener), 5))
        if callee == "Object.freeze" and arguments:
            frozen = self._frozen(arguments[0])
            return frozen.replace(kind=NAMESPACE) if frozen.kind == OBJECT else OPAQUE_SHAPE
        if callee in ("__exportAll", "__export") and len(arguments) == 1 and "__reExport" not in self._script.code:
            return self.getters(arguments[0].start).replace(kind=NAMESPACE)  # Rolldown's namespaces
        texts = [self._script.text(argument) for argument in arguments]
        for kind, offset in self._declarations.get(callee, []):
            is_stub = kind == "function" and _STUB_MAKER.match(self._script.code, offset)
            if is_stub and all(text.startswith('"') for text in texts):
                return Shape(STUB, source=callee, path=tuple(text.strip('"') for text in texts))
        return OPAQUE_SHAPE

    def _frozen(self, argument: range) -> Shape:
        """Rollup may tag a namespace before it freezes it."""
        tagged = re.compile(r"Object\.defineProperty\(\s*(?=\{)").match(self._script.code, argument.start)
        if tagged and self._script.code[self._script.after(tagged.end()) : argument.stop].count("Symbol.toStringTag"):
            return self.at(tagged.end())
        return self.at(argument.start)

    def literal(self, opener: int, *, holds_getters: bool = False) -> Shape:
        members = {}
        stars: list[str] = []
        is_open = False
        for entry in self._script.entries(opener):
            key = _KEY.match(self._script.code, entry.start, entry.stop)
            if self._script.code.startswith("...", entry.start):
                spread = self.at(entry.start + len("..."))
                members.update(spread.members)
                stars += [*spread.stars, spread.source] if is_whole_module(spread) else spread.stars
                is_open |= spread.is_open or not (is_whole_module(spread) or spread.kind in (OBJECT, NAMESPACE))
            elif not key:
                is_open |= not self._script.code.startswith("[Symbol.", entry.start)
            elif (name := key["name"] or key[3]) == "__proto__":
                is_open |= not self._script.text(entry).endswith("null")
            else:
                members[name] = self._entry(key, holds_getters).values()
        return Shape(OBJECT, members, tuple(stars), is_open)

    def _entry(self, key: re.Match[str], holds_getters: bool) -> Shape:
        if key["modifier"] == "get":
            return self.returned(key.end() - 1)
        if key["next"] == ":":
            return self.returned(key.end()) if holds_getters else self.at(key.end())
        if not key["next"] and key["name"] and not holds_getters:
            return self.variable(key["name"])
        return OPAQUE_SHAPE

    def getters(self, opener: int) -> Shape:
        """A table like `{a: () => a}`, from which a bundler's helper defines exports."""
        if not self._script.code.startswith("{", opener):
            return Shape(OBJECT, is_open=True)
        return self.literal(opener, holds_getters=True)

    def returned(self, offset: int) -> Shape:
        getter = _GETTER.match(self._script.code, offset)
        if not getter or self._script.code[getter.end() : getter.end() + 20].lstrip().startswith("{"):
            return OPAQUE_SHAPE
        return self.at(getter.end())

    def variable(self, name: str) -> Shape:
        """As it is declared, and then as the rest of the file may change it."""
        if name not in self._variables:
            self._variables[name] = OPAQUE_SHAPE  # for one that refers to itself
            shape = self.filled(name) or self.declared(name)
            is_fixed = shape.kind in (OPAQUE, NAMESPACE, STUB) or (name in self._imported and not shape.path)
            self._variables[name] = shape if is_fixed else self._with_changes(name, shape)
        return self._variables[name]

    def declared(self, name: str) -> Shape:
        if name in self._imported:
            return self._imported[name]
        declarations = self._declarations.get(name, [])
        if len(declarations) != 1:
            return OPAQUE_SHAPE
        kind, offset = declarations[0]
        if kind == "class":
            return Shape(CLASS)
        return OPAQUE_SHAPE if kind else self.at(offset)

    def filled(self, name: str) -> Shape | None:
        """esbuild's namespaces: `var a = {}; __export(a, {b: () => b})`, with any name for the helper."""
        openers = self._fillings.get(name, [])
        declarations = self._declarations.get(name, [])
        if len(openers) != 1 or len(declarations) != 1 or not self._script.code.startswith("{}", declarations[0][1]):
            return None
        shape = self.getters(openers[0]).replace(kind=NAMESPACE)
        for call in re.finditer(rf"\({re.escape(name)},\s*(?![\s{{])", self._script.code):
            if self._script.brackets.innermost(call.start()) < 0 or "__reExport" in self._script.before(
                call.start(), 12
            ):
                star = self.at(call.end())
                if not is_whole_module(star):
                    return shape.replace(is_open=True)
                shape = shape.replace(stars=(*shape.stars, star.source))
        return shape

    @cached_property
    def _fillings(self) -> dict[str, list[int]]:
        fillings: dict[str, list[int]] = {}
        for call in re.finditer(rf"\(({NAME}),\s*(?=\{{\s*(?:{NAME}|{QUOTED}):\s*\(\)\s*=>)", self._script.code):
            if self._script.brackets.innermost(call.start()) < 0:
                fillings.setdefault(call[1], []).append(call.end())
        return fillings

    @cached_property
    def _declarations(self) -> dict[str, list[tuple[str, int]]]:
        """For each name, the keyword `class` or `function` if it has one, and where the rest starts."""
        declarations: dict[str, list[tuple[str, int]]] = {}
        for match in _DECLARATION.finditer(self._script.top_level):
            is_expression = match[1] and self._script.before(match.start(), 10).endswith("=")
            if not is_expression:
                declarations.setdefault(match[2] or match[3], []).append((match[1] or "", match.end()))
        return declarations

    def _with_changes(self, name: str, shape: Shape) -> Shape:
        script = self._script
        self._allowance -= len(script.code)
        if self._allowance < 0:
            return OPAQUE_SHAPE
        members = dict(shape.members)
        is_open = shape.is_open
        for count, (start, end) in enumerate(self._occurrences(name)):
            assignment = _ASSIGNS.match(script.code, end)
            is_reassigned = assignment and not assignment["members"] and not assignment["index"]
            if count > _MOST_OCCURRENCES or (is_reassigned and script.brackets.innermost(start) >= 0):
                return OPAQUE_SHAPE
            if assignment and assignment["members"]:
                members[assignment["members"].split(".")[1]] = OPAQUE_ROW
            elif not is_reassigned and not script.code.startswith((".", "("), end):
                is_open |= self._may_be_changed_elsewhere(start, end)
        return shape.replace(members=members, is_open=is_open)

    def _occurrences(self, name: str) -> list[tuple[int, int]]:
        """By `find`, since compiling a pattern for each of a bundle's names would take longer."""
        code = self._script.code
        spans: list[tuple[int, int]] = []
        start = code.find(name)
        while start >= 0 and len(spans) <= _MOST_OCCURRENCES + 1:
            end = start + len(name)
            self._allowance -= 500
            if _WHOLE_WORD.match(code, start) and not _IN_NAME.match(code, end):
                spans.append((start, end))
            start = code.find(name, end)
        return spans

    def _may_be_changed_elsewhere(self, start: int, end: int) -> bool:
        """It is indexed, passed to a function or given another name."""
        before = self._script.before(start)
        if self._script.code.startswith("[", end):
            return True
        if _EXPORTS_IT.search(before[-60:]):
            return False
        opener = self._script.brackets.innermost(start)
        return before.endswith(("=", "||", "?")) or (opener >= 0 and self._script.code[opener] != "{")


def is_whole_module(shape: Shape) -> bool:
    return shape.kind == LINK and not shape.path


def _member_of(owner: Shape, path: tuple[str, ...]) -> Shape:
    if owner.kind != LINK or path[0] in owner.members:
        return OPAQUE_SHAPE
    return Shape(LINK, source=owner.source, loader=owner.loader, path=owner.path + path)
