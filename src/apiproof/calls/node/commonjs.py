"""What a CommonJS file leaves in `module.exports`. Any mention of it that is not understood leaves the object open."""

from __future__ import annotations

import re

from apiproof.calls.node import wrappers
from apiproof.calls.node.script import NAME, Script, word
from apiproof.calls.node.shape import NAMESPACE, OBJECT, OPAQUE, OPAQUE_SHAPE, Shape
from apiproof.calls.node.values import Values, is_whole_module

_MOST_REPLACEMENTS = 8

_MENTION = re.compile(rf"""{word("module")}(?:\.exports\b|\["exports"\])?|{word("exports")}""")
_MEMBER = re.compile(rf"""\s*(?:\.\s*({NAME})|\["([^"]*)"\])(\s*=(?![=>])\s*)?""")
_ASSIGNS = re.compile(r"\s*=(?![=>])\s*(?:(?:module\.)?exports\s*=(?!=)\s*)?")
_PLACEHOLDER = re.compile(rf"(?:exports\.{NAME}\s*=\s*)?(?:void 0|undefined)|exports\.{NAME}\s*=")
_ALIAS = re.compile(rf"(?:{NAME}\s*=\s*)?(?:module\.)?exports\s*=\Z")
_ONLY_TESTS = re.compile(r"(?:\btypeof|\bin|\bif\s*\(|[=!]==?|&&|!)\Z")
_CALLEE = re.compile(r"([\w$.]*)\)?\s*\Z")
_DEFINITION = re.compile(r'\s*,\s*"([^"]*)"\s*,\s*(?:\{\s*enumerable:\s*(?:true|!0),\s*get\b:?)?')
_COPY_LOOP = re.compile(rf"Object\.keys\(({NAME})\)\.forEach\Z")
_CONVERSION = re.compile(rf"({NAME})\(({NAME})\)")
_BARE_STAR = re.compile(word("__export") + r"\((?=require)")
_HARMLESS_OF_MODULE = re.compile(r"\.(?:id|filename|path|paths|parent|require|hot|loaded|children)\b|\s*:|\s*[=!]==?")
_THIS_ESCAPES = re.compile(r"\bthis\b(?!\s*&&|\.__)")


def exports(script: Script) -> list[Shape]:
    body = wrappers.own_code(script)
    return _Exports(body).read() if body else [OPAQUE_SHAPE]


