"""The exports of an ES module."""

from __future__ import annotations

import re

from apiproof.calls.node.script import NAME, QUOTED, Script, word
from apiproof.calls.node.shape import CLASS, LINK, NAMESPACE, OPAQUE_SHAPE, Shape
from apiproof.calls.node.values import Values
from apiproof.source.reference import IMPORT

_EXPORT = re.compile(word("export") + r"\s*")
_IMPORT = re.compile(word("import") + r"\s*(?=[\w${*\"])")
_CLAUSE = re.compile(rf"(?:({NAME})\s*,?\s*)??(?:\*\s*as\s+({NAME})\s*|\{{([^{{}}]*)\}}\s*)?from\s*{QUOTED}")
_LIST = re.compile(rf"\{{([^{{}}]*)\}}(?:\s*from\s*{QUOTED})?")
_STAR = re.compile(rf"\*\s*(?:as\s*({NAME}|\"[^\"]*\")\s*)?from\s*{QUOTED}")
_NAMED = re.compile(rf"(?:async\s+)?(?:function\b[\s*]*|class\s+)({NAME})")
_VARIABLES = re.compile(r"(?:const|let|var)\b")
_END_OF_VARIABLES = re.compile(r";|\b(?:export|import|const|let|var)\b|\Z")
_DECLARATOR = re.compile(rf"(?:^|,)\s*(?:({NAME})|([{{[]))")
_ENTRY = re.compile(rf"""({NAME}|"[^"]*")(?:\s*\bas\b\s*({NAME}|"[^"]*"))?""")


def has_module_syntax(script: Script) -> bool:
    return bool(_EXPORT.search(script.top_level) or _IMPORT.search(script.top_level))


def namespace(script: Script) -> Shape:
    values = Values(script, _imports(script))
    members: dict[str, Shape] = {}
    stars = []
    is_open = False
    for keyword in _EXPORT.finditer(script.top_level):
        star = _STAR.match(script.code, keyword.end())
        if star and star[1]:
            members[star[1].strip('"')] = _link(star[2])
        elif star:
            stars.append(star[2])
        elif (exported := _exported(script, keyword.end(), values)) is not None:
            members.update(exported)
        else:
            is_open = True  # such as Flow's types
    if not members and not stars and re.search(word("exports"), script.code):  # a mixture that only a bundler takes
        is_open = True
    return Shape(NAMESPACE, {name: shape.values() for name, shape in members.items()}, tuple(stars), is_open)


def _exported(script: Script, start: int, values: Values) -> dict[str, Shape] | None:
    code = script.code
    if listed := _LIST.match(code, start):
        if listed[2] is not None:
            return {alias: _link(listed[2], name) for name, alias in _entries(listed[1])}
        return {alias: values.variable(name) for name, alias in _entries(listed[1])}
    if code.startswith("default", start):
        start += len("default")
        is_class = code[start : start + 20].split()[:1] == ["class"]
        return {"default": Shape(CLASS) if is_class else values.at(start)}
    if named := _NAMED.match(code, start):
        return {named[1]: values.variable(named[1])}
    if variables := _VARIABLES.match(code, start):
        return _variables(script, variables.end(), values)
    return None


def _variables(script: Script, start: int, values: Values) -> dict[str, Shape]:
    """Without semicolons this may read past the statement, which can only add names."""
    end = _END_OF_VARIABLES.search(script.top_level, start)
    assert end
    members = {}
    for declarator in _DECLARATOR.finditer(script.top_level[start : end.start()]):
        if declarator[1]:
            members[declarator[1]] = values.variable(declarator[1])
        else:
            opener = start + declarator.start(2)
            members.update(dict.fromkeys(re.findall(NAME, script.code[opener : script.after(opener)]), OPAQUE_SHAPE))
    return members


def _imports(script: Script) -> dict[str, Shape]:
    imported = {}
    for keyword in _IMPORT.finditer(script.top_level):
        if clause := _CLAUSE.match(script.code, keyword.end()):
            default, whole, listed, source = clause.groups()
            if default:
                imported[default] = _link(source, "default")
            if whole:
                imported[whole] = _link(source)
            for name, alias in _entries(listed or ""):
                imported[alias] = _link(source, name)
    return imported


def _entries(listed: str) -> list[tuple[str, str]]:
    return [(name.strip('"'), (alias or name).strip('"')) for name, alias in _ENTRY.findall(listed)]


def _link(source: str, *path: str) -> Shape:
    return Shape(LINK, source=source, loader=IMPORT, path=path)