class _Exports:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._values = Values(script, {})
        self._members: dict[str, Shape] = {}
        self._placeholders: set[str] = set()
        self._stars: list[str] = []
        self._replacements: list[Shape] = []
        self._is_open = False

    def read(self) -> list[Shape]:
        code = self._script.code
        for mention in _MENTION.finditer(code):
            self._read_mention(mention)
        for call in _BARE_STAR.finditer(code):  # from old versions of TypeScript
            self._add_star(call.end())
        members = {
            name: self._members.get(name, OPAQUE_SHAPE).values() for name in {*self._placeholders, *self._members}
        }
        if len(self._replacements) > _MOST_REPLACEMENTS or not (self._replacements or members or self._stars):
            return [OPAQUE_SHAPE]
        is_open = self._is_open or bool(_THIS_ESCAPES.search(self._script.top_level))
        shapes = []
        for shape in _without_production_twin(self._replacements) or [Shape(OBJECT)]:
            stars = (*shape.stars, *self._stars)
            shapes.append(shape.replace(members=shape.members | members, stars=stars, is_open=shape.is_open or is_open))
        return shapes

    def _read_mention(self, mention: re.Match[str]) -> None:
        script, end = self._script, mention.end()
        before = script.before(mention.start(), 40)
        if mention[0] == "module":
            if not _ONLY_TESTS.search(before) and not _HARMLESS_OF_MODULE.match(script.code, end):
                self._replacements.append(OPAQUE_SHAPE)
        elif member := _MEMBER.match(script.code, end):
            self._read_member(member, before)
        elif assignment := _ASSIGNS.match(script.code, end):
            self._read_replacement(mention, assignment.end(), before)
        elif not _ONLY_TESTS.search(before) and not script.code.startswith(":", end):
            self._is_open |= not self._read_helper(mention)

    def _read_member(self, member: re.Match[str], before: str) -> None:
        name = member[1] or member[2]
        if not member[3]:
            following = self._script.code[member.end() : member.end() + 1]
            if following in (".", "[") or (before.endswith(("(", ",", "=")) and following != "("):
                self._members[name] = OPAQUE_SHAPE  # it may be changed through this mention
        elif _PLACEHOLDER.match(self._script.code, member.end()):
            self._placeholders.add(name)
        else:
            is_shared = before.endswith("=")  # `var a = exports.a = {…}`
            self._add(name, OPAQUE_SHAPE if is_shared else self._values.at(member.end()))

    def _add(self, name: str, shape: Shape) -> None:
        self._members[name] = OPAQUE_SHAPE if name in self._members else shape

    def _read_replacement(self, mention: re.Match[str], start: int, before: str) -> None:
        code = self._script.code
        if before.endswith(("0 && (", "0&&(")) or _ALIAS.search(before):  # a note for Node's lexer, or read already
            return
        if mention[0] == "exports" and "module" not in code[mention.end() : start]:
            self._is_open |= not code.startswith("module.exports", start)
            return
        shape = self._values.at(start)
        if shape.kind == OPAQUE and (conversion := _CONVERSION.match(code, start)):
            shape = self._converted(conversion)
        self._replacements.append(shape)
        self._is_open |= before.endswith(("=", "("))  # the value is also kept or passed on

    def _converted(self, call: re.Match[str]) -> Shape:
        """esbuild's `__toCommonJS(namespace)`, which may be minified."""
        namespace = self._values.filled(call[2])
        helper = re.search(word(call[1]) + r'\s*=[^;]{0,80}"__esModule"', self._script.code)
        if not namespace or not helper or not self._script.ends_expression(call.end()):
            return OPAQUE_SHAPE
        return namespace.replace(kind=OBJECT) if namespace.kind == NAMESPACE else namespace

    def _read_helper(self, mention: re.Match[str]) -> bool:
        """Whether the object is only handed to a compiler's helper, whose work is then noted."""
        script = self._script
        if self._read_copy_loop(mention.start()):
            return True
        opener = script.brackets.innermost(mention.start())
        callee = _CALLEE.search(script.before(opener, 60)) if opener >= 0 else None
        if not callee or script.code[opener] != "(":
            return False
        helper = callee[1].rpartition(".")[2]
        if helper in ("__exportStar", "_export_star", "_exportStar"):
            self._add_star(opener + 1)
            return True
        if helper == "defineProperty":
            return self._read_definition(mention.end())
        if helper in ("_export", "__export", "defineProperties") and script.code.startswith(",", mention.end()):
            table = self._values.getters(list(script.entries(opener))[-1].start)
            for name, row in table.members.items():
                self._add(name, Shape(*row))
            return not table.is_open
        if helper == "__reExport" and mention.start() == opener + 1:  # from old versions of esbuild
            self._add_star(list(script.entries(opener))[-1].start)
            return True
        return helper in ("__markAsModule", "__reExport")  # the namespace has noted the second

    def _read_definition(self, end: int) -> bool:
        definition = _DEFINITION.match(self._script.code, end)
        if definition:
            self._add(definition[1], self._values.returned(definition.end()))
        return bool(definition) or self._script.code[end : end + 20].lstrip(", ").startswith("Symbol.")

    def _read_copy_loop(self, offset: int) -> bool:
        """Babel's and Rollup's `Object.keys(other).forEach(function (key) { exports[key] = other[key] })`."""
        outermost = min(self._script.brackets.around(offset), default=0)
        loop = _COPY_LOOP.search(self._script.before(outermost))
        if not loop:
            return False
        body = self._script.code[outermost : self._script.after(outermost)]
        source = self._values.declared(loop[1])
        key = re.match(rf"\(\s*(?:function\s*)?\(?({NAME})", body)
        if not key or not is_whole_module(source) or not re.search(r"""["]default["]""", body):
            return False
        if set(re.findall(r"exports(?:\[|,\s*)([^\],)]*)", body)) != {key[1]}:
            return False
        if source.source not in self._stars:
            self._stars.append(source.source)
        return True

    def _add_star(self, start: int) -> None:
        source = self._values.at(start)
        if is_whole_module(source):
            self._stars.append(source.source)
        else:
            self._is_open = True


def _without_production_twin(shapes: list[Shape]) -> list[Shape]:
    """Of two builds of one source, the one for development has every export, and is easier to read."""
    twins = [shape for shape in shapes if ".development" in shape.source]
    if len(shapes) == 2 and len(twins) == 1 and any(".production" in shape.source for shape in shapes):
        return twins
    return shapes
